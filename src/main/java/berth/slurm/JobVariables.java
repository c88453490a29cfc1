package berth.slurm;

import static java.util.stream.Collectors.joining;

import berth.model.Allocation;
import berth.model.ArrayPart;
import berth.model.Device;
import berth.model.Job;
import berth.model.Memory;
import berth.model.Program;
import berth.model.Resources;
import berth.model.Share;
import berth.model.Step;
import berth.model.User;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code SLURM_*} variables that tell a job, a step and each task what they have. */
public final class JobVariables {
    /** Only the shepherd knows its value. */
    public static final String TASK_PID = "SLURM_TASK_PID";

    /** Slurm's number for the interactive step. */
    private static final long INTERACTIVE_STEP = 4294967290L;

    /** Every name that a job or a step is given. Others, such as a site's SLURM_TMPDIR, are the user's. */
    private static final Pattern OWNED = Pattern.compile("""
            SLURMD_(NODENAME|TRES_BIND) | SLURM_( JOB_\\w+ | STEP_\\w+ | ARRAY_\\w+ | JOBID | STEPID | CLUSTER_NAME
            | CPUS_(ON_NODE|PER_TASK|PER_GPU) | CPU_BIND\\w* | MEM_BIND\\w* | DISTRIBUTION | DIST_PLANESIZE | EXPORT_ENV
            | GET_USER_ENV | GPUS(_ON_NODE|_PER_\\w+)? | GPU_(BIND|FREQ) | GTIDS | HINT | LABELIO | LAUNCH_NODE_IPADDR | LOCALID
            | MEM_PER_(CPU|GPU|NODE) | NNODES | NODE(ID|LIST|_ALIASES) | NPROCS | NTASKS(_PER_\\w+)? | OPEN_MODE
            | OVERCOMMIT | PRIO_PROCESS | PROCID | RESTART_COUNT | SHARDS_ON_NODE | SUBMIT_(DIR|HOST) | TASKS_PER_NODE
            | TASK_PID | THREADS_PER_CORE | TOPOLOGY_ADDR(_PATTERN)? | UMASK )
            """, Pattern.COMMENTS);

    private static final Set<String> BINDINGS =
            Set.of("SLURM_CPU_BIND", "SLURM_GPU_BIND", "SLURM_MEM_BIND", "SLURM_DISTRIBUTION", "SLURM_DIST_PLANESIZE");

    private final Map<String, String> variables = new LinkedHashMap<>();

    private JobVariables() {}

    /** A job submitted from inside another must not inherit these. */
    public static boolean isOwnedByAJob(String name) {
        return name.startsWith("SLURM") && OWNED.matcher(name).matches();
    }

    /** Whether a user may set this in a login shell, for every srun of the jobs that are submitted from there. */
    public static boolean choosesBinding(String name) {
        return BINDINGS.contains(name);
    }

    /** Whether a step that inherits this variable would be told of another step's GPUs. */
    public static boolean describesDevices(String name) {
        return name.equals("SLURM_STEP_GPUS")
                || name.equals("SLURM_GPUS_ON_NODE")
                || name.equals("SLURM_SHARDS_ON_NODE");
    }

    /** For the command that salloc runs. */
    public static Map<String, String> ofAllocation(Job job, String cluster) {
        var all = new JobVariables();
        all.addJob(job, cluster);
        all.addCounts(job);
        all.addRequest(job.request().resources());
        return all.variables;
    }

    /** What all of a step's tasks have. What the job asked for reaches an srun's by inheritance, so it can be unset. */
    public static Map<String, String> ofStep(Job job, Step step, Program program, String cluster) {
        var all = new JobVariables();
        all.addJob(job, cluster);
        User user = job.origin().user();
        all.set("JOB_USER", user.name());
        all.set("JOB_UID", user.uid());
        all.set("JOB_GID", user.gid());
        all.set("TOPOLOGY_ADDR_PATTERN", "node");
        all.set("PRIO_PROCESS", 0);
        if (!step.isNumbered()) {
            all.set("JOB_GPUS", GpuText.indices(step.allocation().first().devices()));
        }
        if (step.number() == Step.BATCH) {
            all.addScript(job);
        } else {
            all.addStep(step, program);
        }
        return all.variables;
    }

    /** What these tasks have, which are all the step's on one node. */
    public static Map<String, String> ofNode(List<Step.Task> tasks) {
        var all = new JobVariables();
        Share share = tasks.getFirst().share();
        all.variables.put("SLURMD_NODENAME", share.node());
        all.set("TOPOLOGY_ADDR", share.node());
        all.set("NODEID", tasks.getFirst().node());
        all.set("CPUS_ON_NODE", share.cpus().size());
        all.set(
                "GPUS_ON_NODE",
                share.devices().isEmpty() ? null : share.devices().size());
        all.set("SHARDS_ON_NODE", share.shards() == 0 ? null : share.shards());
        all.set(
                "GTIDS",
                tasks.stream().map(each -> Integer.toString(each.number())).collect(joining(",")));
        return all.variables;
    }

