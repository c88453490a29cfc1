package berth.schedule;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Allocation;
import berth.model.Core;
import berth.model.Device;
import berth.model.Holdup;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Origin;
import berth.model.Partition;
import berth.model.Reason;
import berth.model.Request;
import berth.model.Resources;
import berth.model.Share;
import berth.model.Site;
import berth.model.Text;
import berth.model.TimeLimit;
import berth.model.User;
import berth.slurm.Arguments;
import berth.slurm.JobOptions;
import berth.slurm.ResourceOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The real scheduler on a made-up site. After each step it schedules, and checks that nothing is held twice. */
final class Story {
    private final Map<JobId, Job> jobs = new TreeMap<>();
    private Site site;
    private List<Holdup> holdups = List.of();
    private JobId lastId = new JobId(0);
    private List<String> notes = List.of();

    private Story(Site site) {
        this.site = site;
    }

    /** A node with 8G of memory for each core. */
    static Node node(String name, int cores, int threads, String... gpuTypes) {
        return new Node(
                name,
                IntStream.range(0, cores)
                        .mapToObj(core -> new Core(IntStream.range(0, threads)
                                .mapToObj(thread -> core + thread * cores)
                                .toList()))
                        .toList(),
                new Memory(8192).times(cores),
                IntStream.range(0, gpuTypes.length)
                        .mapToObj(i -> new Device(name + "-" + i, i, gpuTypes[i]))
                        .toList());
    }

    /** Has the partitions "all", the default, and "first", which has the first node and a limit of an hour. */
    static Story rehearsing(Node... nodes) {
        return new Story(site(true, List.of(nodes)));
    }

    static Story onDiscovered(Node node) {
        return new Story(site(false, List.of(node)));
    }

    JobId submit(String options) {
        Arguments arguments = JobOptions.SBATCH.parse(Text.split(options, ' '));
        Request request = JobOptions.request(
                arguments, "job", ResourceOptions.read(arguments, _ -> {}), "/", null, JobOptions.streams(arguments));
        Admission admission = Admission.of(request, site);
        notes = admission.notes();
        lastId = lastId.next();
        var origin = new Origin("key" + lastId, new User("user", 1, "group", 1), "host", "/", 0);
        jobs.put(lastId, Job.submitted(lastId, origin, request, admission.demand(), Instant.EPOCH));
        schedule();
        return lastId;
    }

    void finish(JobId job) {
        jobs.remove(job);
        schedule();
    }

    void replaceNodes(Node... nodes) {
        site = site(site.simulated(), List.of(nodes));
        schedule();
    }

    List<String> lastNotes() {
        return notes;
    }

    List<JobId> running() {
        return inState(JobState.RUNNING).stream().map(Job::id).toList();
    }

    List<JobId> waiting() {
        return inState(JobState.PENDING).stream().map(Job::id).toList();
    }

    Reason reason(JobId job) {
        return Holdup.reasonFor(jobs.get(job), holdups).orElseThrow();
    }

    Allocation allocation(JobId job) {
        return jobs.get(job).allocation().orElseThrow();
    }

    private static Site site(boolean simulated, List<Node> nodes) {
        var hour = new TimeLimit(60);
        List<Partition> partitions = List.of(
                new Partition(
                        "all", nodes.stream().map(Node::name).toList(), true, TimeLimit.UNLIMITED, TimeLimit.UNLIMITED),
                new Partition("first", List.of(nodes.getFirst().name()), false, hour, hour));
        return new Site("story", simulated, nodes, partitions, new Memory(1024), Duration.ZERO, List.of());
    }

    private List<Job> inState(JobState state) {
        return jobs.values().stream().filter(job -> job.state() == state).toList();
    }

    private void schedule() {
        Plan plan = Scheduler.plan(site, inState(JobState.RUNNING), inState(JobState.PENDING));
        holdups = plan.holdups();
        for (Plan.Start start : plan.starts()) {
            Job job = jobs.get(start.job());
            checkItGetsWhatItAskedFor(job.demand().resources(), start.allocation());
            jobs.put(job.id(), job.started(new Job.Run(start.allocation(), Instant.EPOCH, "boot")));
        }
        for (Node node : site.nodes()) {
            List<Share> shares = running().stream()
                    .flatMap(job -> allocation(job).shares().stream())
                    .filter(share -> share.node().equals(node.name()))
                    .toList();
            assertThat(shares.stream()
                            .flatMap(share -> share.devices().stream())
                            .map(Device::id))
                    .doesNotHaveDuplicates();
            assertThat(shares.stream().flatMap(share -> share.cpus().stream())).doesNotHaveDuplicates();
            assertThat(shares.stream()
                            .mapToLong(share -> share.memory().mebibytes())
                            .sum())
                    .isLessThanOrEqualTo(node.memory().mebibytes());
        }
        waiting()
                .forEach(job -> assertThat(Holdup.reasonFor(jobs.get(job), holdups))
                        .as("the reason of job %s", job)
                        .isPresent());
    }

    private static void checkItGetsWhatItAskedFor(Resources asked, Allocation got) {
        int nodes = got.shares().size();
        assertThat(got.nodes()).doesNotHaveDuplicates();
        if (asked.nodes() != null) {
            assertThat(nodes).isBetween(asked.nodes().least(), asked.nodes().most());
        }
        assertThat((long) got.taskCount()).isEqualTo(asked.tasksOn(nodes));
        assertThat((long) got.deviceCount()).isEqualTo(asked.gpusOn(nodes));
        for (Share share : got.shares()) {
            assertThat(share.tasks()).isBetween(1, requireNonNullElse(asked.tasksPerNode(), Integer.MAX_VALUE));
            assertThat(share.cpus()).hasSizeGreaterThanOrEqualTo(share.tasks() * asked.cpusForEachTask());
            assertThat(share.devices())
                    .hasSizeGreaterThanOrEqualTo(asked.gpusOnEachNode())
                    .allMatch(gpu -> gpu.isOfType(asked.gpuType()));
        }
    }
}
