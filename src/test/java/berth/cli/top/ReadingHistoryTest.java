package berth.cli.top;

import static berth.cli.top.Scenes.*;
import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;

import berth.device.Metric;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReadingHistoryTest {
    private Scene scene = EMPTY;

    @Test
    void aLateReadingLeavesNoGapButASilenceDoes() {
        read(0, 10);
        read(2, 20);
        read(9, 30);
        assertThat(recent(1, 10)).isEqualTo(new double[] {10, 20, 20, NaN, NaN, NaN, NaN, NaN, NaN, 30});
    }

    @Test
    void aLongerStepShowsThePeak() {
        IntStream.rangeClosed(1, 10).forEach(second -> read(second, second == 3 ? 90 : second));
        assertThat(recent(5, 2)).isEqualTo(new double[] {90, 10});
    }

    @Test
    void itGoesOnAfterTheClockIsSetBack() {
        read(0, 10);
        read(3600, 20);
        read(1, 30);
        assertThat(recent(1, 2)).isEqualTo(new double[] {10, 30});
    }

    private void read(int second, double utilisation) {
        scene = scene.after(survey(NOW.plusSeconds(second), device(0, Map.of(Metric.UTILISATION, utilisation))));
    }

    private double[] recent(int seconds, int count) {
        return scene.history()
                .recent(
                        new ReadingHistory.Place("box", "gpu0"),
                        ReadingHistory.Span::utilisation,
                        Duration.ofSeconds(seconds),
                        count);
    }
}
