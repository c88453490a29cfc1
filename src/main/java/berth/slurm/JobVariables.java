package berth.slurm;

import static java.util.stream.Collectors.joining;

import berth.model.Allocation;
import berth.model.Device;
import berth.model.Job;
import berth.model.Resources;
import berth.model.Share;
import berth.model.Step;
import berth.model.User;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code SLURM_*} variables of a step. */
public final class JobVariables {
    /** Only the shepherd knows its value. */
    public static final String TASK_PID = "SLURM_TASK_PID";

    /** Every name set here or by {@link Export}. Others, such as a site's SLURM_TMPDIR, are the user's. */
    private static final Pattern OWNED = Pattern.compile("""
            SLURMD_NODENAME | SLURM_( JOB_\\w+ | STEP_\\w+ | JOBID | STEPID | CLUSTER_NAME | CPUS_(ON_NODE|PER_TASK)
            | EXPORT_ENV | GET_USER_ENV | GPUS(_ON_NODE|_PER_NODE)? | GTIDS | LOCALID | MEM_PER_(CPU|NODE) | NNODES
            | NODE(ID|LIST|_ALIASES) | NPROCS | NTASKS(_PER_NODE)? | PRIO_PROCESS | PROCID | RESTART_COUNT
            | SUBMIT_(DIR|HOST) | TASKS_PER_NODE | TASK_PID | TOPOLOGY_ADDR(_PATTERN)? | UMASK )
            """, Pattern.COMMENTS);

    private final Map<String, String> variables = new LinkedHashMap<>();

    private JobVariables() {}

    /** A job submitted from inside another must not inherit these. */
    public static boolean isOwnedByAJob(String name) {
        return name.startsWith("SLURM") && OWNED.matcher(name).matches();
    }

    public static Map<String, String> of(Job job, Step step, String cluster, int umask) {
        var all = new JobVariables();
        Allocation allocation = job.allocation().orElseThrow();
        all.set("CLUSTER_NAME", cluster);
        all.addIdentity(job);
        all.addAllocation(allocation);
        // A batch job is also told its default memory; an srun only what it asked for.
        all.addRequest(
                job.request().batch() ? job.demand().resources() : job.request().resources(), allocation);
        all.addTask(step.allocation().first());
        if (job.request().batch()) {
            all.set("JOB_GPUS", indices(allocation.first().devices()));
            all.set("NODE_ALIASES", "(null)");
            all.variables.put("ENVIRONMENT", "BATCH");
            all.variables.put("HOSTNAME", allocation.first().node());
        }
        if (step.number() != Step.BATCH) {
            all.addStep(step, umask);
        }
        return all.variables;
    }

    /** "0,2". */
    public static String indices(List<Device> devices) {
        return devices.stream().map(device -> Integer.toString(device.index())).collect(joining(","));
    }

    private void addIdentity(Job job) {
        User user = job.origin().user();
        set("JOB_ID", job.id());
        set("JOBID", job.id());
        variables.put("SLURM_JOB_NAME", job.request().name());
        set("JOB_PARTITION", job.demand().partition());
        set("JOB_QOS", job.demand().qos());
        set("JOB_USER", user.name());
        set("JOB_UID", user.uid());
        set("JOB_GID", user.gid());
        set("SUBMIT_DIR", job.origin().folder());
        set("SUBMIT_HOST", job.origin().host());
        set("RESTART_COUNT", job.restarts() == 0 ? null : job.restarts());
    }

    private void addAllocation(Allocation allocation) {
        String nodes = HostList.fold(allocation.nodes());
        set("JOB_NODELIST", nodes);
        set("NODELIST", nodes);
        set("JOB_NUM_NODES", allocation.shares().size());
        set("NNODES", allocation.shares().size());
        set("JOB_CPUS_PER_NODE", perNode(allocation, share -> share.cpus().size()));
        set("TASKS_PER_NODE", perNode(allocation, Share::tasks));
    }

    /** As on Slurm, these exist only if their options were given. */
    private void addRequest(Resources resources, Allocation allocation) {
        if (resources.tasks() != null || resources.tasksPerNode() != null) {
            set("NTASKS", allocation.taskCount());
            set("NPROCS", allocation.taskCount());
        }
        set("NTASKS_PER_NODE", resources.tasksPerNode());
        set("CPUS_PER_TASK", resources.cpusPerTask());
        set("GPUS", resources.gpusInAll());
        set("GPUS_PER_NODE", resources.byGres() ? null : resources.gpusPerNode());
        if (resources.memoryPerCpu() != null) {
            set("MEM_PER_CPU", resources.memoryPerCpu().mebibytes());
        } else if (resources.memoryPerNode() != null) {
            set("MEM_PER_NODE", allocation.first().memory().mebibytes());
        }
    }

    private void addTask(Share share) {
        variables.put("SLURMD_NODENAME", share.node());
        set("TOPOLOGY_ADDR", share.node());
        set("TOPOLOGY_ADDR_PATTERN", "node");
        set("CPUS_ON_NODE", share.cpus().size());
        set("GPUS_ON_NODE", share.devices().isEmpty() ? null : share.devices().size());
        List.of("GTIDS", "LOCALID", "NODEID", "PROCID", "PRIO_PROCESS").forEach(name -> set(name, 0));
    }

    private void addStep(Step step, int umask) {
        set("STEP_ID", step.number());
        set("STEPID", step.number());
        set("STEP_NODELIST", step.allocation().first().node());
        set("STEP_GPUS", indices(step.allocation().first().devices()));
        set("UMASK", "%04o".formatted(umask));
        List.of(
                        "NNODES",
                        "NTASKS",
                        "NPROCS",
                        "TASKS_PER_NODE",
                        "STEP_NUM_NODES",
                        "STEP_NUM_TASKS",
                        "STEP_TASKS_PER_NODE")
                .forEach(name -> set(name, 1));
    }

    private void set(String name, @Nullable Object value) {
        if (value != null && !value.toString().isEmpty()) {
            variables.put("SLURM_" + name, value.toString());
        }
    }

    /** "4(x2),1". */
    private static String perNode(Allocation allocation, ToIntFunction<Share> count) {
        int[] counts = allocation.shares().stream().mapToInt(count).toArray();
        var runs = new StringJoiner(",");
        for (int start = 0, end; start < counts.length; start = end) {
            end = start + 1;
            while (end < counts.length && counts[end] == counts[start]) {
                end++;
            }
            runs.add(counts[start] + (end - start > 1 ? "(x" + (end - start) + ")" : ""));
        }
        return runs.toString();
    }
}
