package berth.cluster.why;

import berth.advice.why.HiddenLoad;
import berth.cluster.Question;
import berth.cluster.QueueRow;
import berth.cluster.Slurm;
import berth.cluster.Table;
import berth.cluster.load.NodeLoad;
import berth.engine.Layout;
import berth.model.Allocation;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Queueing;
import berth.model.Reason;
import berth.model.Site;
import berth.model.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The queue around a waiting job, as berth's scheduler can play it forward.
 *
 * @param jobs all that run, those that wait ahead of it, and its owner's others
 * @param ahead how many wait for nodes in its partitions with a higher priority
 * @param unseenNodes those where jobs that the user cannot see hold something
 * @param playable false if so many are ahead that one pass of the scheduler would take too long; they are then left out
 */
record Scene(List<Job> jobs, long ahead, List<String> unseenNodes, boolean playable) {
    /** In waiting jobs times the nodes that they compete for. */
    private static final long MOST_PLAYED = 50_000;

    private static final Table TABLE = new Table(QueueRow.FIELDS + QueuedRequest.FIELDS);

    static final Question QUEUE = Question.aboutLoad(QueueRow.question(TABLE));

    /** berth counts these as waiting, but they have nodes. */
    private static final Set<String> ON_NODES = Set.of("CONFIGURING", "SUSPENDED", "STOPPED");

    /** {@code own} are the lines of the job's family, which are newer than the whole queue's, and not in the result. */
    static Scene around(QueueRow job, List<QueueRow> own, Layout layout, Slurm slurm) {
        Set<JobId> known = own.stream().map(QueueRow::family).collect(Collectors.toSet());
        List<QueueRow> others = QueueRow.read(TABLE, slurm.look(QUEUE).text()).stream()
                .filter(row -> !known.contains(row.family()))
                .toList();
        var maker = new JobMaker(layout);
        var tenancy = new Tenancy(NodeLoad.of(layout.site(), slurm));
        var jobs = new ArrayList<Job>();
        Stream.concat(own.stream(), others.stream())
                .filter(Scene::isOnNodes)
                .sorted(Comparator.comparing(row -> row.nodeCount() > 1))
                .forEach(row -> running(row, maker, tenancy, layout.taken()).ifPresent(jobs::add));
        Optional<Allocation> unseen = tenancy.unseen();
        unseen.ifPresent(held -> jobs.add(HiddenLoad.holding(held, layout.taken())));

        List<QueueRow> waiting = others.stream()
                .filter(row -> row.state() == JobState.PENDING && !isOnNodes(row))
                .toList();
        Set<String> nodes = nodesFor(maker.waiting(job), layout.site());
        List<QueueRow> rivals = rivals(job, waiting, nodes, layout.site());
        boolean playable = rivals.stream().filter(Scene::isForNodes).count() * nodes.size() <= MOST_PLAYED;
        jobs.addAll(inOrder(
                job,
                playable
                        ? rivals
                        : rivals.stream().filter(row -> hasSameOwner(row, job)).toList(),
                maker));
        return new Scene(
                jobs,
                ahead(job, waiting),
                unseen.stream()
                        .flatMap(held -> held.nodes().stream())
                        .filter(nodes::contains)
                        .toList(),
                playable);
    }

    /** Those of its partitions, and all that a change might move it to: with GPUs if it needs any, and else without. */
    private static Set<String> nodesFor(Job job, Site site) {
        boolean needsGpus =
                job.demand().leastGpus() > 0 || job.demand().resources().shards() != null;
        return Stream.concat(
                        job.partitions().stream()
                                .flatMap(name -> site.partition(name).stream())
                                .flatMap(partition -> partition.nodes().stream()),
                        site.nodes().stream()
                                .filter(node -> node.devices().isEmpty() != needsGpus)
                                .map(Node::name))
                .collect(Collectors.toSet());
    }

    private static boolean isOnNodes(QueueRow row) {
        return (row.state().holdsResources() || ON_NODES.contains(row.row().text("State")))
                && row.value("NodeList").isPresent();
    }

    private static Optional<Job> running(QueueRow row, JobMaker maker, Tenancy tenancy, Instant now) {
        Job job = maker.waiting(row);
        return tenancy.seat(Holding.of(row, job))
                .map(held ->
                        JobMaker.started(job, held, row.row().time("StartTime").orElse(now)))
                .map(started -> row.state() == JobState.COMPLETING ? started.withState(JobState.COMPLETING) : started);
    }

    /** Those that can delay it. Its owner's count whatever they wait for, since it may depend on them. */
    private static List<QueueRow> rivals(QueueRow job, List<QueueRow> waiting, Set<String> nodes, Site site) {
        int tier = partitions(job)
                .flatMap(name -> site.partition(name).stream())
                .mapToInt(Partition::tier)
                .min()
                .orElse(0);
        Set<String> higher = site.partitions().stream()
                .filter(partition -> partition.tier() > tier)
                .map(Partition::name)
                .collect(Collectors.toSet());
        Set<String> competing = site.partitions().stream()
                .filter(partition -> partition.nodes().stream().anyMatch(nodes::contains))
                .map(Partition::name)
                .collect(Collectors.toSet());
        return waiting.stream()
                .filter(row -> hasSameOwner(row, job)
                        || (isForNodes(row)
                                && partitions(row).anyMatch(competing::contains)
                                && (goesFirst(row, job) || partitions(row).anyMatch(higher::contains))))
                .toList();
    }

    /**
     * berth cannot work out Slurm's priorities, so it is given their order. Its scheduler is set to go by ids less nice
     * values, and each job gets the nice value that puts it in its place before or after the one that is explained.
     */
    private static List<Job> inOrder(QueueRow job, List<QueueRow> rivals, JobMaker maker) {
        List<QueueRow> sorted = rivals.stream()
                .sorted(Comparator.comparingLong(QueueRow::priority).reversed().thenComparing(QueueRow::id))
                .toList();
        long before = sorted.stream().filter(row -> goesFirst(row, job)).count();
        var jobs = new ArrayList<Job>();
        for (QueueRow row : sorted) {
            long place = jobs.size() < before ? jobs.size() - before : jobs.size() - before + 1;
            int nice = Math.clamp(
                    place + job.family().number() - row.family().number(), Integer.MIN_VALUE, Integer.MAX_VALUE);
            Job rival = maker.waiting(row);
            boolean followed =
                    isForNodes(row) || !(ReasonTranslation.of(row, rival, maker.site()) instanceof Reason.Reported);
            jobs.add(rival.withQueueing(queueing ->
                    queueing.withNice(nice).withHold(followed ? queueing.hold() : Queueing.Hold.BY_ADMINISTRATOR)));
        }
        return jobs;
    }

    private static long ahead(QueueRow job, List<QueueRow> waiting) {
        Set<String> own = partitions(job).collect(Collectors.toSet());
        return waiting.stream()
                .filter(row -> isForNodes(row)
                        && goesFirst(row, job)
                        && partitions(row).anyMatch(own::contains))
                .mapToLong(QueueRow::size)
                .sum();
    }

    private static boolean hasSameOwner(QueueRow other, QueueRow job) {
        return other.row().text("UserName").equals(job.row().text("UserName"));
    }

    private static boolean goesFirst(QueueRow other, QueueRow job) {
        return other.priority() == job.priority()
                ? other.id().compareTo(job.id()) < 0
                : other.priority() > job.priority();
    }

    private static boolean isForNodes(QueueRow row) {
        return new Reason.Reported(row.reason()).isForNodes();
    }

    private static Stream<String> partitions(QueueRow row) {
        return Text.words(row.row().text("Partition"), ',').stream();
    }
}
