package berth.modules;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Entries as one text, which a JVM that has just started reads far sooner than JSON or a frame for each. */
final class EntryText {
    private static final int VALUES = 10;

    private EntryText() {}

    static String write(List<Entry> entries) {
        return entries.stream()
                .flatMap(entry -> Stream.of(
                        entry.name(),
                        entry.fullName(),
                        entry.folder(),
                        entry.description(),
                        entry.keywords(),
                        entry.marked() ? "1" : "0",
                        entry.hidden() ? "1" : "0",
                        joined(entry.parents()),
                        joined(entry.requirements().prerequisites()),
                        String.join("\t", entry.requirements().dependencies())))
                .map(value -> value.replace('\0', ' ') + '\0')
                .collect(joining());
    }

    /** Empty if it is damaged. */
    static Optional<List<Entry>> read(String text) {
        String[] values = text.split("\0", -1);
        if (values.length % VALUES != 1) {
            return Optional.empty();
        }
        // Most modules share their parents with many others.
        var known = new HashMap<String, List<List<String>>>();
        var entries = new ArrayList<Entry>();
        for (int at = 0; at + VALUES < values.length; at += VALUES) {
            entries.add(new Entry(
                    values[at],
                    values[at + 1],
                    values[at + 2],
                    values[at + 3],
                    values[at + 4],
                    values[at + 5].equals("1"),
                    values[at + 6].equals("1"),
                    known.computeIfAbsent(values[at + 7], EntryText::lists),
                    new Requirements(known.computeIfAbsent(values[at + 8], EntryText::lists), names(values[at + 9]))));
        }
        return Optional.of(entries);
    }

    private static String joined(List<List<String>> lists) {
        return lists.stream().map(names -> String.join("\t", names)).collect(joining("\n"));
    }

    private static List<List<String>> lists(String joined) {
        return List.copyOf(joined.lines().map(EntryText::names).toList());
    }

    private static List<String> names(String joined) {
        return joined.isEmpty() ? List.of() : List.of(joined.split("\t"));
    }
}
