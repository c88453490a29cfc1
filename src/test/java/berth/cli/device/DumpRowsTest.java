package berth.cli.device;

import static berth.cli.device.MadeUp.nvidia;
import static berth.cli.device.MadeUp.roster;
import static berth.cli.device.MadeUp.survey;
import static berth.cli.device.MadeUp.twoTiles;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.device.Metric;
import berth.device.Throttle;
import berth.engine.Survey;
import berth.model.Problem;
import berth.view.device.Gauge;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DumpRowsTest {
    private static List<Gauge> gauges(String words) {
        return Gauge.named(List.of(words.split(",")));
    }

    /** Without the time and the node. */
    private static List<String> csv(DumpRows rows, Survey survey) {
        return rows.sample(survey).stream()
                .map(row -> rows.csv(row, ZoneOffset.UTC).strip().replace("2026-03-01T12:00:00.000Z,host,", ""))
                .toList();
    }

    @Test
    void eachOfXpumclisNumbersIsAMetric() {
        List<String> numbers =
                IntStream.rangeClosed(0, 36).mapToObj(Integer::toString).toList();

        // Three kinds of engine have two numbers each.
        assertThat(Gauge.named(numbers)).hasSize(34);
        assertThat(gauges("0,5,8,18,21,26,30,35,36").stream().map(Gauge::key))
                .containsExactly(
                        "utilisation_percent",
                        "memory_utilisation_percent",
                        "energy_joules",
                        "memory_used_bytes",
                        "link_throughput_bytes_per_second",
                        "copy_engines_percent",
                        "memory_errors_uncorrected",
                        "throttle",
                        "media_frequency_megahertz");
        assertThat(gauges("Memory-Utilization,power_watts")).isEqualTo(gauges("5,1"));
        assertThatThrownBy(() -> gauges("37")).isInstanceOf(Problem.class);
        assertThatThrownBy(() -> gauges("powr")).hasMessageContaining("did you mean power?");
    }

    @Test
    void numbersHaveNoExponentAndWhatIsMissingIsEmpty() {
        MadeUp busy = nvidia(0)
                .reads(Metric.MEMORY_USED, 20e9)
                .reads(Metric.MEMORY_TOTAL, 60e9)
                .reads(Metric.THROTTLE, Throttle.flags(Set.of(Throttle.POWER, Throttle.HEAT)))
                .heldBy("3", "a", 1)
                .heldBy("4_1", "a", 1);
        MadeUp odd = nvidia(1).reads(Metric.MEMORY_USED, 0).reads(Metric.MEMORY_TOTAL, 0);
        var rows = new DumpRows(roster(busy, odd), true, gauges("18,5,35,1"), List.of());

        assertThat(csv(rows, survey(busy, odd)))
                .containsExactly("0,,false,3 4_1,20000000000,33.33,power+heat,", "1,,false,,0,,,");
        assertThat(rows.unreported()).containsExactly("power");
    }

    @Test
    void aTileNeverTakesItsCardsReadingUnlessItIsTheWholeCard() {
        MadeUp measured = twoTiles(0)
                .reads(Metric.POWER, 300)
                .reading(it -> it.withTiles(List.of(Map.of(Metric.POWER, 140.0), Map.of(Metric.POWER, 90.5))));
        MadeUp[] devices = {
            measured, twoTiles(1).reads(Metric.POWER, 300), nvidia(2).reads(Metric.POWER, 70)
        };

        assertThat(csv(new DumpRows(roster(devices), true, gauges("1"), List.of(0, 1)), survey(devices)))
                .containsExactly("0,0,false,,140", "0,1,false,,90.5", "1,0,false,,", "1,1,false,,", "2,0,false,,70");
    }

    @Test
    void aChosenDeviceIsFollowedByItsIdWhenItMovesOrGoes() {
        var rows = new DumpRows(roster(nvidia(1)), false, gauges("1"), List.of());
        MadeUp moved = nvidia(1)
                .card(card -> card.withDevice(card.device().withIndex(0)))
                .reads(Metric.POWER, 70);

        assertThat(csv(rows, survey(moved, nvidia(2).reads(Metric.POWER, 9)))).containsExactly("0,,false,,70");
        assertThat(csv(rows, survey())).containsExactly("0,,false,,");
    }

    @Test
    void aDeviceThatAppearsJoinsADumpOfAll() {
        var rows = new DumpRows(roster(nvidia(0)), true, gauges("1"), List.of());

        assertThat(csv(rows, survey(nvidia(0), nvidia(1)))).hasSize(2);
    }

    @Test
    void slowRoundsAndEarlyWakingCauseNoDrift() {
        long[] now = {5};
        var ticker = new Ticker(Duration.ofNanos(100), () -> now[0], nanos -> now[0] += Math.min(nanos, 30));
        var ticks = new ArrayList<String>();

        for (long work : new long[] {0, 40, 100, 250, 1}) {
            now[0] += work;
            long missed = ticker.await();
            ticks.add(now[0] + " after " + missed);
        }

        assertThat(ticks).containsExactly("105 after 0", "205 after 0", "305 after 0", "605 after 2", "705 after 0");
    }
}
