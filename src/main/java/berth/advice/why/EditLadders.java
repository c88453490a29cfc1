package berth.advice.why;

import berth.advice.why.Edit.Topic;
import berth.model.Demand;
import berth.model.Gpus;
import berth.model.Job;
import berth.model.Memory;
import berth.model.Partition;
import berth.model.Placement;
import berth.model.Qos;
import berth.model.Queueing;
import berth.model.Resources;
import berth.model.Site;
import berth.model.TimeLimit;
import berth.slurm.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The changes worth trying on a waiting job. Each ladder has those of one kind, from the smallest to the largest. */
record EditLadders(Site site, Job job, Instant now) {
    /** A longer ladder takes wider steps. */
    private static final int MOST_RUNGS = 256;

    private static final long LONGEST_MINUTES_TRIED = Duration.ofDays(14).toMinutes();

    /** Edits that lift a hold, a dependency or a begin time. While the job has one, its size and place do not matter. */
    List<List<Edit>> gateRemovals() {
        Queueing queueing = job.request().queueing();
        var edits = new ArrayList<Edit>();
        if (queueing.hold() != Queueing.Hold.NONE) {
            edits.add(new Edit(
                    Topic.HOLD,
                    0,
                    null,
                    null,
                    null,
                    Edit.queueing(each -> each.withHold(Queueing.Hold.NONE)),
                    releaseCaveat(queueing.hold())));
        }
        if (queueing.dependencies() != null) {
            edits.add(Edit.dropping(
                            Topic.DEPENDENCY,
                            0.9,
                            "--dependency",
                            "Dependency=",
                            Edit.queueing(each -> each.withDependencies(null)))
                    .withCaveat("it would lack whatever it needs from those jobs"));
        }
        if (queueing.begin() != null && queueing.begin().isAfter(now)) {
            edits.add(Edit.dropping(
                    Topic.BEGIN, 0.1, "--begin", "StartTime=now", Edit.queueing(each -> each.withBegin(now))));
        }
        return edits.stream().map(List::of).toList();
    }

    List<List<Edit>> all() {
        return Stream.of(
                        Stream.of(time(), gpus(), cpus(), tasks(), memory(), nodes()),
                        Stream.of(drops(), partitions(), qos(), gpuTypes())
                                .flatMap(edits -> edits)
                                .map(List::of))
                .flatMap(ladders -> ladders)
                .filter(ladder -> !ladder.isEmpty())
                .toList();
    }

    static Edit time(long minutes, double size) {
        Duration time = Duration.ofMinutes(minutes);
        return Edit.setting(
                Topic.TIME,
                size,
                "--time",
                "TimeLimit",
                time.toHours() > 0 ? Times.compact(time) : Times.full(time),
                request -> request.withTimeLimit(new TimeLimit(minutes)));
    }

    private List<Edit> time() {
        long limit = job.demands().stream()
                .map(Demand::timeLimit)
                .reduce((one, other) -> one.exceeds(other) ? one : other)
                .orElseThrow()
                .minutes();
        long longest = limit == 0 ? LONGEST_MINUTES_TRIED : Math.min(limit - 1, LONGEST_MINUTES_TRIED);
        long least = job.request().leastTime() == null
                ? 1
                : job.request().leastTime().minutes();
        return LongStream.iterate(longest, minutes -> minutes >= least, minutes -> minutes - 1)
                .filter(minutes ->
                        minutes % (minutes > 1440 ? 60 : minutes > 360 ? 30 : 5) == 0 || (limit > 0 && limit <= 15))
                .mapToObj(minutes -> time(minutes, 1 - (double) minutes / Math.max(limit, longest + 1)))
                .toList();
    }

    private List<Edit> gpus() {
        return GpuCount.of(asked())
                .map(count -> fewer(
                        count.gpus().count(),
                        1,
                        (left, _) -> count.changedTo(new Gpus(left, count.gpus().type()))))
                .orElse(List.of());
    }

    /** Also where the count is a default, or follows from the GPUs. */
    private List<Edit> cpus() {
        Demand demand = job.demand();
        long each = demand.leastCpus() / demand.resources().tasksOn(demand.leastNodes());
        return fewer(
                each,
                1,
                (cpus, size) -> Edit.setting(
                                Topic.CPUS,
                                size,
                                "--cpus-per-task",
                                "CPUsPerTask",
                                cpus,
                                Edit.resources(resources ->
                                        resources.withCpusPerGpu(null).withCpusPerTask(cpus)))
                        .withDropped(asked().cpusPerGpu() == null ? null : "--cpus-per-gpu"));
    }

    private List<Edit> tasks() {
        Resources asked = asked();
        if (asked.tasksPerGpu() != null
                || (asked.gpusPerTask() != null && GpuCount.of(asked).isEmpty())) {
            return List.of();
        }
        if (asked.tasks() != null && asked.tasksPerNode() == null) {
            return fewer(
                    asked.tasks(),
                    job.demand().leastNodes(),
                    (tasks, size) -> Edit.setting(
                            Topic.TASKS,
                            size,
                            "--ntasks",
                            "NumTasks",
                            tasks,
                            Edit.resources(resources -> resources.withTasks(tasks))));
        }
        return asked.tasks() != null || asked.tasksPerNode() == null
                ? List.of()
                : fewer(
                        asked.tasksPerNode(),
                        1,
                        (tasks, size) -> Edit.setting(
                                Topic.TASKS,
                                size,
                                "--ntasks-per-node",
                                "TasksPerNode",
                                tasks,
                                Edit.resources(resources -> resources.withTasksPerNode(tasks))));
    }

