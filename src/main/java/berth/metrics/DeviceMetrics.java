package berth.metrics;

import static berth.metrics.Samples.labels;

import berth.device.Card;
import berth.device.Metric;
import berth.device.Throttle;
import berth.engine.Survey;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Each device's readings, in Prometheus's base units. A gauge names the job that has the device to itself, so no
 * reading counts twice in a sum. A counter names none, since it runs on from job to job. The label is "job_id" because
 * "job" is Prometheus's own.
 */
final class DeviceMetrics {
    private static final Family INFO = new Family("device_info", "Always 1.");
    private static final Family HOLDER = new Family("device_holder", "1 for each job that holds the device.");
    private static final Family SHARDS = new Family("device_held_shards", "Shards of the device that a job holds.");
    private static final Family OUT =
            new Family("device_out_of_service", "1 for each cause that keeps new jobs off it.");
    private static final Family THROTTLED = new Family("device_throttled", "Whether this slows the device down.");

    /** A reading's value times {@code scale} is the metric's. */
    private record Exported(Metric metric, double scale, String name, String help) {
        Family of(String subject) {
            return new Family(subject + "_" + name, help);
        }
    }

    private static final List<Exported> EXPORTED = List.of(
            new Exported(Metric.UTILISATION, 0.01, "utilisation_ratio", "Part of the time in which anything ran."),
            new Exported(Metric.MEMORY_USED, 1, "memory_used_bytes", "Memory in use."),
            new Exported(Metric.MEMORY_TOTAL, 1, "memory_size_bytes", "Memory in all."),
            new Exported(Metric.POWER, 1, "power_watts", "Power drawn."),
            new Exported(Metric.POWER_CAP, 1, "power_cap_watts", "The limit on power."),
            new Exported(Metric.TEMPERATURE, 1, "temperature_celsius", "Temperature of the processor."),
            new Exported(Metric.MEMORY_TEMPERATURE, 1, "memory_temperature_celsius", "Temperature of the memory."),
            new Exported(Metric.FREQUENCY, 1e6, "frequency_hertz", "Clock of the processor."),
            new Exported(Metric.ENERGY, 1, "energy_joules_total", "Energy used."),
            new Exported(Metric.MEMORY_ERRORS_CORRECTED, 1, "corrected_memory_errors_total", "Errors that ECC mended."),
            new Exported(Metric.MEMORY_ERRORS_UNCORRECTED, 1, "uncorrected_memory_errors_total", "Errors beyond ECC."));

    private DeviceMetrics() {}

    static void add(Survey.Entry entry, Samples samples) {
        Card card = entry.card();
        Labels device = labels(
                "node", entry.node(), "device", Integer.toString(card.device().index()));
        samples.add(
                INFO,
                device.merge(labels("id", card.id(), "maker", word(card.device().maker()), "model", card.model())),
                1);
        entry.outages().forEach(outage -> samples.keepLargest(OUT, device.add("cause", word(outage.cause())), 1));
        for (Survey.Holder holder : entry.holders()) {
            samples.add(HOLDER, device.merge(of(holder)).merge(labels("job_name", holder.name())), 1);
            if (holder.shards() > 0) {
                samples.add(SHARDS, device.merge(of(holder)), holder.shards());
            }
        }

        boolean whole =
                entry.holders().size() == 1 && entry.holders().getFirst().shards() == 0;
        Labels job = whole ? of(entry.holders().getFirst()) : Labels.EMPTY;
        addReadings("device", entry.reading().values(), device, job, samples);
        List<Map<Metric, Double>> tiles = entry.reading().tiles();
        for (int tile = 0; tile < tiles.size(); tile++) {
            addReadings("tile", tiles.get(tile), device.add("tile", Integer.toString(tile)), job, samples);
        }
        entry.reading().value(Metric.THROTTLE).map(Throttle::of).ifPresent(reasons -> {
            for (Throttle reason : Throttle.values()) {
                samples.add(THROTTLED, device.merge(job).add("cause", word(reason)), reasons.contains(reason) ? 1 : 0);
            }
        });
    }

    private static void addReadings(
            String subject, Map<Metric, Double> values, Labels place, Labels job, Samples samples) {
        for (Exported exported : EXPORTED) {
            Double value = values.get(exported.metric);
            if (value != null) {
                Family family = exported.of(subject);
                samples.add(family, family.isCounter() ? place : place.merge(job), value * exported.scale);
            }
        }
    }

    private static Labels of(Survey.Holder holder) {
        return labels("job_id", holder.job(), "user", holder.user());
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
