package berth.device;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Device;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComputingTest {
    private static final double GIB = 1L << 30;

    @ParameterizedTest
    @CsvSource({
        "python, 4000, compute, true",
        ", 4000, compute, true",
        "python, , compute, true",
        "python, 4000, , true",
        "python, 5, compute, false",
        ", 2, compute, false",
        "xpumd, , compute, false",
        "gnome-remote-de, 300, compute, false",
        "firefox, 900, graphics, false",
        "ffmpeg, 900, media, false"
    })
    void onlyRealWorkCounts(
            @Nullable String program, @Nullable Long mebibytes, @Nullable String engine, boolean counts) {
        var client = new Reading.Client(
                7, mebibytes == null ? null : mebibytes << 20, engine == null ? List.of() : List.of(engine));

        assertThat(Computing.is(client, program)).isEqualTo(counts);
    }

    @ParameterizedTest
    @CsvSource({
        "GAUDI, 0.75, false, false",
        "GAUDI, 30, false, true",
        "NVIDIA, 3, false, false",
        "NVIDIA, 60, false, true",
        "NVIDIA, 60, true, false"
    })
    void whereProcessesCannotBeListedMemoryTells(Device.Maker maker, double used, boolean listed, boolean counts) {
        Card card = Card.of(Device.of("a", 0, null, maker), "card", "library");
        Reading reading = Reading.of("a", Map.of(Metric.MEMORY_USED, used * GIB, Metric.MEMORY_TOTAL, 96 * GIB));

        assertThat(Computing.showsInMemory(card, reading.withClientsKnown(listed)))
                .isEqualTo(counts);
    }
}
