package berth.embedded.launch;

import berth.embedded.Setting;
import berth.json.Json;
import berth.model.Device;
import berth.model.Job;
import berth.model.Text;
import berth.os.Disk;
import berth.os.Machine;
import berth.os.proc.Processes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a shepherd stands for. It is kept in the shepherd's own environment, where it outlasts any loss of files.
 *
 * @param folder the state folder of the queue that started it
 * @param devices the ids of its job's, by node
 */
public record Claim(int version, String folder, StepId step, Map<String, List<String>> devices) {
    public record Holder(Claim claim, ProcessHandle shepherd) {}

    private static final int VERSION = 1;
    private static final String VARIABLE = "BERTH_CLAIM";

    /** A variable holds 128 KiB. Real devices are all on one node. */
    private static final int MOST_NODES = 100;

    static Claim of(Setting setting, Job job, StepId step) {
        var devices = new HashMap<String, List<String>>();
        job.allocation().orElseThrow().shares().stream()
                .limit(MOST_NODES)
                .forEach(share -> devices.put(
                        share.node(), share.devices().stream().map(Device::id).toList()));
        return new Claim(VERSION, Disk.name(setting.folder()), step, devices);
    }

    String assignment() {
        return VARIABLE + "=" + Text.decode(Json.write(this));
    }

    /** This queue's living shepherds. Only the service's own user is believed. */
    public static Map<StepId, Holder> holders(Setting setting) {
        var holders = new HashMap<StepId, Holder>();
        String program = setting.release().shepherd().getFileName().toString();
        for (ProcessHandle process : Processes.named(program, setting.user().uid())) {
            Optional.ofNullable(Machine.THIS
                            .variablesOf(Long.toString(process.pid()))
                            .get(VARIABLE))
                    .map(json -> Json.read(Text.encode(json), Claim.class))
                    .filter(claim -> claim.folder.equals(Disk.name(setting.folder())))
                    .ifPresent(claim -> holders.put(claim.step, new Holder(claim, process)));
        }
        return holders;
    }
}
