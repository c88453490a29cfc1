package berth.dialect.listing;

import static java.util.Objects.requireNonNull;

import berth.dialect.Call;
import berth.dialect.Filters;
import berth.dialect.JobStep;
import berth.engine.JobFilter;
import berth.engine.Snapshot;
import berth.model.ArrayPart;
import berth.model.Indices;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Problem;
import berth.model.Site;
import berth.model.Text;
import berth.slurm.HostList;
import berth.slurm.JobRefs.WithStep;
import berth.slurm.StateNames;
import berth.slurm.option.Arguments;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which jobs or steps squeue is asked for. */
final class SqueueQuery {
    private static final String KNOWN_STATES = "PENDING,RUNNING,SUSPENDED,COMPLETED,CANCELLED,FAILED,TIMEOUT,NODE_FAIL,"
            + "PREEMPTED,BOOT_FAIL,DEADLINE,OUT_OF_MEMORY,COMPLETING,CONFIGURING,RESIZING,RESV_DEL_HOLD,REQUEUED,"
            + "REQUEUE_FED,REQUEUE_HOLD,REVOKED,SIGNALING,SPECIAL_EXIT,STAGE_OUT,STOPPED";

    private final Call call;
    private final Arguments arguments;
    private final List<WithStep> named;
    private final Map<JobId, List<WithStep>> namedById;
    private final Set<JobState> states;
    private final Set<String> nodes;
    private final Predicate<Job> filter;

    SqueueQuery(Call call, Arguments arguments) {
        this.call = call;
        this.arguments = arguments;
        this.named = named(arguments);
        this.namedById =
                named.stream().collect(Collectors.groupingBy(ref -> ref.job().id()));
        this.states = states(arguments);
        this.nodes = Set.copyOf(arguments.value("nodelist", HostList::expand).orElse(List.of()));
        this.filter = owners().and(labels());
    }

    Snapshot snapshot() {
        Set<JobId> ids = namedById.keySet();
        Snapshot snapshot = states.stream().anyMatch(JobState::isFinal)
                ? call.unfinishedAndRecent(ids)
                : call.engine().snapshot(new JobFilter(ids, null));
        checkNodes(snapshot.site());
        return snapshot;
    }

    /** Slurm complains of an unknown job only when it is named alone, and not of one that has just ended. */
    boolean namesAnUnknownJob(Snapshot snapshot) {
        return named.size() == 1
                && !arguments.has("steps")
                && snapshot.jobs().isEmpty()
                && call.unfinishedAndRecent(namedById.keySet()).jobs().isEmpty();
    }

    /** A job for each line. An array's, or one that waits in several partitions, may be narrowed or make several. */
    List<Job> jobs(Snapshot snapshot) {
        boolean eachTask = arguments.has("array");
        boolean eachPartition = arguments.has("priority");
        var lines = new ArrayList<Job>();
        for (Job job : snapshot.jobs()) {
            if (states.contains(job.state()) && isOnNodes(job)) {
                for (Job placed : eachPartition ? inEachPartition(job) : List.of(job)) {
                    narrowed(placed)
                            .filter(filter)
                            .ifPresent(line -> lines.addAll(eachTask ? tasksOf(line) : List.of(line)));
                }
            }
        }
        return lines;
    }

    List<JobStep> steps(Snapshot snapshot) {
        return snapshot.jobs().stream()
                .filter(filter)
                .flatMap(job -> job.steps().stream()
                        .filter(step -> step.running()
                                && step.isShown()
                                && (named.isEmpty()
                                        || named.stream().anyMatch(ref -> new JobStep(job, step).isNamedBy(ref))))
                        .filter(step -> nodes.isEmpty()
                                || !Collections.disjoint(
                                        nodes, step.allocation().nodes()))
                        .map(step -> new JobStep(job, step)))
                .toList();
    }

