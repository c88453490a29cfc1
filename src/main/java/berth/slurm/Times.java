package berth.slurm;

import static java.util.Objects.requireNonNullElse;

import berth.model.Text;
import berth.model.TimeLimit;
import berth.slurm.option.BadOption;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's time limits, durations and dates. */
public final class Times {
    private static final Pattern LIMIT = Pattern.compile("(?:(\\d{1,9})-)?(\\d{1,9}(?::\\d{1,9}){0,2})?");
    private static final long LONGEST_LIMIT_DAYS = 36_500;
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss", Locale.ROOT);

    private Times() {}

    public static TimeLimit parseLimit(String option, String text) {
        return tryParseLimit(text)
                .orElseThrow(() -> BadOption.invalid(
                        option,
                        "\"" + text + "\" is not a time; give minutes (90), HH:MM:SS (1:30:00) or DAYS-HOURS (2-12)"));
    }

    /** Seconds round up to a minute. With days the first number is hours; without, a pair is minutes and seconds. */
    public static Optional<TimeLimit> tryParseLimit(String text) {
        if (text.equals("-1") || text.equalsIgnoreCase("UNLIMITED") || text.equalsIgnoreCase("INFINITE")) {
            return Optional.of(TimeLimit.UNLIMITED);
        }
        Matcher limit = LIMIT.matcher(text);
        if (text.isEmpty() || !limit.matches()) {
            return Optional.empty();
        }
        List<String> parts = Text.split(requireNonNullElse(limit.group(2), "0"), ':');
        long seconds = limit.group(1) == null ? 0 : Long.parseLong(limit.group(1)) * 86_400;
        long unit = limit.group(1) != null || parts.size() == 3 ? 3600 : 60;
        for (String part : parts) {
            seconds += Long.parseLong(part) * unit;
            unit /= 60;
        }
        return seconds > LONGEST_LIMIT_DAYS * 86_400
                ? Optional.empty()
                : Optional.of(new TimeLimit(Math.ceilDiv(seconds, 60)));
    }

    /** As squeue writes it: "0:07", "1:30:00", "2-03:00:00". */
    public static String compact(Duration time) {
        if (time.toDays() > 0) {
            return full(time);
        }
        return time.toHours() > 0
                ? time.toHours() + ":" + twoDigits(time.toMinutesPart()) + ":" + twoDigits(time.toSecondsPart())
                : time.toMinutes() + ":" + twoDigits(time.toSecondsPart());
    }

    /** As sacct and scontrol write it: "00:00:07", "2-03:00:00". */
    public static String full(Duration time) {
        return (time.toDays() > 0 ? time.toDays() + "-" : "") + twoDigits(time.toHoursPart()) + ":"
                + twoDigits(time.toMinutesPart()) + ":" + twoDigits(time.toSecondsPart());
    }

    /** As sacct writes CPU time: with milliseconds while under an hour. */
    public static String cpu(Duration time) {
        if (time.toHours() > 0 || time.toMillis() == 0) {
            return full(time);
        }
        return String.format(
                Locale.ROOT, "%02d:%02d.%03d", time.toMinutes(), time.toSecondsPart(), time.toMillisPart());
    }

    public static String limit(TimeLimit limit, Function<Duration, String> style) {
        return limit.duration().map(style).orElse("UNLIMITED");
    }

    public static String date(Instant instant, ZoneId zone) {
        return DATE.format(instant.atZone(zone));
    }

    private static String twoDigits(int number) {
        return number < 10 ? "0" + number : Integer.toString(number);
    }
}
