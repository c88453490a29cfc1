package berth.slurm;

import berth.model.Caller;
import berth.model.Text;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.function.Consumer;

/** Writes dates in the caller's time zone, as {@code SLURM_TIME_FORMAT} asks: "standard", "relative" or strftime's. */
public final class DateStyle {
    private static final String VARIABLE = "SLURM_TIME_FORMAT";
    private static final String STANDARD = "standard";
    private static final String RELATIVE = "relative";

    private final ZoneId zone;
    private final String style;

    private DateStyle(ZoneId zone, String style) {
        this.zone = zone;
        this.style = style;
    }

    /** A style that makes no sense is reported, and gives way to the standard one. */
    public static DateStyle of(Caller caller, Consumer<String> errors) {
        String style = caller.variable(VARIABLE).orElse(STANDARD);
        if (!style.equals(STANDARD) && !style.equals(RELATIVE) && !style.contains("%")) {
            errors.accept("invalid %s = '%s'".formatted(VARIABLE, Text.printable(style)));
            style = STANDARD;
        }
        return new DateStyle(caller.timeZone(), style);
    }

    public String write(Instant instant) {
        ZonedDateTime time = instant.atZone(zone);
        return switch (style) {
            case STANDARD -> Times.date(instant, zone);
            case RELATIVE -> Strftime.format(relativeFormat(time.toLocalDate()), time);
            default -> Strftime.format(style, time);
        };
    }

    public String write(Optional<Instant> instant, String ifUnknown) {
        return instant.map(this::write).orElse(ifUnknown);
    }

    /** The line above a long listing, which no variable changes. */
    public String heading(Instant now) {
        return Strftime.format("%c%n", now.atZone(zone));
    }

    private String relativeFormat(LocalDate day) {
        LocalDate today = LocalDate.now(zone);
        if (day.getYear() != today.getYear()) {
            return "%-d %b %Y";
        }
        int ahead = day.getDayOfYear() - today.getDayOfYear();
        return switch (ahead) {
            case -1 -> "Ystday %H:%M";
            case 0 -> "%H:%M:%S";
            case 1 -> "Tomorr %H:%M";
            default -> ahead > 0 && ahead < 7 ? "%a %H:%M" : "%-d %b %H:%M";
        };
    }
}
