package berth.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Asks for fields and reads them back. A job's name may hold any separator or a newline, so the separator is random,
 * and a site's wrapper may print what it likes before, between or after the rows.
 */
final class Table {
    /** The fields of one job or step, as Slurm wrote them. A value that makes no sense counts as unknown. */
    record Row(Map<String, String> fields) {
        String text(String name) {
            return requireNonNull(fields.get(name), name);
        }

        Optional<Long> number(String name) {
            return Optional.of(text(name))
                    .filter(text -> text.matches("\\d{1,18}"))
                    .map(Long::parseLong);
        }

        Optional<Instant> time(String name) {
            return number(name).map(Instant::ofEpochSecond);
        }
    }

    private final String separator = "|" + UUID.randomUUID().toString().substring(0, 8) + "|";
    private final List<String> names;

    /** The first field must be one that cannot hold a newline. */
    Table(String names) {
        this.names = List.of(names.strip().split("\\s+"));
    }

    String forSqueue() {
        return "--Format=" + names.stream().map(name -> name + ":" + separator).collect(joining(","));
    }

    List<String> forSacct() {
        return List.of("--parsable", "--delimiter=" + separator, "--format=" + String.join(",", names));
    }

    List<Row> read(String output) {
        String[] values = output.split(Pattern.quote(separator), -1);
        var rows = new ArrayList<Row>();
        for (int first = 0; first + names.size() < values.length; first += names.size()) {
            values[first] = values[first].substring(values[first].lastIndexOf('\n') + 1);
            var fields = new HashMap<String, String>();
            for (int i = 0; i < names.size(); i++) {
                fields.put(names.get(i), values[first + i]);
            }
            rows.add(new Row(fields));
        }
        return rows;
    }
}