    private List<Edit> memory() {
        Memory perCpu = asked().memoryPerCpu();
        long present = perCpu != null ? perCpu.mebibytes() : mebibytesPerNode();
        long unit = present > 4096 ? 1024 : 256;
        return fewer(
                Math.ceilDiv(present, unit),
                1,
                (units, size) -> perCpu != null
                        ? memoryPerCpu(new Memory(units * unit), size)
                        : memoryPerNode(new Memory(units * unit), size));
    }

    /** A real scontrol takes no unit, so its field has mebibytes. */
    private static Edit memoryPerCpu(Memory less, double size) {
        return Edit.setting(
                        Topic.MEMORY,
                        size,
                        "--mem-per-cpu",
                        null,
                        less,
                        Edit.resources(resources -> resources.withMemoryPerCpu(less)))
                .withField("MinMemoryCPU=" + less.mebibytes());
    }

    private Edit memoryPerNode(Memory less, double size) {
        return Edit.setting(
                        Topic.MEMORY,
                        size,
                        "--mem",
                        null,
                        less,
                        Edit.resources(
                                resources -> resources.withMemoryPerGpu(null).withMemoryPerNode(less)))
                .withField("MinMemoryNode=" + less.mebibytes())
                .withDropped(asked().memoryPerGpu() == null ? null : "--mem-per-gpu");
    }

    private long mebibytesPerNode() {
        Demand demand = job.demand();
        return demand.leastMemory().equals(Memory.NONE)
                ? site.nodes().stream()
                        .mapToLong(node -> node.memory().mebibytes())
                        .max()
                        .orElse(0)
                : demand.leastMemory().mebibytes() / demand.leastNodes();
    }

    /** Not where other counts fix the number of nodes too. */
    private List<Edit> nodes() {
        Resources asked = asked();
        if (asked.nodes() == null) {
            return List.of();
        }
        int least = Math.max(
                asked.withNodes(null).leastNodes(),
                job.request().placement().required().size());
        return fewer(
                asked.nodes().least(),
                least,
                (nodes, size) -> Edit.setting(
                        Topic.NODES,
                        size,
                        "--nodes",
                        "NumNodes",
                        nodes,
                        Edit.resources(resources -> resources.withNodes(new Resources.NodeCount(nodes, nodes)))));
    }

    private Stream<Edit> drops() {
        Placement placement = job.request().placement();
        var edits = new ArrayList<Edit>();
        if (job.array() != null && job.array().throttle() > 0) {
            edits.add(new Edit(Topic.THROTTLE, 0.2, null, null, "ArrayTaskThrottle=0", request -> request, null));
        }
        if (job.request().queueing().nice() > 0) {
            edits.add(Edit.dropping(Topic.NICE, 0.05, "--nice", "Nice=0", Edit.queueing(each -> each.withNice(0))));
        }
        if (asked().exclusive()) {
            edits.add(Edit.dropping(
                            Topic.EXCLUSIVE,
                            0.5,
                            "--exclusive",
                            "OverSubscribe=OK",
                            Edit.resources(each -> each.withExclusive(false)))
                    .withCaveat("it then gets only the CPUs and GPUs that it names"));
        }
        if (!placement.required().isEmpty()) {
            edits.add(Edit.dropping(
                    Topic.NODE_LIST,
                    0.3,
                    "--nodelist",
                    "ReqNodeList=",
                    Edit.placement(each -> each.withRequired(List.of()))));
        }
        if (placement.constraint() != null) {
            edits.add(Edit.dropping(
                    Topic.CONSTRAINT,
                    0.5,
                    "--constraint",
                    "Features=",
                    Edit.placement(each -> each.withConstraint(null))));
        }
        if (placement.reservation() != null) {
            edits.add(Edit.dropping(
                    Topic.RESERVATION,
                    0.2,
                    "--reservation",
                    "ReservationName=",
                    Edit.placement(each -> each.withReservation(null))));
        }
        return edits.stream();
    }

    private Stream<Edit> partitions() {
        return site.partitions().stream()
                .filter(partition -> partition.up()
                        && partition.entry() == Partition.Entry.OPEN
                        && !job.partitions().contains(partition.name()))
                .map(Edit::partition);
    }

    private Stream<Edit> qos() {
        return site.policy().qos().stream()
                .map(Qos::name)
                .filter(name -> !name.equals(job.demand().qos()))
                .map(name ->
                        Edit.setting(Topic.QOS, 0.2, "--qos", "QOS", name, Edit.queueing(each -> each.withQos(name))));
    }

    private Stream<Edit> gpuTypes() {
        return GpuCount.of(asked()).filter(count -> count.gpus().type() != null).stream()
                .flatMap(count -> site.nodes().stream()
                        .flatMap(node -> node.devices().stream())
                        .filter(device -> !device.isOfType(count.gpus().type()))
                        .flatMap(device -> Stream.ofNullable(device.type()))
                        .distinct()
                        .map(type -> count.changedTo(new Gpus(count.gpus().count(), type))));
    }

    /** One edit for each count below the present one, with the part that it gives up. */
    private static List<Edit> fewer(long present, int least, BiFunction<Integer, Double, Edit> edit) {
        long step = Math.max(1, present / MOST_RUNGS);
        return LongStream.iterate(
                        present - 1,
                        count -> count >= least,
                        count -> count == least ? 0 : Math.max(least, count - step))
                .mapToObj(count -> edit.apply(Math.toIntExact(count), 1 - (double) count / present))
                .toList();
    }

    private Resources asked() {
        return job.request().resources();
    }

    private @Nullable String releaseCaveat(Queueing.Hold hold) {
        if (hold != Queueing.Hold.BY_ADMINISTRATOR) {
            return null;
        }
        return "only an administrator may run this"
                + (site.isRealCluster() ? "" : " (on a personal service, that is you)");
    }
}
