package berth.site;

import static java.util.Objects.requireNonNull;

import berth.model.Backdrop;
import berth.model.Confinement;
import berth.model.Core;
import berth.model.Device;
import berth.model.Node;
import berth.model.Policy;
import berth.model.Site;
import berth.model.Topology;
import berth.os.Disk;
import berth.os.Machine;
import berth.site.toml.Section;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the optional local.toml says about this machine. All else about it is discovered. */
public final class LocalSettings {
    private static final int DEFAULT_SHARDS_PER_GPU = 8;
    private static final List<String> OWN_KEYS = Stream.concat(
                    Stream.of(
                            ConfinementTable.KEY,
                            MetricsSettings.KEY,
                            "features",
                            "shards_per_gpu",
                            "device_root",
                            "administrators"),
                    Stream.of(Device.Maker.values()).map(LocalSettings::libraryKey))
            .toList();

    static final Pattern PATH = Pattern.compile("/\\P{Cntrl}*");
    private static final Pattern LIBRARY = Pattern.compile("[\\w.+-]+|" + PATH);

    private static final Pattern ADMINISTRATOR = Pattern.compile("@?\\w[\\w.@$\\\\-]*");

    private final Section top;

    private final Path base;

    private LocalSettings(Section top, Path base) {
        this.base = base;
        this.top = top;
    }

    public static LocalSettings read(Path file) {
        return read(file, requireNonNull(file.toAbsolutePath().getParent()));
    }

    /** The file's relative paths start at {@code base}. */
    public static LocalSettings read(Path file, Path base) {
        return new LocalSettings(
                Files.notExists(file) ? Section.EMPTY : Section.read(file).allowing(OWN_KEYS, SiteFile.COMMON_KEYS),
                base);
    }

    public static String libraryKey(Device.Maker maker) {
        return switch (maker) {
            case NVIDIA -> "nvml_library";
            case INTEL -> "level_zero_library";
            case AMD -> "rocm_smi_library";
            case GAUDI -> "hlml_library";
        };
    }

    /** Those that are named, instead of the usual ones. */
    public Map<Device.Maker, String> libraries() {
        var libraries = new EnumMap<Device.Maker, String>(Device.Maker.class);
        for (Device.Maker maker : Device.Maker.values()) {
            top.matching(libraryKey(maker), LIBRARY, "a library's name or absolute path, in quotes")
                    .ifPresent(library -> libraries.put(maker, library));
        }
        return libraries;
    }

    /** Who may govern a shared service besides root: users, and groups behind an "@". */
    public List<String> administrators() {
        return top.words("administrators", ADMINISTRATOR, "[\"ada\", \"@wheel\"]");
    }

    /** Under which the devices' /sys, /dev and /proc, and the vendors' commands, are looked for. */
    public Path deviceRoot() {
        return top.matching("device_root", PATH, "an absolute path, in quotes")
                .map(Disk::path)
                .orElse(Machine.THIS.root());
    }

    public Optional<Confinement.Fence> fence() {
        return Optional.ofNullable(ConfinementTable.fence(top));
    }

    public Confinement confinement(boolean shared) {
        return ConfinementTable.read(top, shared, deviceRoot());
    }

    /** Empty unless they are to be exported. */
    public Optional<MetricsSettings> metrics(boolean shared) {
        return MetricsSettings.read(top, shared);
    }

    /** The site whose one node is this machine, without looking for its devices. */
    public Site site(Machine machine) {
        return site(machine, List.of(), List.of(), List.of());
    }

    /** The NUMA nodes are read under the devices' root, since the slots name those. */
    public Site site(Machine machine, List<Device> devices, List<Topology.Slot> slots, List<String> notes) {
        List<Core> cores = machine.cores();
        Topology topology = new Machine(deviceRoot()).topology().withSlots(slots);
        int shards = NodeTables.shardsPerGpu(top).orElse(DEFAULT_SHARDS_PER_GPU);
        Node node = Node.of(machine.hostName(), cores, machine.memory(), devices)
                .withSockets(sockets(cores, topology))
                .withTopology(topology)
                .withFeatures(NodeTables.features(top))
                .withShardsPerGpu(devices.isEmpty() ? 0 : shards);
        Policy policy = PolicyTables.read(top, devices.isEmpty() ? Policy.Weights.DEFAULT : Policy.Weights.BY_GPU_TIME);
        return new Site(
                top.name("name").orElse("local"),
                false,
                List.of(node),
                PartitionTables.read(top, List.of(node.name()), policy),
                top.memory("default_memory_per_cpu").orElse(node.memory().dividedBy(node.cpuCount())),
                SiteFile.killWait(top),
                policy,
                notes,
                Map.of(),
                EnvironmentKeys.modulePaths(top, base),
                EnvironmentKeys.variables(top, base),
                Backdrop.NONE,
                null);
    }

    /** Slurm's sockets are all alike, so cores that are spread unevenly count as being on one. */
    private static int sockets(List<Core> cores, Topology topology) {
        Collection<Long> sizes = cores.stream()
                .collect(Collectors.groupingBy(
                        core -> topology.socketOfCpu(core.cpus().getFirst()).map(Topology.Socket::id),
                        Collectors.counting()))
                .values();
        return Set.copyOf(sizes).size() == 1 ? sizes.size() : 1;
    }
}
