package berth.cluster.sampling;

import berth.model.JobId;
import berth.model.Memory;
import berth.os.Disk;
import berth.os.proc.ProcessInfo;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** What a sampler is to do, from the variables that berth and Slurm have given it. */
record Assignment(Function<String, Optional<String>> environment) {
    /** A job with less on a node is not sampled there. */
    static final Memory LEAST_MEMORY = new Memory(512);

    /** The script's process, which only the first node has. */
    static final String SCRIPT = "BERTH_SAMPLE_SCRIPT";

    static final String MEMORY = "BERTH_SAMPLE_MEMORY";

    /** Every process of a sampler's has it, and none of the job's. */
    private static final String FOLDER = "BERTH_SAMPLE_FOLDER";

    private static final String SETTINGS = "BERTH_SAMPLE_SETTINGS";
    private static final String SPREADS = "BERTH_SAMPLE_SPREADS";
    private static final String ASKED = "BERTH_SAMPLE_ASKED";

    /** What is settled when the job is submitted. */
    static Map<String, String> variables(String folder, String settings, boolean spreads, Asked asked) {
        return new TreeMap<>(Map.of(
                FOLDER,
                folder,
                SETTINGS,
                settings,
                SPREADS,
                Boolean.toString(spreads),
                ASKED,
                asked.text(),
                "BERTH_SAMPLE_LEAST_MEMORY",
                Long.toString(LEAST_MEMORY.mebibytes())));
    }

    Path folder() {
        return Disk.path(text(FOLDER));
    }

    /** The local.toml that may name the vendors' libraries. */
    Path settings() {
        return Disk.path(text(SETTINGS));
    }

    /** Whether the job's other nodes are to be sampled too. */
    boolean spreads() {
        return Boolean.parseBoolean(text(SPREADS));
    }

    Optional<Long> script() {
        return environment.apply(SCRIPT).map(Long::valueOf);
    }

    Post post() {
        String id = text("SLURM_JOB_ID");
        return new Post(
                environment
                        .apply("SLURM_ARRAY_TASK_ID")
                        .map(task -> text("SLURM_ARRAY_JOB_ID") + "_" + task)
                        .orElse(id),
                JobId.parse(id).orElseThrow(),
                (int) number("SLURM_RESTART_COUNT"),
                text("SLURMD_NODENAME"),
                Instant.ofEpochMilli(number("BERTH_SAMPLE_STARTED")),
                (int) number("SLURM_CPUS_ON_NODE"),
                new Memory(number(MEMORY)),
                gpus().indices().size(),
                (int) number("SLURM_SHARDS_ON_NODE"),
                script().map(_ -> new Post.Title(
                                text("SLURM_JOB_NAME"),
                                text("SLURM_JOB_USER"),
                                text("SLURM_JOB_PARTITION"),
                                text("SLURM_JOB_NODELIST"),
                                text(ASKED),
                                spreads()))
                        .orElse(null));
    }

    OwnGpus gpus() {
        return OwnGpus.of(text("BERTH_SAMPLE_GPUS"), text("CUDA_VISIBLE_DEVICES"));
    }

    /** Whether the process is the job's own. */
    boolean covers(long pid) {
        return ProcessInfo.variable(pid, "SLURM_JOB_ID")
                        .filter(text("SLURM_JOB_ID")::equals)
                        .isPresent()
                && ProcessInfo.variable(pid, FOLDER).isEmpty();
    }

    private String text(String name) {
        return environment.apply(name).orElse("");
    }

    private long number(String name) {
        return environment
                .apply(name)
                .filter(text -> text.matches("\\d{1,18}"))
                .map(Long::valueOf)
                .orElse(0L);
    }
}
