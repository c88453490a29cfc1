package berth.cluster.why;

import berth.cluster.QueueRow;
import berth.cluster.Values;
import berth.model.Constraint;
import berth.model.Dependencies;
import berth.model.Gpus;
import berth.model.Memory;
import berth.model.Placement;
import berth.model.Problem;
import berth.model.Queueing;
import berth.model.Request;
import berth.model.Resources;
import berth.model.Text;
import berth.slurm.Constraints;
import berth.slurm.DependencyLists;
import berth.slurm.HostList;
import berth.slurm.JobRefs;
import berth.slurm.Tres;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a job asks for, as far as squeue shows it. Slurm has filled in its defaults, and any changes of a submit filter.
 *
 * @param mostGpus on any one node of the cluster
 */
record QueuedRequest(QueueRow job, int mostGpus) {
    static final String FIELDS = """
             QOS Account MaxNodes NumTasks NTPerNode cpus-per-task MinMemory tres-per-job tres-per-task cpus-per-tres
            mem-per-tres Feature ReqNodes Reservation OverSubscribe
            """;

    /** squeue rounds a job's memory in all. */
    private static final double MEMORY_TOLERANCE = 0.02;

    private static final String FAILED = "(failed)";

    Request request() {
        return Request.of(Request.Kind.SBATCH, job.row().text("Name"), "/")
                .with()
                .partitions(Text.words(job.row().text("Partition"), ','))
                .timeLimit(job.limit())
                .resources(withMemory(withTasks(gpus())))
                .placement(placement())
                .queueing(queueing())
                .build();
    }

    private Resources gpus() {
        Gpus perNode = job.gres("tres-per-node", "gpu").orElse(null);
        return Resources.UNSAID
                .with()
                .gpusPerNode(perNode)
                .byGres(perNode != null)
                .gpusInAll(job.gres("tres-per-job", "gpu").orElse(null))
                .gpusPerTask(job.gres("tres-per-task", "gpu").orElse(null))
                .shards(job.gres("tres-per-node", "shard").orElse(null))
                .cpusPerGpu(job.gres("cpus-per-tres", "gpu").map(Gpus::count).orElse(null))
                .exclusive(job.row().text("OverSubscribe").equals("NO"))
                .build();
    }

    /**
     * squeue does not tell a count of nodes that was asked for from one that Slurm guessed. It is kept to, since that
     * promises least, unless no such nodes could have the job's GPUs.
     */
    private Resources withTasks(Resources asked) {
        int nodes = job.nodeCount();
        int tasks = job.count("NumTasks");
        int perNode = job.count("NTPerNode");
        int cpus = job.count("cpus-per-task");
        boolean tooFewNodes = asked.gpusInAll() != null && asked.gpusInAll().count() > (long) nodes * mostGpus;
        return asked.with()
                .nodes(tooFewNodes ? null : new Resources.NodeCount(nodes, Math.max(nodes, job.count("MaxNodes"))))
                .tasksPerNode(perNode > 0 ? perNode : null)
                .tasks(perNode == 0 && tasks > nodes ? tasks : null)
                .cpusPerTask(cpus > 1 && asked.cpusPerGpu() == null ? cpus : null)
                .build();
    }

    /** squeue does not say whether MinMemory is for a CPU or a node, but the total does. */
    private Resources withMemory(Resources asked) {
        Optional<Gpus> perGpu = job.gres("mem-per-tres", "gpu");
        if (perGpu.isPresent()) {
            return asked.withMemoryPerGpu(new Memory(perGpu.get().count()));
        }
        Memory least = Memory.ofBytes(Values.amount(job.row().text("MinMemory")).orElse(0L));
        Tres total = Values.tres(job.row().text("tres-alloc"));
        double ifPerCpu = (double) least.mebibytes() * total.cpus();
        boolean perCpu = total.cpus() > job.nodeCount()
                && Math.abs(ifPerCpu - total.memory().mebibytes()) < ifPerCpu * MEMORY_TOLERANCE;
        return perCpu ? asked.withMemoryPerCpu(least) : asked.withMemoryPerNode(least);
    }

    private Placement placement() {
        return Placement.ANYWHERE
                .with()
                .required(job.value("ReqNodes").map(HostList::expand).orElse(List.of()))
                .constraint(constraint(job).orElse(null))
                .reservation(job.value("Reservation").orElse(null))
                .build();
    }

    /** Empty too for one that berth's scheduler cannot follow, such as "[a*2&b*4]". */
    static Optional<Constraint> constraint(QueueRow job) {
        try {
            return job.value("Feature").map(Constraints::parse);
        } catch (Problem _) {
            return Optional.empty();
        }
    }

    private Queueing queueing() {
        return Queueing.PLAIN
                .with()
                .account(job.value("Account").orElse(null))
                .hold(hold())
                .begin(
                        job.reason().equals("BeginTime")
                                ? job.row().time("StartTime").orElse(null)
                                : null)
                .dependencies(dependencies())
                .build();
    }

    private Queueing.Hold hold() {
        return switch (job.reason()) {
            case "JobHeldUser" -> Queueing.Hold.BY_USER;
            case "job requeued in held state" -> Queueing.Hold.ON_REQUEUE;
            default -> Queueing.Hold.NONE;
        };
    }

    /** From "afterok:12(failed),singleton(unfulfilled)", which leaves out those that are met. */
    private @Nullable Dependencies dependencies() {
        String list = job.value("Dependency").orElse("");
        List<Dependencies.Condition> conditions = JobRefs.split(list.replace('?', ',')).stream()
                .flatMap(item -> conditions(item).stream())
                .toList();
        return conditions.isEmpty() ? null : new Dependencies(list.contains("?"), conditions);
    }

    private static List<Dependencies.Condition> conditions(String item) {
        int remark = item.indexOf('(');
        try {
            return DependencyLists.parse(remark < 0 ? item : item.substring(0, remark)).stream()
                    .flatMap(parsed -> parsed.conditions().stream())
                    .map(condition -> condition.withFailed(item.endsWith(FAILED)))
                    .toList();
        } catch (Problem _) {
            return List.of();
        }
    }
}
