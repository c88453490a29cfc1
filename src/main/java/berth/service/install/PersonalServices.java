package berth.service.install;

import berth.model.Text;
import berth.os.proc.ProcessInfo;
import berth.service.ServiceMain;
import java.util.List;
import java.util.Optional;

/** Users' own services for this machine. They and the shared one know nothing of each other's jobs. */
final class PersonalServices {
    private PersonalServices() {}

    static List<String> notes() {
        return ProcessHandle.allProcesses()
                .flatMap(process -> ProcessInfo.of(process.pid()).stream())
                .filter(process -> process.command().matches(".* " + ServiceMain.class.getName() + "(?! shared).*"))
                .filter(process ->
                        ProcessInfo.variable(process.pid(), "BERTH_ON").equals(Optional.of("local")))
                .flatMap(process -> ProcessInfo.variable(process.pid(), "BERTH_SOCKET").stream()
                        .map(socket -> note(process, socket)))
                .toList();
    }

    private static String note(ProcessInfo service, String socket) {
        return ("%s still has a personal service, process %d. Its jobs go on, and it starts those that wait, on cores"
                        + " and GPUs that the shared service may hand out too. It leaves by itself once they have ended."
                        + " Its owner sees them with: BERTH_SOCKET=%s squeue")
                .formatted(Text.printable(service.user()), service.pid(), Text.shownWord(socket));
    }
}
