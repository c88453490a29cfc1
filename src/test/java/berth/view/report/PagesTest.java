package berth.view.report;

import static berth.usage.verdict.MadeUp.Curve.UNKNOWN;
import static berth.usage.verdict.MadeUp.Curve.flat;
import static berth.usage.verdict.MadeUp.job;
import static org.assertj.core.api.Assertions.assertThat;

import berth.engine.UseQuery;
import berth.engine.Uses;
import berth.usage.JobUse;
import berth.usage.Measure;
import berth.view.text.Screen;
import berth.view.text.Widths;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class PagesTest {
    private static final JobUse WITH_A_GAP = job("--gpus=2 --mem=50G --time=600")
            .gpu(second -> second < 200 ? 100 : second < 400 ? Double.NaN : 0, flat(30), flat(300))
            .gpu(UNKNOWN, flat(0), flat(50))
            .use();

    @Test
    void theTextFitsAnyWidth() {
        JobUse job = WITH_A_GAP.withRequest(WITH_A_GAP.request().withName("訓練".repeat(60)));
        for (int width = 30; width <= 200; width++) {
            int most = width;
            assertThat(TextPage.of(sheet(job), new Screen(width, false, true)).lines())
                    .allSatisfy(line -> assertThat(Widths.of(line)).as(line).isLessThanOrEqualTo(most));
        }
    }

    @Test
    void whatWasNotMeasuredIsAGapAndNeverZero() {
        String text = TextPage.of(sheet(WITH_A_GAP), Screen.PLAIN);
        assertThat(text)
                .containsPattern("utilisation +#{10,} {10,}_{10,}  mean 50%")
                .containsPattern("utilisation +not measured");
        assertThat(HtmlPage.of(sheet(WITH_A_GAP), "now"))
                .contains("<path class=\"line\" d=\"M0 0.0H80M160 100.0H240\"/>");
        JobJson json = JobJson.of(WITH_A_GAP, 1);
        assertThat(json.gpus().getFirst().utilisationPercent().series().mean().subList(199, 201))
                .containsExactly(100.0, null);
        assertThat(json.gpus().getLast().utilisationPercent()).isNull();
    }

    @Test
    void aNarrowPlotKeepsMemorysPeaksAndUtilisationsPauses() {
        Measure spiky = job("--gpus=1")
                .gpu(second -> second % 10 == 0 ? 100 : 0, 1)
                .use()
                .gpus()
                .getFirst()
                .gauges()
                .utilisation();
        var plot = new Plot("", Plot.Unit.PERCENT, 100.0, spiky);
        Plot.Bin bin = plot.bins(Duration.ofMinutes(10), 6).getFirst().orElseThrow();
        assertThat(plot.height(bin)).isEqualTo(10);
        assertThat(new Plot("", Plot.Unit.BYTES, null, spiky).height(bin)).isEqualTo(100);
    }

    @Test
    void aSumCountsShardsAsPartsAndLeavesOutWhatWasNotMeasured() {
        var tally = new Tally();
        tally.add(new Uses(
                List.of(
                        job("--gpus=2").gpu(90, 9).unusedGpus(1).lasting(1800).task(1),
                        job("--gpus=4").gpu(90, 9).unusedGpus(3).lasting(1800).task(2),
                        job("--gpus=1").gpu(90, 9).lasting(3600).task(3),
                        job("--gres=shard:2")
                                .shardsPerGpu(8)
                                .gpu(UNKNOWN, flat(1), UNKNOWN)
                                .lasting(3600)
                                .task(4)),
                2,
                1,
                null));
        String text = TextPage.of(
                new SumSheet(tally, ZoneOffset.UTC).sheet("Jobs", UseQuery.ofPeriod("me", null, null), List.of()),
                Screen.PLAIN);
        assertThat(text.replaceAll(" +", " "))
                .contains(
                        "4 runs: 4 COMPLETED; 2 waiting; 1 ended without starting",
                        "GPU-hours 4.25 held",
                        "GPUs idle 50% of the time",
                        "GPU energy 796 Wh",
                        "Not measured 0.25 GPU-hours",
                        "peak 7.3");
        assertThat(tally.wasteful()).extracting(entry -> entry.job().job()).containsExactly("12_2", "12_1");
    }

    private static Sheet sheet(JobUse job) {
        return new JobSheet(job, ZoneOffset.UTC).sheet(List.of(), false);
    }
}
