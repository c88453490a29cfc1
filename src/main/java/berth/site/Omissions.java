package berth.site;

import static java.util.stream.Collectors.joining;

import berth.model.Text;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What an import or an export had to leave out or change, gathered by cause so that a large site gives a short list. */
public final class Omissions {
    private final Map<String, Set<String>> subjectsByCause = new LinkedHashMap<>();
    private final Set<String> assumptions = new LinkedHashSet<>();

    /** Says what was filled in where the configuration is silent. */
    public void assume(String assumption) {
        assumptions.add("assumed " + assumption);
    }

    public void add(String subject, String cause) {
        subjectsByCause.computeIfAbsent(cause, _ -> new LinkedHashSet<>()).add(subject);
    }

    public List<String> sentences() {
        Stream<String> leftOut = subjectsByCause.entrySet().stream()
                .map(entry -> "left out " + String.join(", ", entry.getValue()) + ": " + entry.getKey());
        return Stream.concat(assumptions.stream(), leftOut).map(Text::printable).toList();
    }

    /** For the head of a site file. */
    public static String asComments(List<String> sentences) {
        return sentences.stream()
                .map(note ->
                        note.replaceAll("(.{1,100}|\\S+)(?: |$)", "#   $1\n").replaceFirst("#  ", "#"))
                .collect(joining());
    }
}
