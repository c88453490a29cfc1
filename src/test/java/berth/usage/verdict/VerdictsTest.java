package berth.usage.verdict;

import static berth.usage.verdict.MadeUp.Curve.UNKNOWN;
import static berth.usage.verdict.MadeUp.Curve.flat;
import static berth.usage.verdict.MadeUp.job;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Device;
import berth.model.JobState;
import berth.model.TimeLimit;
import berth.usage.Gauges;
import berth.usage.GpuUse;
import berth.usage.JobUse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VerdictsTest {
    @Test
    void theManualHasARowForEachCodeAndNoOther() throws IOException {
        String manual = Files.readString(Path.of("docs/reference/reports.md"));
        String verdicts = manual.substring(manual.indexOf("## Verdicts"), manual.indexOf("## Arrays"));
        assertThat(Pattern.compile("(?m)^\\| `([a-z-]+)` \\|")
                        .matcher(verdicts)
                        .results()
                        .map(row -> row.group(1)))
                .containsExactlyInAnyOrderElementsOf(Verdicts.codes());
    }

    @Test
    void aWellUsedJobIsToldSoAndNothingElse() {
        assertThat(said(job("--gpus=2 -c8 --mem=16G --time=30")
                        .gpu(95, 30)
                        .gpu(91, 30)
                        .cores(5)
                        .memory(10)))
                .containsExactly("well-used: well used: the 2 GPUs averaged 93% utilisation");
        assertThat(codes(job("-c8").cores(7.5))).containsExactly("well-used");
        assertThat(codes(job("").cores(0))).isEmpty();
    }

    @Test
    void unusedGpusAreCountedAndNamed() {
        assertThat(said(job("--gres=gpu:4 --mem=1G").gpu(95, 30).unusedGpus(3)))
                .containsExactly(
                        "some-gpus-unused: 3 of 4 GPUs were never used (GPUs 1, 2, 3); ask for --gres=gpu:1 instead of --gres=gpu:4");
        assertThat(said(job("--gpus=1 -c4 --mem=1G").unusedGpus(1).cores(4)))
                .containsExactly(
                        "gpus-unused: the GPU was never used, while the 4 CPUs were saturated (100% busy); remove --gpus=1");
    }

    @Test
    void oneBurstOrAHeldModelMakesAGpuNeeded() {
        assertThat(codes(job("--gpus=2").gpu(95, 30).gpu(second -> second == 300 ? 80 : 0, 0)))
                .containsExactly("uneven-gpus");
        Verdict held = Verdicts.on(job("--gpus=2").gpu(95, 30).gpu(0, 30).use()).getFirst();
        assertThat(held.help()).startsWith("GPU 1 held memory and computed nothing");
        assertThat(held.changes()).isEmpty();
        assertThat(codes(job("--gpus=2").gpu(95, 30).gpu(0, 0.5))).containsExactly("some-gpus-unused");
    }

    @Test
    void aGpuThatCannotBeJudgedCountsAsNeeded() {
        assertThat(said(job("--gpus=3")
                        .gpu(95, 30)
                        .gpu(UNKNOWN, UNKNOWN, UNKNOWN)
                        .unusedGpus(1)))
                .containsExactly(
                        "some-gpus-unused: 1 of 3 GPUs was never used (GPU 2); ask for --gpus=2 instead of --gpus=3",
                        "not-measured: GPU 1 cannot be judged: there are no readings");
    }

    @Test
    void memoryIsAdvisedWithHeadroom() {
        assertThat(said(job("--mem=50G").memory(second -> second == 9 ? 6 : 2)))
                .containsExactly(
                        "memory-over-asked: the job used 6.0 GB of its 50.0 GB of memory; ask for --mem=8G instead of --mem=50G");
        assertThat(said(job("--mem=4G").memory(6)))
                .containsExactly(
                        "memory-exceeded: the job used 6.0 GB of memory, and was granted 4.0 GB; ask for --mem=8G instead of --mem=4G");
        assertThat(codes(job("--mem=15G").memory(6))).containsExactly("well-used");
        assertThat(codes(job("--mem=2G").memory(0.01))).containsExactly("well-used");
        assertThat(codes(job("-c30").cores(29).memory(1)))
                .as("it named no memory")
                .containsExactly("well-used");
    }

    @Test
    void saturatedCpusAreBlamedOnlyWhileTheGpuWaits() {
        MadeUp.Curve waiting = second -> second % 10 < 7 ? 0 : 90;
        assertThat(said(job("--gpus=1 -c4").gpu(waiting, 30).cores(second -> waiting.at(second) == 0 ? 4 : 1)))
                .containsExactly(
                        "cpu-bound: the 4 CPUs were saturated (100% busy) while the GPU idled, for 70% of the run; ask for --cpus-per-task=8 instead of --cpus-per-task=4");
        assertThat(said(job("--gpus=1 -c24").gpu(20, 30).cores(23)).getFirst())
                .endsWith("ask for --cpus-per-task=32 instead of --cpus-per-task=24");
        assertThat(said(job("--gpus=1 -c32").gpu(20, 30).cores(32)).getFirst())
                .startsWith("cpu-bound")
                .doesNotContain("ask for");
        assertThat(codes(job("--gpus=1").gpu(95, 30).cores(1))).containsExactly("well-used");
    }

    @Test
    void startingUpIsNotIdling() {
        assertThat(codes(job("--gpus=1")
                        .lasting(100)
                        .gpu(second -> second < 55 ? 0 : 95, 30)
                        .cores(1)))
                .containsExactly("well-used");
        assertThat(said(job("--gpus=1").gpu(second -> second < 420 ? 0 : 95, 30)))
                .containsExactly("gpus-mostly-idle: the GPU did nothing for 70% of the run");
    }

    @Test
    void aSmallJobIsOfferedShardsOnlyWhereThereAreSome() {
        assertThat(said(job("--gres=gpu:a100:1").gpu(15, 4).shardsPerGpu(8)).getFirst())
                .startsWith("could-share-gpu")
                .endsWith("ask for --gres=shard:a100:2 instead of --gres=gpu:a100:1");
        assertThat(codes(job("--gpus=1").gpu(15, 4))).containsExactly("gpus-mostly-idle");
        assertThat(codes(job("--gpus=1").gpu(15, 30).shardsPerGpu(8))).containsExactly("gpus-mostly-idle");
        assertThat(codes(job("--gpus=1").gpu(15, 4).shardsPerGpu(8).by(Device.Maker.GAUDI)))
                .containsExactly("gpus-mostly-idle");
        assertThat(codes(job("--gpus=1").gpu(90, 4).shardsPerGpu(8))).containsExactly("well-used");
        assertThat(codes(job("--gres=shard:1").gpu(15, 4).shardsPerGpu(8))).isEmpty();
    }

    @Test
    void idleCpusAreNotTakenFromAStarvedGpu() {
        assertThat(said(job("--gpus=1 -c16").gpu(95, 30).cores(1)).getFirst())
                .endsWith("ask for --cpus-per-task=2 instead of --cpus-per-task=16");
        List<Verdict> starved =
                Verdicts.on(job("--gpus=1 -c16").gpu(10, 30).cores(1).use());
        assertThat(starved)
                .singleElement()
                .satisfies(verdict -> assertThat(verdict.help()).contains("one thread may set the pace"));
        assertThat(Verdicts.on(job("-n8").cores(1).use()).getFirst().help())
                .contains("only if srun or mpirun starts them");
    }

    @Test
    void timeLimits() {
        assertThat(said(job("--time=100")))
                .containsExactly(
                        "time-limit-too-long: the time limit of 01:40:00 is 10 times the 00:10:00 that the job took; ask for --time=00:20:00 instead of --time=01:40:00");
        assertThat(codes(job("--time=99"))).containsExactly("well-used");
        assertThat(Verdicts.on(job("--time=100").use().withRestarts(1)))
                .extracting(Verdict::code)
                .containsExactly("well-used");
        JobUse late = job("--time=10").state(JobState.TIMEOUT).use();
        assertThat(said(late))
                .singleElement()
                .asString()
                .endsWith("ask for --time=00:20:00 instead of --time=00:10:00");
        assertThat(said(late.withLongestLimit(new TimeLimit(15))).getFirst()).contains("--time=00:15:00");
        assertThat(said(late.withLongestLimit(new TimeLimit(10))).getFirst()).doesNotContain("ask for");
    }

    @Test
    void aJobThatRanOutOfMemoryIsOfferedTwiceAsMuchWhateverItsSamplesShow() {
        assertThat(said(job("--mem=16G").state(JobState.OUT_OF_MEMORY).use()))
                .singleElement()
                .asString()
                .endsWith("ask for --mem=32G instead of --mem=16G");
    }

    @Test
    void fullGpuMemoryIsAWarningOnlyAfterAFailure() {
        assertThat(codes(job("--gpus=1").gpu(95, 39))).containsExactly("well-used", "gpu-memory-full");
        Verdict failed = Verdicts.on(
                        job("--gpus=1").gpu(95, 39).state(JobState.FAILED).use())
                .getFirst();
        assertThat(failed.level()).isEqualTo(Verdict.Level.WARNING);
        assertThat(failed.help()).contains("vram48g");
    }

    @Test
    void aTileThatNeverWorkedIsFound() {
        JobUse two = job("--gpus=2").gpu(95, 30).unusedGpus(1).use();
        JobUse one = job("--gpus=1").by(Device.Maker.INTEL).gpu(48, 30).use();
        List<Gauges> tiles = two.gpus().stream().map(GpuUse::gauges).toList();
        assertThat(said(one.withGpus(List.of(one.gpus().getFirst().withTiles(tiles)))))
                .containsExactly("tiles-unused: 1 of 2 tiles on the GPUs in use did no work");
        assertThat(said(one.withGpus(
                        List.of(one.gpus().getFirst().withTiles(List.of(tiles.getFirst(), Gauges.UNKNOWN))))))
                .isEmpty();
    }

    @Test
    void withoutUtilisationItJudgesByPowerAndMemoryAndSaysSo() {
        assertThat(said(job("--gpus=2")
                        .by(Device.Maker.INTEL)
                        .gpu(UNKNOWN, flat(20), flat(300))
                        .gpu(UNKNOWN, flat(0.03), flat(50))))
                .containsExactly(
                        "some-gpus-unused: 1 of 2 GPUs was never used (GPU 1); ask for --gpus=1 instead of --gpus=2",
                        "no-utilisation: utilisation is unknown (Intel's needs root), so GPUs 0, 1 are judged by power and memory");
        assertThat(said(job("--gpus=1").onMig().gpu(UNKNOWN, flat(0.01), UNKNOWN))
                        .getLast())
                .contains("MIG", "by memory alone");
        assertThat(codes(job("--gpus=1").onMig().gpu(UNKNOWN, flat(3), UNKNOWN)))
                .containsExactly("not-measured");
        assertThat(codes(job("--gpus=1").gpu(UNKNOWN, flat(20), flat(110))))
                .as("neither rest nor work")
                .containsExactly("not-measured");
    }

    @Test
    void nothingRestsOnTooFewSamples() {
        String greedy = "--gpus=1 -c16 --mem=50G --time=99";
        assertThat(codes(job(greedy).unusedGpus(1).lasting(19))).containsExactly("too-short");
        MadeUp.Curve half = second -> second < 300 ? 0 : Double.NaN;
        assertThat(codes(job(greedy).gpu(half, half, half).cores(half).memory(half)))
                .containsExactly("not-measured");
        assertThat(codes(job("--gpus=4 -c16").simulated().unusedGpus(4))).containsExactly("simulated");
    }

    @ParameterizedTest
    @ValueSource(strings = {"FAILED", "CANCELLED", "PREEMPTED", "NODE_FAIL", "RUNNING"})
    void aJobThatHasNotShownItsWorkIsNotToldToShrink(JobState state) {
        String greedy = "--gpus=1 -c16 --mem=50G --time=600";
        for (MadeUp job :
                List.of(job(greedy).unusedGpus(1), job(greedy).gpu(30, 2).shardsPerGpu(8))) {
            assertThat(Verdicts.on(job.lasting(90).state(state).use()))
                    .allMatch(verdict -> verdict.level() == Verdict.Level.NOTE
                            && verdict.changes().isEmpty());
        }
    }

    @Test
    void aFailedStepOrAnIdleCancellationIsNoCompletion() {
        assertThat(said(job("--mem=50G --time=600").use().withStepFailed(true)))
                .noneMatch(line -> line.contains("ask for"));
        assertThat(said(job("--gpus=1")
                        .unusedGpus(1)
                        .state(JobState.CANCELLED)
                        .lasting(120)
                        .use()
                        .withCancelledAfterIdle(Duration.ofMinutes(2))))
                .containsExactly(
                        "cancelled-idle: the site cancelled the job after its GPUs had been idle for 00:02:00");
    }

    private static List<String> codes(MadeUp job) {
        return Verdicts.on(job.use()).stream().map(Verdict::code).toList();
    }

    private static List<String> said(MadeUp job) {
        return said(job.use());
    }

    private static List<String> said(JobUse job) {
        return Verdicts.on(job).stream()
                .map(verdict -> verdict.code() + ": " + verdict.message()
                        + verdict.changes().stream()
                                .map(change -> "; " + change)
                                .collect(joining()))
                .toList();
    }

    @Test
    void aJobThatComputesOnAnotherGpuIsNotToldToGiveUpItsOwn() {
        assertThat(Verdicts.on(job("--gpus=1").unusedGpus(1).use().withGpusNotGiven(List.of(3))))
                .singleElement()
                .satisfies(verdict -> {
                    assertThat(verdict.message())
                            .isEqualTo("the job computed on GPU 3, which it was not given; it held GPU 0");
                    assertThat(verdict.changes()).isEmpty();
                });
        assertThat(Verdicts.on(job("--gpus=2").gpu(90, 8).unusedGpus(1).use().withGpusNotGiven(List.of(3))))
                .extracting(Verdict::code)
                .containsExactly("gpu-not-given");
        assertThat(Verdicts.on(job("").use().withGpusNotGiven(List.of(0, 1)))
                        .getFirst()
                        .message())
                .endsWith("GPUs 0, 1, which it was not given; it held none");
    }

    @Test
    void aJobThatOutgrowsItsShardsIsToldHowManyItNeeds() {
        assertThat(codes(job("--gres=shard:2").shardsPerGpu(8).gpu(90, 12))).doesNotContain("share-exceeded");
        assertThat(Verdicts.on(job("--gres=shard:2").shardsPerGpu(8).gpu(90, 15).use())
                        .getFirst()
                        .changes())
                .containsExactly(new Change("--gres=shard:2", "--gres=shard:4"));
        Verdict most = Verdicts.on(
                        job("--gres=shard:2").shardsPerGpu(8).gpu(90, 29).use())
                .getFirst();
        assertThat(most.level()).isEqualTo(Verdict.Level.WARNING);
        assertThat(most.message())
                .isEqualTo(
                        "the job used 29.0 of 40.0 GB of the memory of GPU 0, and its share, 2 of 8 shards, is 10.0 GB");
        assertThat(most.changes()).containsExactly(new Change("--gres=shard:2", "--gres=gpu:1"));
    }

    @Test
    void aGpuThatFailedIsNotMerelyCalledUnmeasured() {
        JobUse use =
                job("--gpus=1").gpu(second -> second < 40 ? 90 : Double.NaN, 8).use();
        GpuUse lost = use.gpus().getFirst().withFailure(new GpuUse.Failure(Duration.ofMillis(40_300), "it is lost"));
        assertThat(Verdicts.on(use.withGpus(List.of(lost))))
                .extracting(Verdict::message)
                .containsExactly("GPU 0 failed 40 s into the run: it is lost");
    }
}
