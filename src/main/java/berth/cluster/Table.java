package berth.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/**
 * Asks for fields and reads them back. A job's name may hold any separator or a newline, so the separator is random,
 * and a site's wrapper may print what it likes before, between or after the rows.
 */
public final class Table {
    /** The same for a whole process, so that {@link Answers} can trade an earlier process's for it. */
    static final String SEPARATOR =
            "|" + Integer.toString(ThreadLocalRandom.current().nextInt(1 << 26, 1 << 30), 36) + "|";

    private static final int MOST_DIGITS = 18;

    /** The fields of one job, step or node, as Slurm wrote them. A value that makes no sense counts as unknown. */
    public final class Row {
        private final String output;

        /** Where each field starts, and where one more would. Of a long queue, few fields are ever looked at. */
        private final int[] starts;

        private Row(String output, int[] starts) {
            this.output = output;
            this.starts = starts;
        }

        public String text(String name) {
            int column = requireNonNull(columns.get(name), name);
            return output.substring(starts[column], starts[column + 1] - SEPARATOR.length());
        }

        public Optional<Long> number(String name) {
            String text = text(name);
            boolean plain = !text.isEmpty() && text.length() <= MOST_DIGITS;
            for (int i = 0; plain && i < text.length(); i++) {
                plain = text.charAt(i) >= '0' && text.charAt(i) <= '9';
            }
            return plain ? Optional.of(Long.parseLong(text)) : Optional.empty();
        }

        public Optional<Instant> time(String name) {
            return number(name).filter(seconds -> seconds < 1L << 40).map(Instant::ofEpochSecond);
        }
    }

    private final List<String> names;
    private final Map<String, Integer> columns = new HashMap<>();

    /** The first field must be one that cannot hold a newline. */
    public Table(String names) {
        this.names = List.of(names.strip().split("\\s+"));
        this.names.forEach(name -> columns.put(name, columns.size()));
    }

    /** sinfo takes the same. */
    public String forSqueue() {
        return "--Format=" + names.stream().map(name -> name + ":" + SEPARATOR).collect(joining(","));
    }

    /** For squeue's fields that only {@code --format} has in every release: one letter for each name. */
    public String forSqueueByLetters(String letters) {
        return letters.chars()
                .mapToObj(letter -> "%" + (char) letter + SEPARATOR)
                .collect(joining("", "--format=", ""));
    }

    /** The whole command that asks sacct for these fields. */
    public List<String> sacct(String... options) {
        return Stream.concat(
                        Stream.of(
                                "sacct",
                                "--noheader",
                                "--noconvert",
                                "--parsable",
                                "--delimiter=" + SEPARATOR,
                                "--format=" + String.join(",", names)),
                        Stream.of(options))
                .toList();
    }

    public List<Row> read(String output) {
        var rows = new ArrayList<Row>();
        for (int from = 0; ; ) {
            int[] starts = new int[names.size() + 1];
            starts[0] = from;
            for (int i = 1; i < starts.length; i++) {
                int end = output.indexOf(SEPARATOR, starts[i - 1]);
                if (end < 0) {
                    return rows;
                }
                starts[i] = end + SEPARATOR.length();
            }
            starts[0] = Math.max(from, output.lastIndexOf('\n', starts[1] - 1) + 1);
            rows.add(new Row(output, starts));
            from = starts[names.size()];
        }
    }
}
