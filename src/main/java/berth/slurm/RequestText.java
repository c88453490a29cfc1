package berth.slurm;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import berth.model.Constraint;
import berth.model.Demand;
import berth.model.Dependencies;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Memory;
import berth.model.Placement;
import berth.model.Queueing;
import berth.model.Reason;
import berth.model.Resources;
import berth.model.Site;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a job asked for, in Slurm's words, wherever more than one command shows it. */
public final class RequestText {
    private RequestText() {}

    /** "afterok:12(unfulfilled),singleton(unfulfilled)": those that are not yet met. */
    public static Optional<String> dependencies(Job job, Predicate<JobId> isArray) {
        return Optional.ofNullable(job.request().queueing().dependencies())
                .map(all -> all.conditions().stream()
                        .map(it -> condition(it, isArray))
                        .collect(joining(all.any() ? "?" : ",")));
    }

    /** From when it could have started. There is no such time while it is held or waits for other jobs. */
    public static Optional<Instant> eligible(Job job, Optional<Reason> waiting) {
        Queueing queueing = job.request().queueing();
        Optional<Instant> begin = Optional.ofNullable(queueing.begin()).filter(job.submitted()::isBefore);
        boolean blocked = queueing.hold() != Queueing.Hold.NONE
                || queueing.dependencies() != null
                || waiting.filter(Reason.Throttled.class::isInstance).isPresent();
        return blocked && job.run() == null ? begin : begin.or(() -> Optional.of(job.submitted()));
    }

    /** The least that it can be given. */
    public static Tres requested(Job job, Site site) {
        Demand demand = job.demand();
        Memory memory = demand.leastMemory();
        if (Memory.NONE.equals(demand.resources().memoryPerNode())) {
            memory = site.partition(demand.partition()).stream()
                    .flatMap(partition -> site.nodesOf(partition).stream())
                    .findFirst()
                    .map(node -> node.memory().times(demand.leastNodes()))
                    .orElse(memory);
        }
        return new Tres(demand.leastCpus(), memory, demand.leastNodes(), demand.leastGpus());
    }

    /** What it has, or else what it asks for. */
    public static Tres tres(Job job, Site site) {
        return job.allocation().map(held -> Tres.of(held.shares())).orElseGet(() -> requested(job, site));
    }

    public static long tasks(Job job) {
        return job.demand().resources().tasksOn(job.demand().leastNodes());
    }

    public static int mostNodes(Job job) {
        Resources.NodeCount range = job.demand().resources().nodes();
        return job.run() == null && range != null ? range.most() : JobText.nodeCount(job);
    }

    public static long leastCpusPerNode(Job job) {
        return job.demand().cpusFor(requireNonNullElse(job.demand().resources().tasksPerNode(), 1), 0);
    }

    public static String overSubscribe(Job job) {
        return job.demand().resources().exclusive() ? "NO" : "OK";
    }

    /** Sockets, cores and threads: "2:*:1". */
    public static String shape(Placement placement) {
        return String.join(
                ":", orAny(placement.sockets()), orAny(placement.coresPerSocket()), orAny(placement.threadsPerCore()));
    }

    public static String orAny(@Nullable Integer count) {
        return count == null ? "*" : count.toString();
    }

    public static Optional<String> features(Job job) {
        return Optional.ofNullable(job.request().placement().constraint()).map(Constraint::text);
    }

    public static Optional<String> perNode(Resources resources) {
        return gres("gpu", resources.gpusPerNode()).or(() -> gres("shard", resources.shards()));
    }

    public static Optional<String> perJob(Resources resources) {
        return gres("gpu", resources.gpusInAll());
    }

    public static Optional<String> perTask(Resources resources) {
        return gres("gpu", resources.gpusPerTask());
    }

    public static Optional<String> cpusPerGpu(Resources resources) {
        return gres("gpu", resources.cpusPerGpu());
    }

    public static Optional<String> memoryPerGpu(Resources resources) {
        return Optional.ofNullable(resources.memoryPerGpu()).flatMap(memory -> gres("gpu", memory.mebibytes()));
    }

    private static Optional<String> gres(String name, @Nullable Object amount) {
        return Optional.ofNullable(amount).map(it -> "gres:" + name + ":" + it);
    }

    private static String condition(Dependencies.Condition condition, Predicate<JobId> isArray) {
        JobRef other = condition.job();
        return condition.type().name().toLowerCase(Locale.ROOT)
                + (other == null ? "" : ":" + other + (other.tasks() == null && isArray.test(other.id()) ? "_*" : ""))
                + (condition.delay().isZero() ? "" : "+" + condition.delay().toMinutes())
                + (condition.failed() ? "(failed)" : "(unfulfilled)");
    }
}
