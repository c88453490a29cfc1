package berth.site;

import berth.model.Device;
import berth.model.Node;
import berth.model.Policy;
import berth.model.Site;
import berth.os.Machine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What the optional local.toml says about this machine. All else about it is discovered. */
public final class LocalSettings {
    private static final int DEFAULT_SHARDS_PER_GPU = 8;
    private static final List<String> OWN_KEYS = List.of("features", "shards_per_gpu", "nvml_library");

    private final Section top;

    private LocalSettings(Section top) {
        this.top = top;
    }

    public static LocalSettings read(Path file) {
        return new LocalSettings(
                Files.notExists(file) ? Section.EMPTY : Section.read(file).allowing(OWN_KEYS, SiteFile.COMMON_KEYS));
    }

    public String nvmlLibrary() {
        return top.text("nvml_library").orElse("libnvidia-ml.so.1");
    }

    /** The site whose one node is this machine. */
    public Site site(Machine machine, List<Device> devices, List<String> notes) {
        int shards = NodeTables.shardsPerGpu(top).orElse(DEFAULT_SHARDS_PER_GPU);
        Node node = Node.of(machine.hostName(), machine.cores(), machine.memory(), devices)
                .withFeatures(NodeTables.features(top))
                .withShardsPerGpu(devices.isEmpty() ? 0 : shards);
        Policy policy = PolicyTables.read(top);
        return new Site(
                top.name("name").orElse("local"),
                false,
                List.of(node),
                PartitionTables.read(top, List.of(node.name()), policy),
                top.memory("default_memory_per_cpu").orElse(node.memory().dividedBy(node.cpuCount())),
                SiteFile.killWait(top),
                policy,
                notes);
    }
}
