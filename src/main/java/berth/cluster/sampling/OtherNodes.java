package berth.cluster.sampling;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import berth.cluster.OwnSteps;
import berth.model.Memory;
import berth.model.Text;
import berth.os.Release;
import berth.slurm.HostList;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Starts samplers on a job's other nodes, in a step that overlaps the job's own and so takes nothing from them.
 *
 * <p>A step that names no GPUs may get fewer than the job has, and one that names a number gets it on every node. So
 * there is a step for each kind of share that the nodes have, which is nearly always one.
 */
record OtherNodes(Post post, Release release) {
    /** Nodes with the same devices. {@code memory} is the least that the job has on any of them. */
    record Group(String gres, List<String> nodes, Memory memory) {}

    private static final Pattern SHARE =
            Pattern.compile("(?m)^ +Nodes=(\\S+) CPU_IDs=\\S* Mem=(\\d{1,15}) GRES=(\\S*)$");
    private static final Pattern DEVICES = Pattern.compile("(?:^|,)(gpu|shard)(?::[^:,(]+)?:(\\d{1,6})(?=[(,]|$)");

    /** A task that fails or dies of a signal would show in the job's derived exit code. */
    private static final String TASK = "trap '' HUP INT QUIT USR1 USR2 ALRM; trap : TERM; \"$@\"; exit 0";

    void start() {
        if (requireNonNull(post.title()).nodes().equals(post.node())) {
            return;
        }
        try {
            Process scontrol = new ProcessBuilder(
                            "scontrol", "--details", "show", "job", post.id().toString())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            for (Group group : groups(Text.decode(scontrol.getInputStream().readAllBytes()), post)) {
                step(group).start();
            }
        } catch (IOException noSlurmHere) {
            // The report names the nodes that have no samples.
        }
    }

    /** For an array's last task, and for a heterogeneous job, Slurm shows the other tasks and parts too. */
    static List<Group> groups(String details, Post post) {
        String own = Stream.of(details.split("(?m)^(?=JobId=)", -1))
                .filter(job -> job.startsWith("JobId=" + post.id() + " "))
                .findFirst()
                .orElse("");
        var groups = new LinkedHashMap<String, Group>();
        SHARE.matcher(own).results().forEach(share -> {
            var memory = new Memory(Long.parseLong(share.group(2)));
            List<String> nodes = HostList.expand(share.group(1)).stream()
                    .filter(node -> !node.equals(post.node()))
                    .toList();
            if (!nodes.isEmpty() && (memory.equals(Memory.NONE) || !Assignment.LEAST_MEMORY.exceeds(memory))) {
                String gres = gres(share.group(3));
                groups.merge(
                        gres,
                        new Group(gres, nodes, memory),
                        (some, more) -> new Group(
                                gres,
                                Stream.concat(some.nodes.stream(), more.nodes.stream())
                                        .toList(),
                                some.memory.exceeds(more.memory) ? more.memory : some.memory));
            }
        });
        return List.copyOf(groups.values());
    }

    /** "gpu:a100:1(IDX:0),gpu:v100:2(IDX:2-3)" is "gpu:3". */
    private static String gres(String held) {
        Map<String, Integer> counts = DEVICES.matcher(held)
                .results()
                .collect(Collectors.toMap(
                        found -> found.group(1), found -> Integer.valueOf(found.group(2)), Integer::sum, TreeMap::new));
        return counts.isEmpty()
                ? "none"
                : counts.entrySet().stream()
                        .map(it -> it.getKey() + ":" + it.getValue())
                        .collect(joining(","));
    }

    private ProcessBuilder step(Group group) {
        var words = new ArrayList<>(List.of(
                "srun",
                "--jobid=" + post.id(),
                "--job-name=" + OwnSteps.SAMPLER,
                "--overlap",
                "--mem=0",
                "--nodelist=" + HostList.fold(group.nodes),
                "--nodes=" + group.nodes.size(),
                "--ntasks=" + group.nodes.size(),
                "--ntasks-per-node=1",
                "--gres=" + group.gres,
                "--chdir=/",
                "--mpi=none",
                "--export=ALL",
                "--input=none",
                "--no-kill",
                "--kill-on-bad-exit=0",
                "--wait=0",
                "/bin/sh",
                "-c",
                TASK,
                "sh"));
        words.addAll(Wrapper.SHELL);
        words.add(release.folder().resolve(Sampling.STARTER).toString());
        var step = new ProcessBuilder(words).redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.DISCARD);
        step.environment()
                .keySet()
                .removeAll(List.of(
                        Assignment.SCRIPT, "CUDA_VISIBLE_DEVICES", "SLURM_SHARDS_ON_NODE", "SLURM_JOB_NODELIST"));
        step.environment().put(Assignment.MEMORY, Long.toString(group.memory.mebibytes()));
        return step;
    }
}
