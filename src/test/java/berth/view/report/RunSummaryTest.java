package berth.view.report;

import static berth.usage.verdict.MadeUp.job;
import static org.assertj.core.api.Assertions.assertThat;

import berth.engine.Engine;
import berth.engine.JobStatus;
import berth.engine.Uses;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Problem;
import berth.usage.JobUse;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class RunSummaryTest {
    private int queries;

    @Test
    void aJobTooBriefForSamplesCostsNoQuery() {
        assertThat(summary(0, 19, List::of)).isEmpty();
        assertThat(summary(1, 0, List::of)).isEmpty();
        assertThat(queries).isZero();
    }

    @Test
    void anEngineThatCannotTellLeavesItEmpty() {
        assertThat(summary(1, 600, () -> {
                    throw new Problem("not on this target");
                }))
                .isEmpty();
        assertThat(queries).isOne();
    }

    @Test
    void itIsTheGpusFiguresAndALineForEachVerdict() {
        assertThat(summary(1, 600, () -> List.of(job("--gpus=1").gpu(90, 8).use())))
                .isEqualTo("""
                1 GPU: mean utilisation 90%; peak memory 8.0 GB of 40.0 GB; energy 57.2 Wh
                good[well-used]: well used: the GPU averaged 90% utilisation""");
        assertThat(summary(
                        1,
                        5,
                        () -> List.of(job("--gpus=1").gpu(90, 8).lasting(5).use())))
                .contains("too short to judge");
    }

    @Test
    void figuresThatCoverLittleOfTheRunSaySo() {
        JobUse run =
                job("--gpus=1").gpu(second -> second < 60 ? 90 : Double.NaN, 8).use();
        assertThat(summary(1, 600, () -> List.of(run)).lines().findFirst().orElseThrow())
                .endsWith("; only 10% of the GPU time was measured");
    }

    private String summary(int gpus, int seconds, Supplier<List<JobUse>> answer) {
        var engine = (Engine)
                Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Engine.class}, (_, _, _) -> {
                    queries++;
                    return new Uses(answer.get(), 0, 0, null);
                });
        var grant = new JobStatus.Grant("n1", false, 1, null, gpus, 0, List.of());
        var end = new JobStatus.End(JobStatus.Exit.CLEAN, Duration.ofSeconds(seconds), null, null, null, List.of());
        var status = new JobStatus("12", JobState.COMPLETED, 0, null, null, grant, null, end);
        return new RunSummary(engine, JobRef.of(new JobId(12)), "").of(List.of(status), false);
    }
}
