package berth.schedule.step;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Allocation;
import berth.model.CpuOrder;
import berth.model.Demand;
import berth.model.Device;
import berth.model.Gpus;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Memory;
import berth.model.Origin;
import berth.model.Outcome;
import berth.model.Placement;
import berth.model.Request;
import berth.model.Resources;
import berth.model.ResourcesBuilder;
import berth.model.Share;
import berth.model.Site;
import berth.model.Step;
import berth.model.StepRefusal;
import berth.model.StepRequest;
import berth.model.TimeLimit;
import berth.model.User;
import berth.site.SiteFile;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class StepPlacerTest {
    private static final Instant NOW = Instant.EPOCH;

    private static final Site SITE = SiteFile.read(
            Path.of("src/test/resources/berth/schedule/threads.toml").toAbsolutePath());

    /** Random steps start and end in a random job. */
    @Property(seed = "1", tries = 300)
    void stepsGetWhatTheyAskForWithinTheirJobAndNothingTwice(@ForAll long seed) {
        var random = new Random(seed);
        Job job = job(random);
        for (int i = 0; i < 20; i++) {
            StepRequest wanted = request(random, "step" + i);
            Optional<Step> placed;
            try {
                placed = StepPlacer.place(SITE, wanted, job, NOW);
            } catch (StepRefusal neverFits) {
                continue;
            }
            List<Step> running = job.steps().stream()
                    .filter(step -> step.running() && step.isNumbered())
                    .toList();
            if (placed.isPresent()) {
                assertAsAsked(placed.get(), wanted);
                job = job.stepStarted(placed.get());
                assertNothingTwice(job);
            } else {
                assertThat(running).as("the steps that it waits for").isNotEmpty();
                job = job.stepEnded(running.getFirst().number(), Outcome.unrecorded(Outcome.Cause.EXITED, NOW, ""));
            }
        }
    }

    private static void assertAsAsked(Step step, StepRequest wanted) {
        Resources asked = wanted.resources();
        assertThat(step.tasks()).hasSize(requireNonNull(asked.tasks()));
        assertThat(step.tasks()).allMatch(task -> task.local() < task.share().tasks());
        assertThat(step.allocation().shares()).allSatisfy(share -> {
            assertThat(share.cpus()).hasSizeGreaterThanOrEqualTo(share.tasks() * asked.cpusForEachTask());
            assertThat(share.devices())
                    .hasSizeGreaterThanOrEqualTo(
                            Math.max(asked.gpusOnEachNode(), share.tasks() * asked.gpusForEachTask()));
        });
        if (asked.gpusInAll() != null) {
            assertThat(step.allocation().deviceCount())
                    .isEqualTo(asked.gpusInAll().count());
        }
    }

    private static void assertNothingTwice(Job job) {
        List<String> held = job.steps().stream()
                .filter(step -> step.running() && !step.overlaps())
                .flatMap(step -> parts(step.allocation()))
                .toList();
        assertThat(held)
                .doesNotHaveDuplicates()
                .isSubsetOf(parts(job.allocation().orElseThrow()).toList());
    }

    private static Stream<String> parts(Allocation allocation) {
        return allocation.shares().stream()
                .flatMap(share -> Stream.concat(share.cpus().stream(), share.devices().stream())
                        .map(part -> share.node() + " " + part));
    }

    private static Job job(Random random) {
        List<Share> shares = IntStream.rangeClosed(0, random.nextInt(4))
                .mapToObj(node -> new Share(
                        "n" + node,
                        1,
                        IntStream.rangeClosed(0, random.nextInt(12)).boxed().toList(),
                        new Memory(1024),
                        IntStream.range(0, random.nextInt(5))
                                .mapToObj(gpu -> Device.of(node + "-" + gpu, gpu, null, Device.Maker.NVIDIA))
                                .toList(),
                        0))
                .toList();
        var demand = new Demand("main", null, "normal", TimeLimit.UNLIMITED, Resources.UNSAID, Placement.ANYWHERE);
        var origin = new Origin("key", new User("ada", 1000, "ada", 1000), "host", "/", 0);
        Job waiting =
                Job.submitted(new JobId(1), origin, Request.of(Request.Kind.SBATCH, "job", "/"), List.of(demand), NOW);
        var run = new Job.Run(demand, new Allocation(shares), NOW, "boot");
        return waiting.started(run, StepPlacer.main(SITE, waiting, run));
    }

    private static StepRequest request(Random random, String key) {
        ResourcesBuilder asked = Resources.UNSAID
                .with()
                .tasks(1 + random.nextInt(6))
                .cpusPerTask(random.nextBoolean() ? null : 1 + random.nextInt(3))
                .nodes(random.nextBoolean() ? null : new Resources.NodeCount(1, 1 + random.nextInt(3)));
        var gpus = new Gpus(1 + random.nextInt(2), null);
        switch (random.nextInt(5)) {
            case 0 -> asked.gpusPerNode(gpus);
            case 1 -> asked.gpusPerTask(gpus);
            case 2 -> asked.gpusInAll(gpus);
            case 3 -> asked.gpusPerNode(new Gpus(0, null));
            default -> {}
        }
        StepRequest.Order order = random.nextBoolean() ? StepRequest.Order.BLOCK : StepRequest.Order.CYCLIC;
        return StepRequest.of(key, key)
                .with()
                .resources(asked.build())
                .claim(random.nextInt(4) == 0 ? StepRequest.Claim.WHOLE : StepRequest.Claim.EXACT)
                .dealing(new StepRequest.Dealing(order, 1 + random.nextInt(2), random.nextInt(4) == 0, order(random)))
                .overlaps(random.nextInt(5) == 0)
                .build();
    }

    private static CpuOrder order(Random random) {
        CpuOrder.Turn[] turns = CpuOrder.Turn.values();
        return random.nextBoolean() ? null : new CpuOrder(turns[random.nextInt(3)], turns[random.nextInt(3)]);
    }
}
