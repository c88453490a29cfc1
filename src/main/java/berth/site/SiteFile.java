package berth.site;

import static java.util.Objects.requireNonNull;

import berth.model.Backdrop;
import berth.model.Installation;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Policy;
import berth.model.Site;
import berth.site.toml.Section;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Reads a site of simulated nodes. docs/reference/site-file.md describes the format. */
public final class SiteFile {
    public static final Memory DEFAULT_MEMORY_PER_CPU = new Memory(1024);
    public static final Duration DEFAULT_KILL_WAIT = Duration.ofSeconds(30);
    public static final String DEFAULT_NAME = "rehearsal";

    /** The keys that local.toml has too. */
    static final List<String> COMMON_KEYS = List.of(
            "version",
            "name",
            "default_memory_per_cpu",
            "kill_wait_seconds",
            "first_job_id",
            "max_array_size",
            "mail_program",
            "prolog",
            "epilog",
            PolicyTables.HOOK_TIME,
            "module_paths",
            "variables",
            "priority",
            ServiceTables.HISTORY,
            ServiceTables.LIMITS,
            "idle_gpus",
            "partitions",
            "each_user",
            "users",
            "accounts",
            "qos");

    private static final List<String> OWN_KEYS = List.of(
            "nodes",
            "gpu_types",
            "folders",
            "background_jobs",
            "drains",
            "reservations",
            "slurm_version",
            ModuleTables.KEY);

    private SiteFile() {}

    /** With everything beside the file. */
    public static Site read(Path file) {
        Path beside = requireNonNull(file.toAbsolutePath().getParent());
        return read(file, beside, beside);
    }

    /**
     * Creates nothing, but for the modules that the file itself carries.
     *
     * @param base where the file's relative paths start
     * @param state the queue's folder, in which the rehearsal's own folders lie
     */
    public static Site read(Path file, Path base, Path state) {
        Section top = Section.read(file).allowing(OWN_KEYS, COMMON_KEYS);
        var types = new GpuTypes(top);
        List<Node> nodes = NodeTables.read(top, types, base);
        Policy policy = PolicyTables.read(top, Policy.Weights.DEFAULT);
        var site = new Site(
                top.name("name").orElse(DEFAULT_NAME),
                true,
                nodes,
                PartitionTables.read(top, nodes.stream().map(Node::name).toList(), policy),
                top.memory("default_memory_per_cpu").orElse(DEFAULT_MEMORY_PER_CPU),
                killWait(top),
                policy,
                List.of(),
                types.models(),
                Stream.concat(
                                EnvironmentKeys.modulePaths(top, base).stream(),
                                ModuleFiles.unpack(ModuleTables.read(top), state).stream())
                        .toList(),
                EnvironmentKeys.variablesAndFolders(top, base, state),
                Backdrop.NONE,
                top.name("slurm_version").map(Installation::of).orElse(null));
        return site.withBackdrop(BackdropTables.read(top, site));
    }

    static Duration killWait(Section top) {
        return top.number("kill_wait_seconds", 0, SiteBounds.LONGEST_KILL_WAIT_SECONDS)
                .map(Duration::ofSeconds)
                .orElse(DEFAULT_KILL_WAIT);
    }
}
