package berth.schedule;

import static berth.schedule.Story.node;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Account;
import berth.model.Cap;
import berth.model.Control;
import berth.model.Core;
import berth.model.Fabric;
import berth.model.Indices;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Limits;
import berth.model.Node;
import berth.model.Policy;
import berth.model.Problem;
import berth.model.Qos;
import berth.model.Reason;
import berth.model.Site;
import berth.model.TimeLimit;
import berth.model.Topology;
import berth.model.UserLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** After every step of these stories, {@link Audit} also checks that nothing is held twice, no limit is passed, and each reason is true. */
class SchedulerPropertiesTest {
    private static final Site LAB = Story.site(
            withEndsLinked(node("x", 8, 1, "a", "a", "b")), withEndsLinked(node("y", 4, 2, "a", "a")), node("z", 2, 1));

    private static final List<String> SHAPES = List.of(
            "-N#",
            "-N1-#",
            "-n#",
            "-c#",
            "--ntasks-per-node=#",
            "--gpus=#",
            "--gres=gpu:#",
            "--gres=gpu:b",
            "--gres=shard:#",
            "--gpus-per-task=#",
            "--cpus-per-gpu=#",
            "--ntasks-per-gpu=#",
            "--mem=#0G",
            "--mem=0",
            "--mem-per-cpu=#G",
            "--mem-per-gpu=#G",
            "--exclusive",
            "--gres-flags=enforce-binding",
            "-Ca",
            "-wy",
            "-xx");

    private static final List<String> POLICIES = List.of(
            "-t#0",
            "-t#0",
            "-t#",
            "-pfirst",
            "-pspare",
            "-pfirst,spare",
            "-qshort",
            "-Asmall",
            "--array=1-#",
            "--array=0-5%#",
            "--nice=#00",
            "--begin=now+#minutes",
            "-dafterany:@",
            "-dafter:@+#",
            "-dsingleton",
            "--reservation=course",
            "--no-requeue");

    @Property(seed = "1", shrinking = ShrinkingMode.OFF, tries = 150)
    void everyAcceptedJobRunsOnceSubmissionsStop(@ForAll long seed) {
        var random = new Random(seed);
        Story lab = Story.on(
                random.nextInt(5) == 0
                        ? Story.site(node("x", 6, 2, "a", "a", "b", "b")).withSimulated(false)
                        : LAB.withPolicy(limits()));
        lab.keep(upkeep -> upkeep.reserved(SchedulerTest.reservation("course", 30, 90, "x")));
        var accepted = new ArrayList<JobId>();
        for (int step = 0; step < 40; step++) {
            disturb(lab, accepted, random);
            String other = accepted.isEmpty() ? "0" : pick(accepted, random).toString();
            trySubmit(
                            lab,
                            pick(List.of("user", "other"), random),
                            (some(SHAPES, 8, random) + " " + some(POLICIES, 7, random)).replace("@", other))
                    .ifPresent(accepted::add);
        }
        lab.keep(upkeep -> upkeep.resumed(List.of("x")));
        for (int round = 0; round < 1000 && !lab.waiting().isEmpty(); round++) {
            if (lab.running().isEmpty()) {
                lab.waiting().stream()
                        .filter(job -> lab.reason(job) instanceof Reason.ReservationGone)
                        .toList()
                        .forEach(job -> lab.control(JobRef.of(job), new Control.Cancel()));
                lab.advance(10);
            } else {
                lab.finish(lab.running().getFirst());
            }
        }
        assertThat(lab.waiting()).isEmpty();
    }

    @Property(seed = "1", shrinking = ShrinkingMode.OFF, tries = 150)
    void backfillNeverDelaysTheFirstInLine(@ForAll long seed) {
        Story alone = busyLab(seed);
        Story crowded = busyLab(seed);
        JobId first = alone.waiting().getFirst();
        var random = new Random(~seed);
        for (int minute = 0; crowded.waiting().contains(first); minute++) {
            trySubmit(crowded, "user", some(SHAPES, 8, random) + " -t" + (1 + random.nextInt(40)));
            crowded.advance(minute % 3);
        }
        assertThat(crowded.startedAt(first)).isEqualTo(alone.forecast().get(first));
    }