    /** {@code devices} are those that this task is bound to. */
    public static Map<String, String> ofTask(Step step, Step.Task task, List<Device> devices) {
        var all = new JobVariables();
        all.set("PROCID", task.number());
        all.set("LOCALID", task.local());
        all.set("STEP_GPUS", step.isNumbered() ? GpuText.indices(devices) : null);
        return all.variables;
    }

    private void addJob(Job job, String cluster) {
        Allocation allocation = job.allocation().orElseThrow();
        set("CLUSTER_NAME", cluster);
        set("JOB_ID", job.id());
        set("JOBID", job.id());
        set("JOB_PARTITION", job.demand().partition());
        set("JOB_ACCOUNT", job.demand().account());
        set("JOB_QOS", job.demand().qos());
        set("JOB_RESERVATION", job.demand().placement().reservation());
        set("SUBMIT_DIR", job.origin().folder());
        set("SUBMIT_HOST", job.origin().host());
        set("RESTART_COUNT", job.restarts() == 0 ? null : job.restarts());
        String nodes = HostList.fold(allocation.nodes());
        set("JOB_NODELIST", nodes);
        set("NODELIST", nodes);
        set("JOB_NUM_NODES", allocation.shares().size());
        set("JOB_CPUS_PER_NODE", perNode(allocation, share -> share.cpus().size()));
        ArrayPart array = job.array();
        if (array != null) {
            set("ARRAY_JOB_ID", array.id());
            set("ARRAY_TASK_ID", array.indices().first());
            set("ARRAY_TASK_COUNT", array.whole().count());
            set("ARRAY_TASK_MIN", array.whole().min());
            set("ARRAY_TASK_MAX", array.whole().max());
            set("ARRAY_TASK_STEP", array.whole().step());
        }
    }

    private void addScript(Job job) {
        addCounts(job);
        // A batch job is also told its default memory.
        Resources met = job.demand().resources();
        addRequest(job.request()
                .resources()
                .with()
                .memoryPerNode(met.memoryPerNode())
                .memoryPerCpu(met.memoryPerCpu())
                .memoryPerGpu(met.memoryPerGpu())
                .build());
        variables.put("ENVIRONMENT", "BATCH");
        variables.put("HOSTNAME", job.allocation().orElseThrow().first().node());
    }

    /** A job that did not count its tasks has room for as many as its CPUs allow. MPI launchers read that. */
    private void addCounts(Job job) {
        Allocation allocation = job.allocation().orElseThrow();
        Resources met = job.demand().resources();
        boolean counted = met.tasks() != null || met.tasksPerNode() != null;
        variables.put("SLURM_JOB_NAME", job.request().name());
        boolean hasSpareCpus = met.exclusive()
                || met.cpusPerGpu() != null
                || job.request().resources().cpusPerNode() != null;
        set("NODE_ALIASES", "(null)");
        set("NNODES", allocation.shares().size());
        set(
                "TASKS_PER_NODE",
                perNode(
                        allocation,
                        share -> counted || !hasSpareCpus
                                ? share.tasks()
                                : Math.max(1, share.cpus().size() / met.cpusForEachTask())));
        set("NTASKS", counted ? allocation.taskCount() : null);
        set("NPROCS", counted ? allocation.taskCount() : null);
    }

    /** As on Slurm, these exist only if their options were given. */
    private void addRequest(Resources resources) {
        set("NTASKS_PER_NODE", resources.tasksPerNode());
        set("NTASKS_PER_GPU", resources.tasksPerGpu());
        set("CPUS_PER_TASK", resources.cpusPerTask());
        set("CPUS_PER_GPU", resources.cpusPerGpu());
        set("GPUS", resources.gpusInAll());
        set("GPUS_PER_NODE", resources.byGres() ? null : resources.gpusPerNode());
        set("GPUS_PER_TASK", resources.gpusPerTask());
        setMemory("MEM_PER_NODE", resources.memoryPerNode());
        setMemory("MEM_PER_CPU", resources.memoryPerCpu());
        setMemory("MEM_PER_GPU", resources.memoryPerGpu());
    }

    private void addStep(Step step, Program program) {
        Allocation own = step.allocation();
        long number = step.number() == Step.INTERACTIVE ? INTERACTIVE_STEP : step.number();
        set("STEP_ID", number);
        set("STEPID", number);
        set("STEP_NODELIST", HostList.fold(own.nodes()));
        set("STEP_NUM_NODES", own.shares().size());
        set("STEP_NUM_TASKS", own.taskCount());
        set("STEP_TASKS_PER_NODE", perNode(own, Share::tasks));
        set("LAUNCH_NODE_IPADDR", "127.0.0.1");
        set("UMASK", step.number() == Step.INTERACTIVE ? null : "%04o".formatted(program.umask()));
        if (!program.launchOrPlain().keepsJobsCounts()) {
            set("NNODES", own.shares().size());
            set("NTASKS", own.taskCount());
            set("NPROCS", own.taskCount());
            set("TASKS_PER_NODE", perNode(own, Share::tasks));
        }
    }

    private void setMemory(String name, @Nullable Memory memory) {
        set(name, memory == null || memory.equals(Memory.NONE) ? null : memory.mebibytes());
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
