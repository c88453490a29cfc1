package berth.device;

import static java.util.stream.Collectors.joining;

import berth.slurm.Times;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Amounts as people read them, in ASCII. A GB is 1024 MB, as it is to {@code --mem}. */
public final class Quantities {
    private static final List<String> BYTE_UNITS = List.of("B", "KB", "MB", "GB", "TB", "PB");
    private static final double JOULES_IN_A_WATT_HOUR = 3600;

    private Quantities() {}

    /** "512 B", "3.5 MB", "640 GB". */
    public static String bytes(double bytes) {
        int unit = byteUnit(bytes);
        return scaled(bytes, unit) + " " + BYTE_UNITS.get(unit);
    }

    public static String bytes(long bytes) {
        return bytes((double) bytes);
    }

    /** "6.0/80.0 GB" or, with " of " between them, "6.0 of 80.0 GB". Both are in the whole's unit. */
    public static String bytes(double part, String between, double whole) {
        return scaled(part, byteUnit(whole)) + between + bytes(whole);
    }

    public static String watts(double watts) {
        return Math.round(watts) < 10_000 ? Math.round(watts) + " W" : figure(watts / 1000, 1) + " kW";
    }

    /** "0.26 Wh", "12.5 Wh", "3.40 kWh". */
    public static String energy(double joules) {
        double wattHours = joules / JOULES_IN_A_WATT_HOUR;
        if (wattHours < 1) {
            return (wattHours > 0 && wattHours < 0.01 ? "<0.01" : decimals(wattHours, 2)) + " Wh";
        }
        return Math.round(wattHours) < 1000 ? figure(wattHours, 1) + " Wh" : figure(wattHours / 1000, 2) + " kWh";
    }

    /** Of a number from 0 to 100. */
    public static String percent(double percent) {
        return Math.round(percent) + "%";
    }

    public static String celsius(double degrees) {
        return Math.round(degrees) + " C";
    }

    /** "0.25 s", "42 s", and from a minute on as Slurm writes it: "00:05:00", "2-00:00:00". */
    public static String duration(Duration time) {
        if (time.toMinutes() > 0) {
            return Times.full(time);
        }
        // A real Slurm counts whole seconds.
        return time.toMillisPart() == 0 ? time.toSeconds() + " s" : decimals(time.toMillis() / 1000.0, 2) + " s";
    }

    /** Its two largest units: "42s", "5m03s", "3h20m", "2d04h". */
    public static String briefDuration(Duration time) {
        if (time.toDays() > 0) {
            return String.format(Locale.ROOT, "%dd%02dh", time.toDays(), time.toHoursPart());
        }
        if (time.toHours() > 0) {
            return String.format(Locale.ROOT, "%dh%02dm", time.toHours(), time.toMinutesPart());
        }
        return time.toMinutes() > 0
                ? String.format(Locale.ROOT, "%dm%02ds", time.toMinutes(), time.toSecondsPart())
                : Math.max(0, time.toSeconds()) + "s";
    }

    /** A reading in its metric's own unit. */
    public static String of(Metric metric, double value) {
        return switch (metric.unit()) {
            case PERCENT -> percent(value);
            case WATTS -> watts(value);
            case JOULES -> energy(value);
            case MEGAHERTZ -> Math.round(value) + " MHz";
            case CELSIUS -> celsius(value);
            case BYTES -> bytes(value);
            case BYTES_PER_SECOND -> bytes(value) + "/s";
            case COUNT -> Long.toString(Math.round(value));
            case FLAGS -> throttling(Throttle.of(value));
        };
    }

    /** With so many digits after the point, whatever the locale. */
    public static String decimals(double value, int places) {
        return String.format(Locale.ROOT, "%." + places + "f", value);
    }

    private static String throttling(List<Throttle> reasons) {
        return reasons.isEmpty()
                ? "none"
                : reasons.stream()
                        .map(reason -> reason.name().toLowerCase(Locale.ROOT))
                        .collect(joining("+"));
    }

    private static int byteUnit(double bytes) {
        int unit = 0;
        while (unit < BYTE_UNITS.size() - 1 && Math.round(Math.scalb(bytes, -10 * unit)) >= 1024) {
            unit++;
        }
        return unit;
    }

    private static String scaled(double bytes, int unit) {
        return figure(Math.scalb(bytes, -10 * unit), unit == 0 ? 0 : 1);
    }

    /** From 100 on, a fraction says nothing. */
    private static String figure(double value, int places) {
        return decimals(value, value >= 99.95 ? 0 : places);
    }
}
