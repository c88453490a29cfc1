package berth.slurm;

import static java.util.Objects.requireNonNullElse;

import berth.model.Problem;
import berth.model.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Slurm's folded lists of node names, such as "gpu[01-03,07],login" or "rack[1-2]n[1-4]". */
public final class HostList {
    /** Slurm's limit for one range, which here holds for the whole list. */
    public static final int MOST_NAMES = 65_536;

    private static final int LONGEST_NAME = 255;
    private static final int MOST_DIGITS = 9;
    private static final Pattern PIECE = Pattern.compile("([\\w.-]++)|\\[([\\d,-]++)]|[,\\s]++");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

    private static final Pattern NUMBER = Pattern.compile("(?<!\\d)[1-9]\\d*");

    private HostList() {}

    /** Commas or spaces separate the names, of which there must be at least one. */
    public static List<String> expand(String list) {
        var names = new ArrayList<String>();
        List<String> stems = List.of("");
        Matcher piece = PIECE.matcher(list + ",");
        for (int position = 0; position <= list.length(); position = piece.end()) {
            if (!piece.region(position, list.length() + 1).lookingAt()) {
                throw notAList(list);
            }
            if (piece.group(1) != null) {
                stems = product(stems, List.of(piece.group(1)));
            } else if (piece.group(2) != null) {
                stems = product(stems, numbers(piece.group(2), list));
            } else if (!stems.getFirst().isEmpty()) {
                checkCount((long) names.size() + stems.size());
                names.addAll(stems);
                stems = List.of("");
            }
        }
        if (names.isEmpty()) {
            throw notAList(list);
        }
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

    /** By prefix and then by number, so that n9 comes before n10, and c5-2 before c10-1. */
    public static List<String> sorted(Collection<String> names) {
        if (names.size() < 2) {
            return List.copyOf(names);
        }
        record Keyed(String prefix, String name) {}
        var keys = new HashMap<String, String>();
        return names.stream()
                .map(name -> new Keyed(
                        keys.computeIfAbsent(requireNonNullElse(prefixOf(name), name), HostList::sortKey), name))
                .sorted(Comparator.comparing(Keyed::prefix)
                        .thenComparingInt(keyed -> keyed.name.length())
                        .thenComparing(Keyed::name))
                .map(Keyed::name)
                .toList();
    }

    /** Each number goes by its length first. One with a leading zero goes by its digits, as in Slurm. */
    private static String sortKey(String prefix) {
        return NUMBER.matcher(prefix)
                .replaceAll(number -> "1%03d%s".formatted(number.group().length(), number.group()));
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

    /** What stands before the number that the name ends in, if it does. */
    private static @Nullable String prefixOf(String name) {
        int start = name.length();
        while (start > 0
                && name.length() - start < MOST_DIGITS
                && name.charAt(start - 1) >= '0'
                && name.charAt(start - 1) <= '9') {
            start--;
        }
        return start == name.length() ? null : name.substring(0, start);
    }

    private static List<String> product(List<String> stems, List<String> endings) {
        checkCount((long) stems.size() * endings.size());
        if (stems.getLast().length() + endings.getLast().length() > LONGEST_NAME) {
            throw new Problem("a node's name may have " + LONGEST_NAME + " characters at most");
        }
        var longer = new ArrayList<String>();
        stems.forEach(stem -> endings.forEach(ending -> longer.add(stem + ending)));
        return longer;
    }

    private static List<String> numbers(String ranges, String list) {
        var numbers = new ArrayList<String>();
        for (String text : Text.split(ranges, ',')) {
            Matcher range = RANGE.matcher(text);
            if (!range.matches()) {
                checkCount(text.matches("\\d+-[1-9]\\d{9,}") ? Long.MAX_VALUE : 0);
                throw notAList(list);
            }
            String first = range.group(1);
            int least = Integer.parseInt(first);
            int most = Integer.parseInt(requireNonNullElse(range.group(2), first));
            if (most < least) {
                throw notAList(list);
            }
            checkCount(numbers.size() + 1L + most - least);
            IntStream.rangeClosed(least, most).forEach(number -> numbers.add(padded(number, first)));
        }
        return numbers;
    }

    private static String padded(int number, String like) {
        String digits = Integer.toString(number);
        return "0".repeat(Math.max(0, like.length() - digits.length())) + digits;
    }

    public static void checkCount(long names) {
        if (names > MOST_NAMES) {
            throw new Problem("a list of nodes may have " + MOST_NAMES + " names at most");
        }
    }

    private static Problem notAList(String list) {
        return new Problem(
                "\"%s\" is not a list of node names, such as gpu[01-04],login".formatted(Text.printable(list)));
    }
}
