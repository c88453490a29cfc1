package berth.advice.check.site;

import static java.util.stream.Collectors.joining;

import berth.model.Text;
import berth.model.TimeLimit;
import berth.slurm.Times;
import java.util.List;
import java.util.stream.Stream;

/** Wording that the rules share. */
final class Phrases {
    private static final int MOST_NAMES_SHOWN = 12;

    private Phrases() {}

    static String quoted(String name) {
        return '"' + name + '"';
    }

    /** "a, b and c". */
    static String all(List<String> names) {
        return listed(names, " and ");
    }

    /** "a, b or c". */
    static String either(List<String> names) {
        return listed(names, " or ");
    }

    /** A discovered machine's partitions all have the one node. */
    static String where(Attempt attempt) {
        return !attempt.site().isThisMachine()
                ? "partition " + quoted(attempt.partition().name())
                : "this machine";
    }

    /** As {@code --time} takes it. */
    static String limit(TimeLimit limit) {
        return Times.limit(limit, Times::full);
    }

    /** "2 days", "1 hour 30 minutes". */
    static String inWords(TimeLimit limit) {
        return limit.duration()
                .map(time -> Stream.of(
                                Text.count(time.toDays(), "day"),
                                Text.count(time.toHoursPart(), "hour"),
                                Text.count(time.toMinutesPart(), "minute"))
                        .filter(part -> !part.startsWith("0"))
                        .collect(joining(" ")))
                .orElse("unlimited time");
    }

    private static String listed(List<String> names, String conjunction) {
        if (names.size() > MOST_NAMES_SHOWN) {
            return String.join(", ", names.subList(0, MOST_NAMES_SHOWN)) + conjunction
                    + (names.size() - MOST_NAMES_SHOWN) + " more";
        }
        return names.size() < 2
                ? String.join("", names)
                : String.join(", ", names.subList(0, names.size() - 1)) + conjunction + names.getLast();
    }
}
