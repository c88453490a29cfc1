package berth.usage;

import berth.device.Metric;
import berth.device.Reading;
import berth.model.Device;
import java.util.Map;

/** Whether a GPU is at work. Reports and the idle policy share this one rule. */
public enum Activity {
    BUSY,
    IDLE,
    UNKNOWN;

    /** A display or a monitor alone can show 1%. */
    public static final double LEAST_BUSY_PERCENT = 2;

    /** Of the power cap. Between the two, a GPU that holds data may be waiting or lightly used. */
    public static final double IDLE_POWER = 0.2, BUSY_POWER = 0.35;

    private static final long MOST_BYTES_WHEN_EMPTY = 256L << 20;

    /** A Gaudi card that nobody has opened shows up to 768 MiB, and the first generation about 15%. */
    private static final long MOST_BYTES_WHEN_EMPTY_ON_GAUDI = 1L << 30;

    private static final double MOST_PERCENT_WHEN_EMPTY_ON_GAUDI = 25;

    /** By utilisation where that is known, and otherwise by memory and power. */
    public static Activity of(Device.Maker maker, Reading reading) {
        Map<Metric, Double> values = reading.values();
        Double memory = values.get(Metric.MEMORY_USED);
        boolean empty = memory != null && isEmpty(maker, memory);
        Double utilisation = values.get(Metric.UTILISATION);
        if (utilisation != null) {
            double least = empty && maker == Device.Maker.GAUDI ? MOST_PERCENT_WHEN_EMPTY_ON_GAUDI : LEAST_BUSY_PERCENT;
            return utilisation < least ? IDLE : BUSY;
        }
        Double power = values.get(Metric.POWER);
        Double cap = values.get(Metric.POWER_CAP);
        if (power == null || cap == null || cap <= 0) {
            // A small program can work in very little memory.
            return empty && reading.clients().isEmpty() ? IDLE : UNKNOWN;
        }
        if (power >= cap * BUSY_POWER) {
            // Some cards draw this much at rest.
            return empty ? UNKNOWN : BUSY;
        }
        return empty || power < cap * IDLE_POWER ? IDLE : UNKNOWN;
    }

    /** Whether this much memory in use is no more than the driver's own. */
    public static boolean isEmpty(Device.Maker maker, double bytes) {
        return bytes <= (maker == Device.Maker.GAUDI ? MOST_BYTES_WHEN_EMPTY_ON_GAUDI : MOST_BYTES_WHEN_EMPTY);
    }
}
