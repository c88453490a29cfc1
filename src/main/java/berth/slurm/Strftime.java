package berth.slurm;

import java.time.ZonedDateTime;
import java.time.temporal.IsoFields;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The C library's date formats, in the C locale. As there, a conversion that is unknown stands for itself. */
final class Strftime {
    private static final Pattern CONVERSION = Pattern.compile("%([-_0^]?)[EO]?(.)");

    /** Java's own formatter gives these letters the same meaning. */
    private static final String AS_IN_JAVA = "aAbBCdDFhHIjmMrRsSTyYzZ";

    private Strftime() {}

    static String format(String format, ZonedDateTime time) {
        return CONVERSION
                .matcher(format)
                .replaceAll(conversion ->
                        Matcher.quoteReplacement(convert(conversion.group(2).charAt(0), time)
                                .map(text -> flagged(conversion.group(1), text))
                                .orElse(conversion.group())));
    }

    private static String flagged(String flag, String text) {
        return switch (flag) {
            case "-" -> text.replaceFirst("^[0 ]+(?=\\d+$)", "");
            case "_" -> text.replaceAll("\\G0(?=\\d+$)", " ");
            case "0" -> text.replaceAll("\\G (?=\\d+$)", "0");
            case "^" -> text.toUpperCase(Locale.ROOT);
            default -> text;
        };
    }

    private static Optional<String> convert(char letter, ZonedDateTime time) {
        return Optional.ofNullable(
                switch (letter) {
                    case 'e', 'k', 'l' -> "%2s".formatted(String.format(Locale.US, "%t" + letter, time));
                    case 'c' -> format("%a %b %e %T %Y", time);
                    case 'x' -> format("%D", time);
                    case 'X' -> format("%T", time);
                    case 'p' -> time.getHour() < 12 ? "AM" : "PM";
                    case 'P' -> time.getHour() < 12 ? "am" : "pm";
                    case 'u' -> Integer.toString(time.getDayOfWeek().getValue());
                    case 'w' -> Integer.toString(time.getDayOfWeek().getValue() % 7);
                    case 'G' -> Integer.toString(time.get(IsoFields.WEEK_BASED_YEAR));
                    case 'V' -> String.format(Locale.US, "%02d", time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
                    case 'n' -> "\n";
                    case 't' -> "\t";
                    case '%' -> "%";
                    default -> AS_IN_JAVA.indexOf(letter) < 0 ? null : String.format(Locale.US, "%t" + letter, time);
                });
    }
}
