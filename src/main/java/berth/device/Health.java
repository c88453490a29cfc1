package berth.device;

import static java.util.stream.Collectors.joining;

import berth.device.Symptom.Check;
import berth.device.Symptom.Grade;
import berth.model.Text;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The health checks. Only what could spoil a job's results is a failure; what only slows it down is a warning. */
public final class Health {
    /** For a device that does not tell its own limit. */
    private static final double HOT_CELSIUS = 90;

    private static final String UNREPORTED = "not reported";

    private Health() {}

    /** One for each check, in their order. */
    public static List<Symptom> of(Card card, Reading reading) {
        return List.of(
                driver(card, reading), ecc(reading), throttling(reading), temperature(reading), pcie(card, reading));
    }

    /** Why the device must be taken out of service, if it must. */
    public static Optional<String> failure(Card card, Reading reading) {
        return Stream.of(driver(card, reading), ecc(reading))
                .filter(symptom -> symptom.grade() == Grade.FAILED)
                .map(Symptom::detail)
                .findFirst();
    }

    private static Symptom driver(Card card, Reading reading) {
        if (!reading.faults().isEmpty()) {
            return new Symptom(Check.DRIVER, Grade.FAILED, String.join("; ", reading.faults()));
        }
        return reading.values().isEmpty()
                ? new Symptom(Check.DRIVER, Grade.UNKNOWN, "no reading")
                : new Symptom(Check.DRIVER, Grade.OK, "answers through " + card.source());
    }

    private static Symptom ecc(Reading reading) {
        Optional<Long> uncorrected = sum(reading, Metric.MEMORY_ERRORS_UNCORRECTED, Metric.CACHE_ERRORS_UNCORRECTED);
        long corrected = sum(reading, Metric.MEMORY_ERRORS_CORRECTED, Metric.CACHE_ERRORS_CORRECTED)
                .orElse(0L);
        if (uncorrected.isEmpty()) {
            return new Symptom(Check.ECC, Grade.UNKNOWN, UNREPORTED);
        }
        if (uncorrected.get() > 0) {
            return new Symptom(
                    Check.ECC,
                    Grade.FAILED,
                    Text.count(uncorrected.get(), "uncorrected ECC error") + "; a reset of the device clears that");
        }
        return new Symptom(
                Check.ECC, Grade.OK, corrected == 0 ? "no errors" : Text.count(corrected, "error") + ", all corrected");
    }

    private static Symptom throttling(Reading reading) {
        Optional<List<Throttle>> reasons = reading.value(Metric.THROTTLE).map(Throttle::of);
        if (reasons.isEmpty()) {
            return new Symptom(Check.THROTTLING, Grade.UNKNOWN, UNREPORTED);
        }
        if (reasons.get().isEmpty()) {
            return new Symptom(Check.THROTTLING, Grade.OK, "none");
        }
        return new Symptom(
                Check.THROTTLING,
                reasons.get().equals(List.of(Throttle.SETTING)) ? Grade.OK : Grade.WARNING,
                reasons.get().stream().map(Health::words).collect(joining(" and ", "slowed by ", "")));
    }

    private static String words(Throttle reason) {
        return switch (reason) {
            case POWER -> "its power cap";
            case HEAT -> "heat";
            case HARDWARE -> "a hardware brake";
            case SETTING -> "a clock setting";
        };
    }

    private static Symptom temperature(Reading reading) {
        Optional<Double> celsius = reading.value(Metric.TEMPERATURE);
        if (celsius.isEmpty()) {
            return new Symptom(Check.TEMPERATURE, Grade.UNKNOWN, UNREPORTED);
        }
        Optional<Double> limit = reading.value(Metric.TEMPERATURE_LIMIT).filter(degrees -> degrees > 0);
        return new Symptom(
                Check.TEMPERATURE,
                celsius.get() >= limit.orElse(HOT_CELSIUS) ? Grade.WARNING : Grade.OK,
                Math.round(celsius.get()) + " C"
                        + limit.map(degrees -> "; it slows down at " + Math.round(degrees) + " C")
                                .orElse(""));
    }

    private static Symptom pcie(Card card, Reading reading) {
        if (card.sharesHostMemory() || card.integrated()) {
            return new Symptom(Check.PCIE, Grade.OK, "it is joined to the processor, so the width does not matter");
        }
        Optional<Long> width = reading.value(Metric.PCIE_WIDTH).map(Math::round);
        Optional<Long> full = reading.value(Metric.PCIE_FULL_WIDTH).map(Math::round);
        if (width.isEmpty() || full.isEmpty()) {
            return new Symptom(
                    Check.PCIE,
                    Grade.UNKNOWN,
                    width.map(lanes -> "x" + lanes + "; its full width is not reported")
                            .orElse(UNREPORTED));
        }
        return width.get() < full.get()
                ? new Symptom(Check.PCIE, Grade.WARNING, "x" + width.get() + " of x" + full.get())
                : new Symptom(Check.PCIE, Grade.OK, "x" + width.get());
    }

    private static Optional<Long> sum(Reading reading, Metric... counts) {
        return Stream.of(counts)
                .flatMap(count -> reading.value(count).stream())
                .map(Math::round)
                .reduce(Long::sum);
    }
}
