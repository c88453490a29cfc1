package berth.device;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Text;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReadingBytesTest {
    @Test
    void aReadingArrivesWhole() throws IOException {
        var everyMetric = new EnumMap<Metric, Double>(Metric.class);
        Stream.of(Metric.values()).forEach(metric -> everyMetric.put(metric, everyMetric.size() * 1e12 + 0.5));
        var reading = new Reading(
                "GPU-a",
                everyMetric,
                List.of(Map.of(Metric.POWER, 7.25), Map.of()),
                true,
                List.of(
                        new Reading.Client(4_000_000, null, List.of()),
                        new Reading.Client(7, 0L, List.of("compute", "copy"))),
                List.of("it is lost", Text.decode(new byte[] {-1, 0, 'x'})));

        assertThat(ReadingBytes.read(ReadingBytes.write(reading))).isEqualTo(reading);
    }

    @Test
    void whatIsNotANumberArrivesAsMissing() throws IOException {
        Reading reading =
                Reading.of("a", Map.of(Metric.POWER, Double.NaN, Metric.UTILISATION, Double.POSITIVE_INFINITY));

        assertThat(ReadingBytes.read(ReadingBytes.write(reading)).values()).isEmpty();
    }
}
