package berth.slurm;

import static java.util.Objects.requireNonNullElse;

import berth.model.Indices;
import berth.model.Request;
import berth.model.Text;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lists of array indices, such as "1-9:2,20", with or without brackets. */
public final class IndexLists {
    private static final Pattern RANGE = Pattern.compile("\\s*\\+?(\\d{1,9})(?:-(\\d{1,9})(?::(\\d{1,9}))?)?");
    private static final Pattern THROTTLE = Pattern.compile("%(\\d{0,9})(?=[,\\]]|$)");

    private static final Pattern BRACKET = Pattern.compile("^\\[|]$");

    private IndexLists() {}

    /** The value of {@code --array}, which may limit the tasks that run at once, as in "1-100%4". */
    public static Request.Array parseArray(String text) {
        Matcher limit = THROTTLE.matcher(text);
        int throttle = limit.find() ? Integer.parseInt("0" + limit.group(1)) : 0;
        return parse(limit.replaceFirst(""))
                .map(indices -> new Request.Array(indices, throttle))
                .orElseThrow(() -> new Denial(
                        Denial.ARRAY,
                        "\"%s\" is not a list of indices up to %d, such as 0-99, 1,5,9, 0-99:2 or 0-99%%4"
                                .formatted(Text.printable(text), Indices.HIGHEST)));
    }

    public static Optional<Indices> parse(String text) {
        var ranges = new ArrayList<Indices.Range>();
        long mentions = 0;
        for (String item : Text.words(text, ',')) {
            Optional<Indices.Range> range = range(BRACKET.matcher(item).replaceAll(""));
            mentions += range.map(Indices.Range::size).orElse(0);
            if (range.isEmpty() || mentions > 2L * Indices.HIGHEST) {
                return Optional.empty();
            }
            ranges.add(range.get());
        }
        return ranges.isEmpty() ? Optional.empty() : Optional.of(union(ranges));
    }

    private static Optional<Indices.Range> range(String text) {
        Matcher range = RANGE.matcher(text);
        if (!range.matches()) {
            return Optional.empty();
        }
        int first = Integer.parseInt(range.group(1));
        int bound = Integer.parseInt(requireNonNullElse(range.group(2), range.group(1)));
        int step = Integer.parseInt(requireNonNullElse(range.group(3), "1"));
        if (bound < first || bound > Indices.HIGHEST || step < 1) {
            return Optional.empty();
        }
        int last = bound - (bound - first) % step;
        return Optional.of(new Indices.Range(first, last, first == last ? 1 : step));
    }

    private static Indices union(List<Indices.Range> ranges) {
        if (ranges.size() == 1) {
            return new Indices(ranges);
        }
        var members = new BitSet();
        new Indices(ranges).stream().forEach(members::set);
        return Indices.of(members);
    }
}
