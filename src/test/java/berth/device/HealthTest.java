package berth.device;

import static org.assertj.core.api.Assertions.assertThat;

import berth.device.Symptom.Check;
import berth.device.Symptom.Grade;
import berth.model.Device;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class HealthTest {
    private static final Card CARD = Card.of(Device.of("GPU-a", 0, "a100", Device.Maker.NVIDIA), "A100", "NVML");
    private static final Instant NOON = Instant.parse("2026-01-01T12:00:00Z");
    private static final Optional<String> LOST = Optional.of("it is lost");
    private static final Optional<String> WELL = Optional.empty();

    @Test
    void whatIsNotReportedIsUnknownAndNoFailure() {
        Reading nothing = Reading.of("GPU-a", Map.of());

        assertThat(Health.of(CARD, nothing)).extracting(Symptom::check).containsExactly(Check.values());
        assertThat(Health.of(CARD, nothing)).extracting(Symptom::grade).containsOnly(Grade.UNKNOWN);
        assertThat(Health.failure(CARD, nothing)).isEmpty();
    }

    @Test
    void aHotThrottledCardOnANarrowLinkStaysInService() {
        Reading slow = Reading.of(
                "GPU-a",
                Map.of(
                        Metric.TEMPERATURE, 89.0,
                        Metric.TEMPERATURE_LIMIT, 89.0,
                        Metric.THROTTLE, Throttle.flags(Set.of(Throttle.POWER, Throttle.HEAT)),
                        Metric.PCIE_WIDTH, 4.0,
                        Metric.PCIE_FULL_WIDTH, 16.0,
                        Metric.MEMORY_ERRORS_CORRECTED, 7.0,
                        Metric.MEMORY_ERRORS_UNCORRECTED, 0.0));

        assertThat(Health.of(CARD, slow))
                .containsExactly(
                        new Symptom(Check.DRIVER, Grade.OK, "answers through NVML"),
                        new Symptom(Check.ECC, Grade.OK, "7 errors, all corrected"),
                        new Symptom(Check.THROTTLING, Grade.WARNING, "slowed by its power cap and heat"),
                        new Symptom(Check.TEMPERATURE, Grade.WARNING, "89 C; it slows down at 89 C"),
                        new Symptom(Check.PCIE, Grade.WARNING, "x4 of x16"));
        assertThat(Health.failure(CARD, slow)).isEmpty();
    }

    @Test
    void aFaultOrAnUncorrectedErrorIsAFailure() {
        assertThat(Health.failure(CARD, Reading.faulty("GPU-a", "it is lost"))).isEqualTo(LOST);
        for (Metric errors : List.of(Metric.MEMORY_ERRORS_UNCORRECTED, Metric.CACHE_ERRORS_UNCORRECTED)) {
            assertThat(Health.failure(CARD, Reading.of("GPU-a", Map.of(errors, 2.0)))
                            .orElseThrow())
                    .startsWith("2 uncorrected ECC errors");
        }
    }

    @Test
    void aGb10WithALinkOfWidthOneIsHealthy() {
        Reading gb10 = Reading.of("GPU-a", Map.of(Metric.PCIE_WIDTH, 1.0, Metric.PCIE_FULL_WIDTH, 16.0));

        assertThat(Health.of(CARD.withSharesHostMemory(true), gb10))
                .extracting(Symptom::grade)
                .containsOnly(Grade.OK, Grade.UNKNOWN);
    }

    @Test
    void aDeviceThatKeepsFailingStaysOutLongerEachTime() {
        var probation = new Probation();
        assertThat(probation.after(WELL, NOON)).isEmpty();

        assertThat(probation.after(LOST, NOON)).isEqualTo(LOST);
        assertThat(probation.after(WELL, NOON.plusSeconds(2)).orElseThrow()).contains("3 s", "it is lost");
        assertThat(probation.after(WELL, NOON.plusSeconds(3))).isEmpty();

        probation.after(LOST, NOON.plusSeconds(10));
        assertThat(probation.after(WELL, NOON.plusSeconds(15))).isPresent();
        assertThat(probation.after(WELL, NOON.plusSeconds(16))).isEmpty();

        probation.after(LOST, NOON.plusSeconds(3600));
        assertThat(probation.after(WELL, NOON.plusSeconds(3603))).isEmpty();
    }

    @Test
    void aDeviceThatFailsEveryOtherReadingDoesNotFlap() {
        var probation = new Probation();
        for (int second = 0; second < 3600; second += 4) {
            assertThat(probation.after(LOST, NOON.plusSeconds(second))).isPresent();
            assertThat(probation.after(WELL, NOON.plusSeconds(second + 2))).isPresent();
        }
    }
}
