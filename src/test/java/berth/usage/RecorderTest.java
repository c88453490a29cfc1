package berth.usage;

import static berth.device.Metric.ENERGY;
import static berth.device.Metric.MEMORY_USED;
import static berth.device.Metric.POWER;
import static berth.device.Metric.UTILISATION;
import static berth.usage.Samples.GIB;
import static berth.usage.Samples.seen;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import berth.device.Metric;
import berth.device.Reading;
import berth.json.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecorderTest {
    private Recorder recorder = Samples.recorder(1);

    @Test
    void aFortnightStaysUnderAMegabyteAndKeepsItsPeaksAndTotals() {
        long seconds = Duration.ofDays(14).toSeconds();
        var random = new Random(1);
        double joules = 0;
        for (long at = 2; at <= seconds; at += 2) {
            double watts = at == 777_778 ? 699.25 : 100 + 300 * random.nextDouble();
            joules += 2 * watts;
            var values = Map.of(POWER, watts, UTILISATION, at <= seconds / 4 ? 0.0 : 80.0, MEMORY_USED, (double) at);
            Reading reading = Reading.of("gpu0", values).withTiles(List.of(values, values));
            int step = (int) (at / 600);
            recorder.addGpu(ofSeconds(at), Observation.ofWhole(Samples.card(0), reading, Samples.TRUST), List.of(step));
            recorder.addHost(ofSeconds(at), ofSeconds(3 * at), Map.of(step, at));
        }
        Recording whole = recorder.recording(ofSeconds(seconds), true);
        assertThat(SeriesFormat.write(whole.series()).length + Json.write(whole.withSeries(Map.of())).length)
                .isLessThan(1_000_000);

        GpuUse gpu = Samples.stored(whole).gpus().getFirst();
        assertThat(gpu.energy().joules()).isEqualTo(joules);
        assertThat(gpu.gauges().utilisation().mean()).isEqualTo(60);
        assertThat(gpu.occupancy().idle()).isEqualTo(ofSeconds(seconds / 4));
        assertThat(gpu.tiles().get(1).memory().peak()).isEqualTo((double) seconds);
        Series power = gpu.gauges().power().series();
        assertThat(power.points())
                .hasSizeBetween(Series.MOST_SLOTS / 2, Series.MOST_SLOTS)
                .filteredOn(point -> point.peak() == 699.25)
                .singleElement()
                .extracting(Series.Point::slot)
                .isEqualTo((int) (777_777 / power.step().toSeconds()));
        assertThat(whole.host().cores().mean()).isEqualTo(3);
        assertThat(whole.steps()).hasSize(Recording.MOST_STEPS);
    }

    @Property(seed = "1", tries = 60)
    void aSeriesAgreesWithItsSamplesThroughGapsAndRestarts(@ForAll long seed) {
        var random = new Random(seed);
        Recorder current = Samples.recorder(1);
        var known = new TreeMap<Long, Double>();
        long at = 500;
        for (int left = random.nextInt(1, 3000); left > 0; left--) {
            at += random.nextInt(50) == 0 ? random.nextLong(5001, 10_000_000) : random.nextLong(1, 5001);
            if (random.nextInt(500) == 0) {
                current = new Recorder(Samples.stored(current.recording(ofMillis(at), true)));
            }
            if (known.isEmpty() || random.nextInt(10) > 0) {
                known.put(at, 700 * random.nextDouble());
            }
            current.addGpu(
                    ofMillis(at), seen(0, known.containsKey(at) ? Map.of(POWER, known.get(at)) : Map.of()), List.of());
        }
        Measure power =
                current.recording(ofMillis(at), true).gpus().getFirst().gauges().power();
        assertThat(power.samples()).isEqualTo(known.size());
        assertThat(power.peak()).isEqualTo(Collections.max(known.values()));
        assertThat(power.least()).isEqualTo(Collections.min(known.values()));

        List<Series.Point> points = power.series().points();
        long step = power.series().step().toMillis();
        assertThat(points).extracting(Series.Point::slot).isSorted().doesNotHaveDuplicates();
        assertThat(points.getLast().slot()).isLessThan(Series.MOST_SLOTS);
        assertThat(points.stream().mapToLong(Series.Point::millis).sum())
                .isEqualTo(power.covered().toMillis());
        assertThat(points.stream()
                        .mapToDouble(point -> point.mean() * point.millis())
                        .sum())
                .isCloseTo(power.mean() * power.covered().toMillis(), withinPercentage(0.001));
        Map<Long, Double> peaks =
                points.stream().collect(Collectors.toMap(point -> (long) point.slot(), Series.Point::peak));
        known.forEach((time, watts) -> assertThat(peaks.get((time - 1) / step)).isGreaterThanOrEqualTo(watts));
        assertThat(points).allSatisfy(point -> {
            long start = point.slot() * step;
            assertThat(point.millis()).isBetween(1L, step);
            assertThat(known.subMap(start, start + step + Samples.TRUST.toMillis())
                            .values())
                    .contains(point.peak());
        });
    }

    @Test
    void aSilenceAndAFailedReadingStayGaps() {
        sample(2, Map.of(UTILISATION, 50.0));
        sample(4, Map.of());
        sample(6, Map.of(UTILISATION, 50.0));
        sample(20, Map.of(UTILISATION, 50.0));
        GpuUse gpu = gpuAt(20);
        assertThat(gpu.gauges().utilisation().series().points())
                .extracting(Series.Point::slot)
                .containsExactly(0, 1, 4, 5, 19);
        assertThat(gpu.gauges().utilisation().coverage(ofSeconds(20))).isEqualTo(0.25);
        assertThat(gpu.occupancy().known()).isEqualTo(ofSeconds(5));
        assertThat(gpu.gauges().power()).isNull();
        assertThat(gpu.energy()).isNull();
    }

    @Test
    void frequentSamplesWeighNoMoreThanRareOnes() {
        sample(4, Map.of(UTILISATION, 0.0));
        for (int tenths = 41; tenths <= 50; tenths++) {
            recorder.addGpu(ofMillis(tenths * 100L), seen(0, Map.of(UTILISATION, 100.0)), List.of());
        }
        assertThat(gpuAt(5).gauges().utilisation().mean()).isEqualTo(20);
    }

    @Test
    void samplesFromBeforeTheJobSettledOrAClockThatWentBackAreLeftOut() {
        recorder.addGpu(ofMillis(100), seen(0, Map.of(UTILISATION, 99.0)), List.of());
        sample(3, Map.of(UTILISATION, 10.0));
        sample(2, Map.of(UTILISATION, 99.0));
        assertThat(gpuAt(3).gauges().utilisation().peak()).isEqualTo(10);
    }

    @Test
    void theCounterCorrectsTheSumOfPowerAndCoversARestart() {
        sample(2, Map.of(POWER, 100.0, ENERGY, 9000.0));
        sample(4, Map.of(POWER, 100.0));
        sample(6, Map.of(POWER, 100.0, ENERGY, 9500.0));
        assertThat(gpuAt(7).energy()).isEqualTo(new GpuUse.Energy(200 + 500 + 100, ofSeconds(7), ofSeconds(4)));

        recorder = new Recorder(Samples.stored(recorder.recording(ofSeconds(7), true)));
        sample(106, Map.of(POWER, 100.0, ENERGY, 29_500.0));
        assertThat(gpuAt(106).energy()).isEqualTo(new GpuUse.Energy(20_700, ofSeconds(106), ofSeconds(104)));
        assertThat(gpuAt(106).gauges().power().covered()).isEqualTo(ofSeconds(7));
    }

    /** It was reset, is stuck, was reset and has passed its old value, or is another counter. */
    @ParameterizedTest
    @ValueSource(doubles = {5, 9000, 9010, 1e12})
    void aCounterThatCannotBeRightGivesWayToPowerUntilItsNextReading(double counter) {
        sample(2, Map.of(POWER, 100.0, ENERGY, 9000.0));
        sample(4, Map.of(POWER, 100.0, ENERGY, counter));
        sample(6, Map.of(POWER, 100.0, ENERGY, counter + 250));
        assertThat(gpuAt(6).energy()).isEqualTo(new GpuUse.Energy(650, ofSeconds(6), ofSeconds(2)));
    }

    @Test
    void aJobIsIdleOnlyWhileAllItsGpusAreSeenToBe() {
        recorder = Samples.recorder(2);
        Map<Metric, Double> idle = Map.of(UTILISATION, 0.0);
        var spells = new ArrayList<Long>();
        int at = 0;
        for (Map<Metric, Double> other :
                List.of(idle, idle, Map.of(UTILISATION, 90.0), idle, Map.<Metric, Double>of(), idle, idle)) {
            sample(at += 2, idle);
            recorder.addGpu(ofSeconds(at), seen(1, other), List.of());
            recorder.addHost(ofSeconds(at), ofSeconds(4L * at), Map.of(0, 1L));
            spells.add(recorder.idleFor(ofSeconds(at)).toSeconds());
        }
        assertThat(spells).containsExactly(2L, 4L, 0L, 2L, 0L, 2L, 4L);
        assertThat(recorder.idleFor(ofSeconds(60)))
                .as("once the readings have stopped")
                .isZero();
        Measure cores = recorder.recording(ofSeconds(at), false).host().coresWhileGpusIdle();
        assertThat(cores.covered()).isEqualTo(ofSeconds(10));
        assertThat(cores.mean()).isEqualTo(4);
        assertThat(Samples.recorder(0).idleFor(ofSeconds(60))).isZero();
    }

    @Test
    void cpuTimeFromAGapMakesNoSpike() {
        recorder.addHost(ofSeconds(2), ofSeconds(2), Map.of(-1, 5L, 0, 7L));
        recorder = new Recorder(Samples.stored(recorder.recording(ofSeconds(2), true)));
        recorder.addHost(ofSeconds(9), ofSeconds(500), Map.of(-1, 5L));
        recorder.addHost(ofSeconds(10), ofSeconds(400), Map.of(-1, 5L));
        recorder.addHost(ofSeconds(11), ofSeconds(402), Map.of(-1, 5L));
        HostUse host = recorder.recording(ofSeconds(11), false).host();
        assertThat(host.cores().peak()).isEqualTo(2);
        assertThat(host.cores().covered()).isEqualTo(ofSeconds(3));
        assertThat(host.peakBytes()).isEqualTo(12);
    }

    @Test
    void aStepHasTheUseOfItsOwnTime() {
        sample(2, Map.of(UTILISATION, 0.0, POWER, 50.0, MEMORY_USED, 9 * GIB));
        recorder.addGpu(ofSeconds(4), seen(0, Map.of(UTILISATION, 80.0, POWER, 300.0, MEMORY_USED, GIB)), List.of(0));
        Recording recording = Samples.stored(recorder.recording(ofSeconds(4), true));
        assertThat(recording.ofStep(0, false).utilisationPercent()).contains(80.0);
        assertThat(recording.ofStep(0, false).gpuMemoryBytes()).contains(GIB);
        assertThat(recording.ofStep(0, false).joules()).contains(600.0);
        assertThat(recording.ofStep(-1, true).utilisationPercent()).contains(40.0);
        assertThat(recording.ofStep(1, false).joules()).isEmpty();
    }

    private void sample(int second, Map<Metric, Double> values) {
        recorder.addGpu(ofSeconds(second), seen(0, values), List.of());
    }

    private GpuUse gpuAt(int second) {
        return recorder.recording(ofSeconds(second), true).gpus().getFirst();
    }

    @Test
    void theFirstFailureAndTheGpusNotGivenOutlastTheService() {
        Recorder first = Samples.recorder(1);
        var lost = new GpuUse.Failure(ofSeconds(4), "it is lost");
        first.noteFailure("gpu0", lost);
        first.noteGpuNotGiven(3);
        var second = new Recorder(Samples.stored(first.recording(ofSeconds(5), true)));
        second.noteFailure("gpu0", new GpuUse.Failure(ofSeconds(7), "it is still lost"));
        second.noteGpuNotGiven(3);
        second.noteGpuNotGiven(1);
        Recording recording = second.recording(ofSeconds(9), false);
        assertThat(recording.gpus().getFirst().failure()).isEqualTo(lost);
        assertThat(recording.gpusNotGiven()).containsExactly(1, 3);
    }
}