    @Property(seed = "1", shrinking = ShrinkingMode.OFF, tries = 50)
    void ifJobsRunToTheirLimitsTheForecastComesTrue(@ForAll long seed) {
        var random = new Random(seed);
        Story lab = Story.on(LAB);
        for (int i = 0; i < 25; i++) {
            trySubmit(
                    lab,
                    "user",
                    some(SHAPES, 8, random) + pick(List.of(" -pall", " -pfirst"), random) + " -t"
                            + (1 + random.nextInt(60)));
        }
        Map<JobId, Long> forecast = lab.forecast();
        assertThat(forecast.keySet()).containsExactlyElementsOf(lab.waiting());
        lab.advance(25 * 60);
        forecast.forEach((job, minute) -> assertThat(lab.startedAt(job)).isEqualTo(minute));
    }

    /** Takes jobs until one has to wait. */
    private static Story busyLab(long seed) {
        var random = new Random(seed);
        Story lab = Story.on(LAB);
        while (lab.waiting().isEmpty()) {
            trySubmit(lab, "user", some(SHAPES, 8, random) + " -t" + (1 + random.nextInt(60)));
        }
        return lab;
    }

    /** In two NUMA domains, with its first GPU in one, the others in the other, and a link from the first to the last. */
    private static Node withEndsLinked(Node node) {
        int half = node.cores().size() / 2;
        int last = node.devices().size() - 1;
        return node.withTopology(new Topology(
                IntStream.of(0, 1)
                        .mapToObj(id -> new Topology.Domain(
                                id, Core.cpusOf(node.cores().subList(id * half, (id + 1) * half)), true, List.of()))
                        .toList(),
                List.of(),
                IntStream.rangeClosed(0, last)
                        .mapToObj(gpu -> new Topology.Slot(
                                Math.min(gpu, 1),
                                List.of(),
                                gpu % last == 0 ? List.of(new Topology.Link(last - gpu, Fabric.NVLINK, 2)) : List.of()))
                        .toList()));
    }

    private static Policy limits() {
        Qos brief = Qos.NORMAL
                .with()
                .name("short")
                .priority(10)
                .maxTime(new TimeLimit(20))
                .perJob(Cap.NONE.withNodes(2L))
                .perUser(Cap.NONE.withGpus(2L).withJobs(2L))
                .inAll(Cap.NONE.withCpus(8L))
                .build();
        return Policy.DEFAULT
                .withQos(List.of(Qos.NORMAL, brief))
                .withUsers(new UserLimits(
                        Limits.NONE.withInAll(Cap.NONE.withGpus(6L).withJobs(5L)), Map.of()))
                .withAccounts(List.of(
                        Account.open("large").withShares(3),
                        Account.open("small")
                                .withLimits(Limits.NONE.withInAll(
                                        Cap.NONE.withGpus(3L).withMebibytes(40_000L)))));
    }

    private static void disturb(Story lab, List<JobId> accepted, Random random) {
        switch (accepted.isEmpty() ? -1 : random.nextInt(12)) {
            case 0, 1, 2 -> lab.running().stream().findFirst().ifPresent(lab::finish);
            case 3, 4 -> lab.advance(random.nextInt(15));
            case 5 -> lab.control(JobRef.of(pick(accepted, random)), new Control.Requeue(false));
            case 6 ->
                lab.control(
                        new JobRef(pick(accepted, random), random.nextBoolean() ? null : Indices.of(3)),
                        new Control.Cancel());
            case 7 ->
                lab.keep(upkeep -> upkeep.drains().isEmpty()
                        ? upkeep.drained(List.of(SchedulerTest.drain("x", random.nextBoolean())))
                        : upkeep.resumed(List.of("x")));
            default -> {}
        }
    }

    private static Optional<JobId> trySubmit(Story lab, String user, String options) {
        try {
            return Optional.of(lab.submitAs(user, options));
        } catch (Problem refused) {
            assertThat(refused.getMessage()).isNotBlank();
            return Optional.empty();
        }
    }

    private static String some(List<String> options, int oneIn, Random random) {
        return options.stream()
                .filter(_ -> random.nextInt(oneIn) == 0)
                .map(option -> option.replace("#", Integer.toString(1 + random.nextInt(3))))
                .collect(joining(" "));
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
