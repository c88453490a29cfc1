package berth.slurm;

import static java.util.Objects.requireNonNullElse;

import berth.model.Problem;
import berth.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Slurm's folded lists of node names, such as "gpu[01-03,07],login". */
public final class HostList {
    public static final int MOST_NAMES = 10_000;
    private static final Pattern ITEM = Pattern.compile("([\\w.-]*+)(?:\\[([\\d,-]++)]([\\w.-]*+))?(?:,(?!$)|$)");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");
    private static final Pattern NUMBERED = Pattern.compile("(.*?)(\\d{1,9})");

    private HostList() {}

    public static List<String> expand(String list) {
        var names = new ArrayList<String>();
        Matcher item = ITEM.matcher(list);
        int position = 0;
        do {
            if (!item.region(position, list.length()).lookingAt()
                    || (item.group(1).isEmpty() && item.group(2) == null)) {
                throw notAList(list);
            }
            if (item.group(2) == null) {
                add(names, item.group(1));
            } else {
                for (String text : Text.split(item.group(2), ',')) {
                    numbers(text, list).forEach(number -> add(names, item.group(1) + number + item.group(3)));
                }
            }
            position = item.end();
        } while (position < list.length());
        return names;
    }

    /** Keeps the order of the names. A name alone has no brackets. */
    public static String fold(List<String> names) {
        var items = new StringJoiner(",");
        for (int start = 0, end; start < names.size(); start = end) {
            String prefix = prefixOf(names.get(start));
            end = start + 1;
            while (prefix != null && end < names.size() && prefix.equals(prefixOf(names.get(end)))) {
                end++;
            }
            items.add(
                    prefix == null || end == start + 1 ? names.get(start) : bracket(prefix, names.subList(start, end)));
        }
        return items.toString();
    }

    private static String bracket(String prefix, List<String> names) {
        List<String> numbers =
                names.stream().map(name -> name.substring(prefix.length())).toList();
        var ranges = new StringJoiner(",", prefix + "[", "]");
        for (int start = 0, end; start < numbers.size(); start = end) {
            String first = numbers.get(start);
            end = start + 1;
            while (end < numbers.size()
                    && numbers.get(end).equals(padded(Integer.parseInt(first) + end - start, first))) {
                end++;
            }
            ranges.add(end == start + 1 ? first : first + "-" + numbers.get(end - 1));
        }
        return ranges.toString();
    }

    private static @Nullable String prefixOf(String name) {
        Matcher numbered = NUMBERED.matcher(name);
        return numbered.matches() ? numbered.group(1) : null;
    }

    private static Stream<String> numbers(String text, String list) {
        Matcher range = RANGE.matcher(text);
        if (!range.matches()) {
            throw notAList(list);
        }
        String first = range.group(1);
        int last = Integer.parseInt(requireNonNullElse(range.group(2), first));
        if (last < Integer.parseInt(first)) {
            throw notAList(list);
        }
        return IntStream.rangeClosed(Integer.parseInt(first), last).mapToObj(number -> padded(number, first));
    }

    private static String padded(int number, String like) {
        String digits = Integer.toString(number);
        return "0".repeat(Math.max(0, like.length() - digits.length())) + digits;
    }

    private static void add(List<String> names, String name) {
        if (names.size() == MOST_NAMES) {
            throw new Problem("a list of nodes may have " + MOST_NAMES + " names at most");
        }
        names.add(name);
    }

    private static Problem notAList(String list) {
        return new Problem(
                "\"%s\" is not a list of node names, such as gpu[01-04],login".formatted(Text.printable(list)));
    }
}
