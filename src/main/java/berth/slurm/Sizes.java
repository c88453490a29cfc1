package berth.slurm;

import static java.util.Objects.requireNonNullElse;

import berth.model.Memory;
import berth.slurm.option.BadOption;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's sizes of memory: a whole number of megabytes, or of the unit after it. */
public final class Sizes {
    private static final Pattern SIZE = Pattern.compile("\\s*\\+?(\\d{1,12})(?:([KMGT])B?)?", Pattern.CASE_INSENSITIVE);

    private static final Memory LARGEST = new Memory(1L << 30);

    private Sizes() {}

    public static Memory parse(String option, String text) {
        return tryParse(text)
                .orElseThrow(
                        () -> BadOption.invalid(
                                option,
                                "\"" + text
                                        + "\" is not a size; give a whole number with K, M, G or T, such as 1536M or 16G, up to 1024T"));
    }

    public static Optional<Memory> tryParse(String text) {
        Matcher size = SIZE.matcher(text);
        if (!size.matches()) {
            return Optional.empty();
        }
        long number = Long.parseLong(size.group(1));
        return Optional.of(new Memory(
                        switch (requireNonNullElse(size.group(2), "M").toUpperCase(Locale.ROOT)) {
                            case "K" -> Math.ceilDiv(number, 1024);
                            case "G" -> number << 10;
                            case "T" -> number << 20;
                            default -> number;
                        }))
                .filter(memory -> !memory.exceeds(LARGEST));
    }
}
