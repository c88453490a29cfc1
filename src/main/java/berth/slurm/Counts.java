package berth.slurm;

import berth.model.Problem;
import berth.model.Resources;
import berth.model.Text;
import berth.slurm.option.Arguments;
import berth.slurm.option.BadOption;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The whole numbers in a job's options. */
public final class Counts {
    public static final int LARGEST = 1_000_000;

    private static final Pattern NUMBER = Pattern.compile("\\s*\\+?0*(\\d{1,7})");
    private static final Pattern NODES = Pattern.compile("\\s*\\+?(\\d{1,6})([kK]?)\\s*");

    private Counts() {}

    /** {@code option} is what a complaint calls it, such as "--ntasks". */
    public static int positive(String option, String text) {
        return atLeast(1, option, text);
    }

    public static int atLeast(int least, String option, String text) {
        Matcher number = NUMBER.matcher(text);
        int count = number.matches() ? Integer.parseInt(number.group(1)) : -1;
        if (count < least || count > LARGEST) {
            throw new Problem("Invalid numeric value \"%s\" for %s.\ngive a whole number from %d to %d"
                    .formatted(Text.printable(text), option, least, LARGEST));
        }
        return count;
    }

    /** The option's value, or null if it was not given. */
    public static @Nullable Integer of(Arguments options, String name) {
        return options.value(name, text -> positive("--" + name, text)).orElse(null);
    }

    /** "2", "2-4", or "-4" for up to four. */
    public static Resources.NodeCount nodes(String text) {
        int dash = text.indexOf('-');
        int least = dash == 0 ? 1 : nodeCount(dash < 0 ? text : text.substring(0, dash));
        int most = dash < 0 ? least : dash == text.length() - 1 ? -1 : nodeCount(text.substring(dash + 1));
        if (most < least) {
            throw badNodes("Maximum node count %d is less than minimum node count %d".formatted(most, least));
        }
        return new Resources.NodeCount(least, most);
    }

    private static int nodeCount(String text) {
        Matcher number = NODES.matcher(text);
        int count = number.matches()
                ? Integer.parseInt(number.group(1)) * (number.group(2).isEmpty() ? 1 : 1024)
                : 0;
        if (count < 1 || count > LARGEST) {
            throw badNodes("\"" + Text.printable(text) + "\" is not a valid node count");
        }
        return count;
    }

    private static BadOption badNodes(String fault) {
        return new BadOption(BadOption.Kind.VALUE, fault + "\ngive a number such as 2, or a range such as 2-4");
    }
}
