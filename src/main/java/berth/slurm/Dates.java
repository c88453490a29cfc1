package berth.slurm;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import berth.model.Problem;
import berth.model.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Slurm's ways to name a moment: "now+2hours", "16:00", "tomorrow noon", "01/20/27", "2027-01-20T12:34". */
public final class Dates {
    /** What "16:00" or "01/20" means once it has passed. */
    public enum Lean {
        /** The next one. */
        FUTURE,
        /** Today's, or this year's. */
        PAST
    }

    private static final Pattern EPOCH = Pattern.compile("uts(\\d{1,11})");
    private static final Pattern NOW = anyCase("now");
    private static final Pattern OFFSET = anyCase("([+-]\\d{1,9}+)\\s*");
    private static final Pattern UNIT = anyCase("(second|minute|hour|day|week)s?");
    private static final Pattern SEPARATOR = Pattern.compile("[\\s\\-T]");
    private static final Pattern NAMED_DAY = anyCase("today|tomorrow");
    private static final Map<String, Integer> HOURS =
            Map.of("midnight", 0, "elevenses", 11, "noon", 12, "fika", 15, "teatime", 16);
    private static final Pattern NAMED_HOUR = anyCase(String.join("|", HOURS.keySet()));
    private static final Pattern CLOCK = anyCase("(\\d\\d?):(\\d\\d)(?::(\\d\\d))?(?:\\s*([ap])m)?");
    private static final Pattern ISO_DAY = anyCase("(?<year>\\d{4})-(?<month>\\d\\d)-(?<day>\\d\\d)");
    private static final Pattern AMERICAN_DAY =
            anyCase("(?<month>\\d\\d?+)[/.]?(?<day>\\d\\d?+)(?:[/.]?(?<year>\\d\\d))?");

    private final String text;
    private final ZonedDateTime now;
    private final Matcher part;
    private int position;
    private @Nullable LocalTime time;
    private @Nullable LocalDate day;
    private boolean namesYear;

    private Dates(String text, ZonedDateTime now) {
        this.text = text;
        this.now = now.truncatedTo(ChronoUnit.SECONDS);
        this.part = NOW.matcher(text);
    }

    /** Days and times of day are in the zone of {@code now}. */
    public static Instant parse(String text, ZonedDateTime now, Lean lean) {
        return new Dates(text, now).read(lean);
    }

    private Instant read(Lean lean) {
        if (take(EPOCH)) {
            return atEnd(Instant.ofEpochSecond(Long.parseLong(part.group(1))));
        }
        if (take(NOW)) {
            return atEnd(now.toInstant().plus(offset()));
        }
        while (position < text.length()) {
            readPart();
        }
        if (time == null && day == null) {
            throw invalidAt(0);
        }
        ZonedDateTime moment = requireNonNullElse(day, now.toLocalDate())
                .atTime(requireNonNullElse(time, LocalTime.MIDNIGHT))
                .atZone(now.getZone());
        if (lean == Lean.FUTURE && !namesYear && moment.isBefore(now)) {
            moment = day == null ? moment.plusDays(1) : moment.plusYears(1);
        }
        return moment.toInstant();
    }

    private Duration offset() {
        if (!take(OFFSET)) {
            return Duration.ZERO;
        }
        long count = Long.parseLong(part.group(1));
        int lastDigit = part.end(1) - 1;
        if (position == text.length()) {
            return Duration.ofSeconds(count);
        }
        if (!take(UNIT)) {
            throw invalidAt(lastDigit);
        }
        return ChronoUnit.valueOf(part.group(1).toUpperCase(Locale.ROOT) + "S")
                .getDuration()
                .multipliedBy(count);
    }

    private void readPart() {
        if (take(NAMED_DAY)) {
            day = now.toLocalDate().plusDays(part.group().equalsIgnoreCase("today") ? 0 : 1);
            namesYear = true;
        } else if (take(NAMED_HOUR)) {
            time = LocalTime.of(requireNonNull(HOURS.get(part.group().toLowerCase(Locale.ROOT))), 0);
        } else if (take(CLOCK)) {
            time = clock();
        } else if (take(ISO_DAY) || take(AMERICAN_DAY)) {
            day = calendarDay();
            namesYear = part.group("year") != null;
        } else if (!take(SEPARATOR)) {
            throw invalidAt(position);
        }
    }

    private LocalTime clock() {
        int hour = number(1, 0, 23);
        if (part.group(4) != null) {
            boolean afternoon = part.group(4).equalsIgnoreCase("p");
            if (afternoon && hour > 12) {
                throw invalidAt(part.start(4));
            }
            hour = (hour == 12 ? 0 : hour) + (afternoon ? 12 : 0);
        }
        return LocalTime.of(hour, number(2, 0, 59), part.group(3) == null ? 0 : number(3, 0, 59));
    }

    /** As in Slurm, the 31st of a short month runs over into the next. */
    private LocalDate calendarDay() {
        String digits = part.group("year");
        int year = digits == null ? now.getYear() : Integer.parseInt(digits) + (digits.length() == 2 ? 2000 : 0);
        return YearMonth.of(year, number("month", 12)).atDay(1).plusDays(number("day", 31) - 1L);
    }

    private int number(String group, int most) {
        return number(requireNonNull(part.namedGroups().get(group)), 1, most);
    }

    private int number(int group, int least, int most) {
        int number = Integer.parseInt(part.group(group));
        if (number < least || number > most) {
            throw invalidAt(part.start(group));
        }
        return number;
    }

    private boolean take(Pattern pattern) {
        boolean found = part.usePattern(pattern).region(position, text.length()).lookingAt();
        position = found ? part.end() : position;
        return found;
    }

    private Instant atEnd(Instant moment) {
        if (position < text.length()) {
            throw invalidAt(position);
        }
        return moment;
    }

    private Problem invalidAt(int place) {
        return new Problem("Invalid time specification (pos=" + place + "): " + Text.printable(text)
                + "\ngive a time such as 16:00, now+2hours, tomorrow or 2030-01-20T12:34");
    }

    private static Pattern anyCase(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
    }
}
