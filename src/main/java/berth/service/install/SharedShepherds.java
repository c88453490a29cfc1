package berth.service.install;

import berth.os.proc.ProcessInfo;
import berth.os.proc.Processes;
import java.util.List;

/** The shepherds of the shared service's running steps, found without that service. */
public final class SharedShepherds {
    private SharedShepherds() {}

    /** They end their steps as at a shutdown, so the next service requeues the jobs. Returns when all have gone. */
    public static void interrupt() {
        List<ProcessHandle> shepherds = find();
        shepherds.forEach(ProcessHandle::destroy);
        shepherds.forEach(Processes::awaitExit);
    }

    /** A shepherd has its service's variables. */
    static List<ProcessHandle> find() {
        return ProcessHandle.allProcesses()
                .filter(process -> ProcessInfo.of(process.pid())
                        .filter(it ->
                                it.name().equals("berth-shepherd") && it.user().equals("root"))
                        .flatMap(it -> ProcessInfo.variable(it.pid(), "BERTH_SOCKET"))
                        .filter(Server.FOLDERS.socket()::equals)
                        .isPresent())
                .toList();
    }
}
