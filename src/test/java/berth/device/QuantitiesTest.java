package berth.device;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuantitiesTest {
    @ParameterizedTest
    @CsvSource({
        "MEMORY_USED, 0, 0 B",
        "MEMORY_USED, 1023, 1023 B",
        "MEMORY_USED, 1048575, 1.0 MB",
        "MEMORY_USED, 85520809984, 79.6 GB",
        "MEMORY_USED, 137438953472, 128 GB",
        "PCIE_READ, 1536, 1.5 KB/s",
        "POWER, 71.5, 72 W",
        "POWER, 12345, 12.3 kW",
        "ENERGY, 950, 0.26 Wh",
        "ENERGY, 5, <0.01 Wh",
        "ENERGY, 45000, 12.5 Wh",
        "ENERGY, 3599999, 1.00 kWh",
        "UTILISATION, 99.6, 100%",
        "THROTTLE, 0, none",
    })
    void aReadingIsShownInAFittingUnit(Metric metric, double value, String text) {
        assertThat(Quantities.of(metric, value)).isEqualTo(text);
    }

    @Test
    void aPartIsInTheUnitOfItsWhole() {
        assertThat(Quantities.bytes(512 << 20, " of ", 80L << 30)).isEqualTo("0.5 of 80.0 GB");
    }

    @ParameterizedTest
    @CsvSource({"PT0.25S, 0.25 s, 0s", "PT42S, 42 s, 42s", "PT5M3S, 00:05:03, 5m03s", "PT52H, 2-04:00:00, 2d04h"})
    void aDurationHasAFullAndABriefForm(Duration time, String full, String brief) {
        assertThat(List.of(Quantities.duration(time), Quantities.briefDuration(time)))
                .containsExactly(full, brief);
    }
}
