package berth.site;

import berth.model.Device;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Policy;
import berth.model.Site;
import berth.os.Machine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** What the optional local.toml says about this machine. All else about it is discovered. */
public record LocalSettings(Duration killWait, String nvmlLibrary) {
    private static final LocalSettings DEFAULTS = new LocalSettings(Duration.ofSeconds(30), "libnvidia-ml.so.1");

    public static LocalSettings read(Path file) {
        if (Files.notExists(file)) {
            return DEFAULTS;
        }
        Section top = Section.read(file).allowing("version", "kill_wait_seconds", "nvml_library");
        return new LocalSettings(killWait(top), top.text("nvml_library").orElse(DEFAULTS.nvmlLibrary));
    }

    /** The site whose one node is this machine. */
    public Site site(Machine machine, List<Device> devices, List<String> notes) {
        var node = Node.of(machine.hostName(), machine.cores(), machine.memory(), devices);
        return new Site(
                "local",
                false,
                List.of(node),
                List.of(onlyPartition(List.of(node.name()))),
                node.memory().dividedBy(node.cpuCount()),
                killWait,
                Policy.DEFAULT,
                notes);
    }

    static Partition onlyPartition(List<String> nodes) {
        return Partition.of("main", nodes, true);
    }

    static Duration killWait(Section top) {
        return top.number("kill_wait_seconds", 0, 3600).map(Duration::ofSeconds).orElse(DEFAULTS.killWait);
    }
}
