package berth.schedule;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Allocation;
import berth.model.Cap;
import berth.model.Device;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Policy;
import berth.model.Qos;
import berth.model.Queueing;
import berth.model.Reason;
import berth.model.Request;
import berth.model.Reservation;
import berth.model.Resources;
import berth.model.Share;
import berth.schedule.place.Placer;
import berth.schedule.place.Vacancy;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;

/** What must hold of any queue, worked out apart from the scheduler's own books. */
record Audit(Controller controller, Instant now) {
    void check() {
        controller.site().nodes().forEach(this::nothingIsHeldTwice);
        controller.holding().forEach(this::noLimitIsPassed);
        controller.jobs().filter(job -> job.state() == JobState.PENDING).forEach(this::itsReasonIsTrue);
    }

    void checkStart(Job job) {
        Queueing queueing = job.request().queueing();
        assertThat(queueing.hold()).isEqualTo(Queueing.Hold.NONE);
        assertThat(queueing.dependencies()).isNull();
        assertThat(requireNonNullElse(queueing.begin(), now)).isBeforeOrEqualTo(now);
        List<String> nodes = job.allocation().orElseThrow().nodes();
        Partition partition =
                controller.site().partition(job.demand().partition()).orElseThrow();
        assertThat(nodes)
                .doesNotHaveDuplicates()
                .isSubsetOf(partition.nodes())
                .noneMatch(node -> controller.upkeep().drain(node).isPresent());
        assertThat(nodes.containsAll(job.request().placement().required())).isTrue();
        assertThat(job.demand().timeLimit().exceeds(partition.maxTime())).isFalse();
        for (Reservation reservation : controller.upkeep().reservations()) {
            if (reservation.name().equals(job.request().placement().reservation())) {
                assertThat(nodes).isSubsetOf(reservation.nodes());
            } else if (reservation.overlaps(now, job.demand().timeLimit().after(now))) {
                assertThat(nodes).doesNotContainAnyElementsOf(reservation.nodes());
            }
        }
        itGetsWhatItAskedFor(job.request(), job.allocation().orElseThrow());
    }

    private void itGetsWhatItAskedFor(Request request, Allocation got) {
        Resources asked = request.resources().resolved();
        int nodes = got.shares().size();
        if (asked.nodes() != null) {
            assertThat(nodes).isBetween(asked.nodes().least(), asked.nodes().most());
        }
        assertThat((long) got.taskCount()).isEqualTo(asked.tasksOn(nodes));
        if (!asked.exclusive()) {
            assertThat((long) got.deviceCount()).isEqualTo(asked.gpusOn(nodes));
        }
        for (Share share : got.shares()) {
            assertThat(request.placement().allows(node(share.node()))).isTrue();
            assertThat(controller.upkeep().outages())
                    .noneMatch(outage -> share.devices().stream()
                            .anyMatch(device -> device.id().equals(outage.device())));
            assertThat(share.tasks()).isBetween(1, requireNonNullElse(asked.tasksPerNode(), Integer.MAX_VALUE));
            assertThat(share.cpus()).hasSizeGreaterThanOrEqualTo(share.tasks() * asked.cpusForEachTask());
            assertThat(share.devices())
                    .filteredOn(gpu -> gpu.isOfType(asked.gpuType()))
                    .hasSizeGreaterThanOrEqualTo(
                            Math.max(asked.gpusOnEachNode(), share.tasks() * asked.gpusForEachTask()));
            if (asked.exclusive()) {
                assertThat(share.cpus()).hasSize(node(share.node()).cpuCount());
            } else {
                assertThat(share.cpus())
                        .hasSizeGreaterThanOrEqualTo(
                                share.wholeDevices().size() * requireNonNullElse(asked.cpusPerGpu(), 0));
            }
        }
    }

    private void nothingIsHeldTwice(Node node) {
        List<Share> shares = sharesOn(node);
        assertThat(shares.stream().flatMap(share -> share.cpus().stream())).doesNotHaveDuplicates();
        assertThat(shares.stream()
                        .mapToLong(share -> share.memory().mebibytes())
                        .sum())
                .isLessThanOrEqualTo(node.memory().mebibytes());
        for (Device device : node.devices()) {
            assertThat(shares.stream()
                            .filter(share -> share.devices().stream()
                                    .anyMatch(held -> held.id().equals(device.id())))
                            .mapToInt(share -> share.shards() == 0 ? node.shardsPerGpu() : share.shards())
                            .sum())
                    .isLessThanOrEqualTo(node.shardsPerGpu());
        }
    }

    private void noLimitIsPassed(Job job) {
        Policy policy = controller.site().policy();
        Qos qos = policy.qos(job.demand().qos()).orElseThrow();
        Predicate<Job> sameQos = other -> other.demand().qos().equals(qos.name());
        within(qos.perJob(), job::equals);
        within(qos.inAll(), sameQos);
        within(
                qos.perUser(),
                sameQos.and(other -> other.origin().user().equals(job.origin().user())));
        Predicate<Job> counted = other -> !controller
                .site()
                .partition(other.demand().partition())
                .orElseThrow()
                .beyondLimits();
        within(
                policy.users().of(job.origin().user().name()).inAll(),
                counted.and(other -> other.origin().user().equals(job.origin().user())));
        policy.account(job.demand().account())
                .ifPresent(account -> within(
                        account.limits().inAll(),
                        counted.and(
                                other -> account.name().equals(other.demand().account()))));
        assertThat(job.demand().timeLimit().exceeds(qos.maxTime())).isFalse();
        if (job.array() != null && job.array().throttle() > 0) {
            within(
                    Cap.NONE.withJobs((long) job.array().throttle()),
                    other -> other.family().equals(job.family()));
        }
    }

    private void within(Cap cap, Predicate<Job> counted) {
        for (Cap.Measure measure : Cap.Measure.values()) {
            if (cap.most(measure) != null) {
                assertThat(controller.holding().stream()
                                .filter(counted)
                                .mapToLong(job -> measure.of(job.allocation().orElseThrow()))
                                .sum())
                        .as("%s under %s", measure, cap)
                        .isLessThanOrEqualTo(cap.most(measure));
            }
        }
    }

    private void itsReasonIsTrue(Job job) {
        Reason reason = controller
                .reason(job, now)
                .orElseThrow(() -> new AssertionError("job " + job.id() + " waits without a reason"));
        if (reason instanceof Reason.Behind(JobId first)) {
            assertThat(controller.job(first))
                    .as("the job ahead of %s", job.id())
                    .get()
                    .extracting(Job::state)
                    .isEqualTo(JobState.PENDING);
            assertThat(first).isNotEqualTo(job.id());
        } else if (reason instanceof Reason.Shortage) {
            List<Node> partition = controller
                    .site()
                    .nodesOf(controller
                            .site()
                            .partition(job.demand().partition())
                            .orElseThrow());
            Candidates candidates = Candidates.of(job, job.demand(), partition, controller.upkeep(), now);
            assertThat(Placer.place(
                            job.demand(),
                            candidates.nodes().stream()
                                    .map(node -> Vacancy.idle(node).minus(sharesOn(node)))
                                    .toList()))
                    .as("room for job %s, which is said to lack it", job.id())
                    .isEmpty();
        }
    }

    private List<Share> sharesOn(Node node) {
        return controller.holding().stream()
                .flatMap(job -> job.allocation().orElseThrow().shares().stream())
                .filter(share -> share.node().equals(node.name()))
                .toList();
    }

    private Node node(String name) {
        return controller.site().nodes().stream()
                .filter(node -> node.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
