package berth.usage.verdict;

import static berth.usage.verdict.MadeUp.job;
import static org.assertj.core.api.Assertions.assertThat;

import berth.model.JobState;
import berth.usage.JobUse;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArrayVerdictsTest {
    private static final String OPTIONS = "--mem=50G --time=600";

    @Test
    void theNeediestTaskSetsEachLine() {
        List<Verdict> verdicts = ArrayVerdicts.on(
                List.of(
                        job(OPTIONS).memory(2).lasting(900).task(1),
                        job(OPTIONS).memory(12).task(2)),
                0);
        assertThat(lines(verdicts)).containsExactly("--mem=15G", "--time=00:30:00");
        assertThat(verdicts.getFirst().message()).startsWith("in 2 of 2 tasks, such as 12_2: the job used 12.0 GB");
    }

    @Test
    void oneTaskThatNeedsItAllSilencesTheAdvice() {
        List<Verdict> verdicts = ArrayVerdicts.on(
                List.of(job(OPTIONS).memory(2).task(1), job(OPTIONS).memory(40).task(2)), 0);
        assertThat(verdicts).extracting(Verdict::code).containsExactly("time-limit-too-long");
    }

    @Test
    void nothingShrinksWhileSomeTaskIsUnknown() {
        JobUse small = job(OPTIONS).task(1);
        assertThat(lines(ArrayVerdicts.on(List.of(small), 3))).isEmpty();
        for (JobState state : List.of(JobState.RUNNING, JobState.FAILED)) {
            assertThat(lines(ArrayVerdicts.on(
                            List.of(small, job(OPTIONS).state(state).task(2)), 0)))
                    .isEmpty();
        }
    }

    @Test
    void aBriefTaskCountsByItsLargestProcess() {
        JobUse small = job(OPTIONS).memory(2).task(1);
        assertThat(lines(ArrayVerdicts.on(List.of(small, job(OPTIONS).lasting(3).task(2)), 0)))
                .containsExactly("--mem=3G", "--time=00:20:00");
        assertThat(lines(ArrayVerdicts.on(
                        List.of(small, job(OPTIONS).lasting(3).memory(30).task(2)), 0)))
                .containsExactly("--time=00:20:00");
    }

    @Test
    void oneTaskThatNeedsMoreIsEnough() {
        assertThat(lines(ArrayVerdicts.on(
                        List.of(
                                job(OPTIONS).memory(2).lasting(4000).task(1),
                                job(OPTIONS).memory(60).task(2)),
                        5)))
                .containsExactly("--mem=75G");
    }

    @Test
    void gpusAreGivenUpOnlyIfNoTaskUsedThem() {
        String options = "--gpus=3 --mem-per-gpu=4G";
        JobUse one = job(options).gpu(90, 9).unusedGpus(2).memory(9).task(1);
        JobUse two = job(options).gpu(90, 9).gpu(90, 9).unusedGpus(1).memory(6).task(2);
        JobUse three = job(options).gpu(90, 9).gpu(90, 9).gpu(90, 9).memory(6).task(3);
        assertThat(lines(ArrayVerdicts.on(List.of(one, two), 0))).containsExactly("--gpus=2", "--mem-per-gpu=6G");
        Verdict mixed = ArrayVerdicts.on(List.of(one, two, three), 0).getFirst();
        assertThat(mixed.message()).startsWith("in 2 of 3 tasks");
        assertThat(mixed.changes()).isEmpty();
    }

    private static List<String> lines(List<Verdict> verdicts) {
        return verdicts.stream()
                .flatMap(verdict -> verdict.changes().stream())
                .map(Change::to)
                .toList();
    }
}
