package berth.model;

import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sets of small numbers as Linux writes those of CPUs and NUMA nodes: "0-3,8". */
public final class CpuLists {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,5})(?:-(\\d{1,5}))?");

    private CpuLists() {}

    /** In rising order; empty if the text is no such list. */
    public static Optional<List<Integer>> parse(String text) {
        var members = new BitSet();
        for (String item : Text.words(text, ',')) {
            Matcher range = RANGE.matcher(item);
            if (!range.matches()) {
                return Optional.empty();
            }
            int first = Integer.parseInt(range.group(1));
            int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (last < first) {
                return Optional.empty();
            }
            members.set(first, last + 1);
        }
        return Optional.of(members.stream().boxed().toList());
    }

    public static String format(Collection<Integer> numbers) {
        var members = new BitSet();
        numbers.forEach(members::set);
        var text = new StringJoiner(",");
        for (int first = members.nextSetBit(0), end; first >= 0; first = members.nextSetBit(end)) {
            end = members.nextClearBit(first);
            text.add(end - first == 1 ? Integer.toString(first) : first + "-" + (end - 1));
        }
        return text.toString();
    }
}
