package berth.differential;

import static java.util.stream.Collectors.joining;

import berth.Lab;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.util.diff.DiffUtils;

/**
 * What a case printed, masked, in the form that a file of cases holds. Bars keep the spaces at a line's end in sight,
 * and a line with no newline ends in a backslash instead.
 */
record Answer(List<String> out, List<String> err, int status) {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cntrl}\\p{Cs}&&[^\t\n]]");

    static Answer of(Lab.Result result, Masks masks) {
        return new Answer(framed(masks.apply(result.out())), framed(masks.apply(result.err())), result.status());
    }

    static Answer parse(List<String> lines) {
        return new Answer(
                tagged("out ", lines),
                tagged("err ", lines),
                Integer.parseInt(tagged("exit ", lines).getFirst()));
    }

    boolean timedOut() {
        return status == Lab.Result.TIMED_OUT;
    }

    List<String> lines() {
        var lines = new ArrayList<String>();
        out.forEach(line -> lines.add("out " + line));
        err.forEach(line -> lines.add("err " + line));
        lines.add(timedOut() ? "timed out" : "exit " + status);
        return lines;
    }

    /** The other may add explanations to the errors, but nothing else may differ. */
    boolean isMetBy(Answer other) {
        return status == other.status && out.equals(other.out) && err.stream().allMatch(other::complains);
    }

    String diff(Answer other) {
        List<String> diff = DiffUtils.generateUnifiedDiff("", "", lines(), DiffUtils.diff(lines(), other.lines()), 2);
        return diff.stream().skip(3).collect(joining("\n"));
    }

    private boolean complains(String framed) {
        String text = framed.substring(1, framed.length() - 1);
        return text.isBlank() || err.stream().anyMatch(line -> line.contains(text));
    }

    private static List<String> framed(String text) {
        String visible = UNPRINTABLE
                .matcher(text)
                .replaceAll(found -> "\\\\x%02x".formatted(found.group().charAt(0) & 0xff));
        return Stream.of(visible.split("(?<=\n)"))
                .filter(line -> !line.isEmpty())
                .map(line -> "|" + (line.endsWith("\n") ? line.replace('\n', '|') : line + "\\"))
                .toList();
    }

    private static List<String> tagged(String tag, List<String> lines) {
        return lines.stream()
                .filter(line -> line.startsWith(tag))
                .map(line -> line.substring(tag.length()))
                .toList();
    }
}
