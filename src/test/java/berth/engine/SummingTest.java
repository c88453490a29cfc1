package berth.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import berth.engine.SumQuery.By;
import berth.usage.Gauges;
import berth.usage.JobUse;
import berth.usage.Totals;
import berth.usage.verdict.MadeUp;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class SummingTest {
    private static final Instant MIDNIGHT = Instant.parse("2030-01-20T23:00:00Z");
    private static final String ZONE = "Europe/Oslo";

    /** It works at 375 W for the 5 minutes before midnight, and idles at 55 W for the 5 after. */
    private static final JobUse OVERNIGHT = MadeUp.job("-G1 -c4")
            .gpu(second -> second < 300 ? 100 : 0, 10)
            .use()
            .withUser("ann")
            .withStarted(MIDNIGHT.minusSeconds(300));

    private static final JobUse UNMEASURED = MadeUp.job("-G1")
            .gpu(MadeUp.Curve.UNKNOWN, MadeUp.Curve.UNKNOWN, MadeUp.Curve.UNKNOWN)
            .use()
            .withUser("bo")
            .withStarted(MIDNIGHT);

    @Test
    void aRunThatStraddlesThePeriodCountsWithWhatItDidInside() {
        Sums sums = sum(List.of(By.USER), MIDNIGHT, OVERNIGHT, OVERNIGHT.withStarted(MIDNIGHT.minusSeconds(600)));

        assertThat(sums.rows()).extracting(Sums.Row::user, Sums.Row::runs).containsExactly(tuple("ann", 1L));
        Totals inside = sums.total().totals();
        assertThat(List.of(inside.gpuHeld(), inside.gpuIdle(), inside.gpuBusy(), inside.cpuHeld()))
                .containsExactly(300.0, 300.0, 0.0, 1200.0);
        assertThat(inside.joules()).isCloseTo(300 * 55, within(1.0));
    }

    @Test
    void theDaysAddUpToTheWholeAndARunIsCountedOnce() {
        Sums sums = sum(List.of(By.DAY, By.USER), MIDNIGHT.minusSeconds(3600), UNMEASURED, OVERNIGHT);

        assertThat(sums.rows())
                .extracting(
                        Sums.Row::day,
                        Sums.Row::user,
                        row -> row.totals().gpuHeld(),
                        row -> row.totals().idlePercent().orElse(null))
                .containsExactly(
                        tuple("2030-01-20", "ann", 300.0, 0.0),
                        tuple("2030-01-21", "ann", 300.0, 100.0),
                        tuple("2030-01-21", "bo", 600.0, null));
        assertThat(sums.rows().getLast().totals().energy()).isEmpty();
        assertThat(sums.total().runs()).isEqualTo(2);
        assertThat(sums.total().totals().joules())
                .isCloseTo(Totals.of(OVERNIGHT).joules(), within(0.01));
    }

    @Test
    void sumsByUserAndAccountGiveThoseByEither() {
        Sums both = sum(List.of(By.USER, By.ACCOUNT), MIDNIGHT, UNMEASURED, OVERNIGHT);

        for (By key : List.of(By.USER, By.ACCOUNT)) {
            assertThat(both.by(key)).isEqualTo(sum(List.of(key), MIDNIGHT, UNMEASURED, OVERNIGHT));
        }
    }

    @Test
    void withoutSeriesARunIsDividedEvenly() {
        JobUse bare = OVERNIGHT.withGpus(OVERNIGHT.gpus().stream()
                .map(gpu -> gpu.withGauges(Gauges.UNKNOWN))
                .toList());

        Totals inside = sum(List.of(), MIDNIGHT, bare).total().totals();
        assertThat(inside.idlePercent()).contains(50.0);
        assertThat(inside.joules()).isCloseTo(Totals.of(bare).joules() / 2, within(0.01));
    }

    private static Sums sum(List<By> by, Instant since, JobUse... runs) {
        var query = new SumQuery(by, null, since, null, ZONE);
        List<DaySum> days = DaySum.blank(query, MIDNIGHT.plusSeconds(200_000));
        List.of(runs).forEach(run -> Summing.deal(run, days, UnaryOperator.identity()));
        return Summing.of(query, days, false, List.of());
    }
}