    /** The lists of -j and -s are optional, so one that follows a space arrives as an operand. */
    static List<WithStep> named(Arguments arguments) {
        String attached =
                arguments.name("steps").or(() -> arguments.name("jobs")).orElse("");
        List<String> operands = arguments.operands();
        int expected = attached.isEmpty() && (arguments.has("jobs") || arguments.has("steps")) ? 1 : 0;
        if (operands.size() > expected) {
            throw new Problem("Unrecognized option: " + Text.printable(operands.get(expected))
                    + "\nname jobs with -j, with commas between them");
        }
        var refs = new ArrayList<WithStep>();
        for (String text : Filters.jobItems(operands.isEmpty() ? attached : operands.getFirst())) {
            WithStep ref =
                    Filters.reference(text).orElseThrow(() -> new Problem("Invalid job id: " + Text.printable(text)));
            if (ref.step() == null && !arguments.has("jobs")) {
                throw new Problem(
                        "Invalid job_step id: %s.??\nfor all of a job's steps, use -s -j %<s".formatted(text));
            }
            refs.add(ref);
        }
        return refs;
    }

    private static Set<JobState> states(Arguments arguments) {
        if (arguments.has("states")) {
            return StateNames.parse(
                    arguments.list("states"),
                    name -> new Problem(
                            "Invalid job state specified: " + name + "\nValid job states include: " + KNOWN_STATES));
        }
        return arguments.has("start")
                ? EnumSet.of(JobState.PENDING)
                : EnumSet.of(JobState.PENDING, JobState.RUNNING, JobState.COMPLETING);
    }

    private Predicate<Job> owners() {
        long own = call.user().uid();
        Predicate<Job> owned =
                arguments.has("notme") ? job -> job.origin().user().uid() != own : _ -> true;
        return arguments
                .lastOf("user", "me")
                .map(option -> option.equals("me")
                        ? Set.of(own)
                        : Filters.uids(call, arguments.list("user"), name -> call.error("Invalid user: " + name)))
                .map(uids -> owned.and(job -> uids.contains(job.origin().user().uid())))
                .orElse(owned);
    }

    private Predicate<Job> labels() {
        List<String> partitions = arguments.list("partition");
        return having("name", job -> job.request().name())
                .and(having("account", job -> job.demand().account()))
                .and(having("qos", job -> job.demand().qos()))
                .and(having("reservation", job -> job.request().placement().reservation()))
                .and(having("licenses", _ -> null))
                .and(
                        arguments.has("partition")
                                ? job -> !Collections.disjoint(partitions, job.partitions())
                                : _ -> true);
    }

    private Predicate<Job> having(String option, Function<Job, @Nullable String> fact) {
        return arguments
                .value(option)
                .map(value -> Filters.having(List.of(value), fact))
                .orElse(_ -> true);
    }

    private boolean isOnNodes(Job job) {
        return nodes.isEmpty()
                || job.allocation()
                        .filter(held -> !Collections.disjoint(nodes, held.nodes()))
                        .isPresent();
    }

    private void checkNodes(Site site) {
        if (nodes.isEmpty()) {
            return;
        }
        var unknown = new TreeSet<>(nodes);
        site.nodes().forEach(node -> unknown.remove(node.name()));
        if (!unknown.isEmpty()) {
            throw new Problem("Invalid node name " + Text.printable(unknown.first()) + "\nsinfo -N lists the nodes");
        }
    }

    /** The job, or as many of its tasks as were named. */
    private Optional<Job> narrowed(Job job) {
        if (named.isEmpty()) {
            return Optional.of(job);
        }
        List<JobRef> refs = Stream.of(job.id(), job.family())
                .flatMap(id -> namedById.getOrDefault(id, List.of()).stream())
                .map(WithStep::job)
                .filter(ref -> ref.matches(job))
                .toList();
        ArrayPart array = job.array();
        if (refs.isEmpty() || array == null || refs.stream().anyMatch(ref -> ref.tasks() == null)) {
            return refs.isEmpty() ? Optional.empty() : Optional.of(job);
        }
        var wanted = new BitSet();
        refs.forEach(ref -> requireNonNull(ref.tasks()).stream().forEach(wanted::set));
        return Optional.of(job.withArray(
                array.only(array.indices().and(Indices.of(wanted))).withThrottle(0)));
    }

    private static List<Job> inEachPartition(Job job) {
        return job.state() == JobState.PENDING
                ? job.demands().stream()
                        .map(demand -> job.withDemands(List.of(demand)))
                        .toList()
                : List.of(job);
    }

    private static List<Job> tasksOf(Job job) {
        ArrayPart array = job.array();
        return array == null
                ? List.of(job)
                : array.indices().stream()
                        .mapToObj(index -> job.withArray(array.only(Indices.of(index))))
                        .toList();
    }
}
