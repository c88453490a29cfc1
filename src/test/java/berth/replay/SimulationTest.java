package berth.replay;

import static org.assertj.core.api.Assertions.assertThat;

import berth.replay.Simulation.Discipline;
import berth.replay.Simulation.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import org.junit.jupiter.api.Test;

class SimulationTest {
    private static final Workload BUSY_WEEK = new Workload(4, 8, Duration.ofDays(7), 0.9);
    private static final Figures BERTH = Figures.of(BUSY_WEEK, 1, Discipline.BERTH);
    private static final Figures FIRST_COME = Figures.of(BUSY_WEEK, 1, Discipline.FIRST_COME);

    @Test
    void eachJobRunsOnceAfterItsSubmitOnGpusOfItsOwn() {
        for (Figures figures : List.of(BERTH, FIRST_COME)) {
            assertThat(figures.runs().stream()
                            .sorted(Comparator.comparing(Run::job))
                            .map(Run::arrival))
                    .containsExactlyElementsOf(BUSY_WEEK.arrivals(1));
            var heldUntil = new HashMap<String, Instant>();
            for (Run run : figures.runs()) {
                assertThat(run.started()).isAfterOrEqualTo(run.arrival().at());
                assertThat(run.allocation().deviceCount())
                        .isEqualTo(run.arrival().gpus());
                run.allocation().shares().stream()
                        .flatMap(share -> share.devices().stream())
                        .forEach(gpu -> {
                            assertThat(heldUntil.getOrDefault(gpu.id(), Instant.MIN))
                                    .isBeforeOrEqualTo(run.started());
                            heldUntil.put(gpu.id(), run.ended());
                        });
            }
        }
    }

    @Test
    void firstComeKeepsTheOrderAndBerthDoesMoreWithShorterWaits() {
        assertThat(FIRST_COME.runs()).extracting(Run::job).isSorted();
        assertThat(BERTH.utilisation()).isStrictlyBetween(FIRST_COME.utilisation(), BUSY_WEEK.load());
        assertThat(BERTH.waits(_ -> true).mean())
                .isLessThan(FIRST_COME.waits(_ -> true).mean() / 2);
    }
}
