package berth.embedded.store;

import static java.util.stream.Collectors.joining;

import berth.engine.JobQuery;
import berth.model.JobState;
import berth.model.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A {@link JobQuery} as SQL over the {@link Summaries}. It takes no account of an array's indices. */
final class Search {
    /** As much of a name as a summary has. */
    private static final int LONGEST_NAME = 256;

    /** It has all that the usual list of one user's jobs is filtered by, in the order of that list. */
    static final List<String> INDEX = List.of("CREATE INDEX summary_by_user ON summary (user, id, state, name)");

    private static final String UNFINISHED =
            "(SELECT id FROM job WHERE ended_ms IS NULL) CROSS JOIN summary USING (id)";

    private final JobQuery query;
    private final List<Object> values = new ArrayList<>();
    private final StringJoiner conditions = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");

    Search(JobQuery query) {
        this.query = query;
        if (query.job() != null) {
            values.add(Summaries.array(List.of(query.job().id())));
        }
        if (query.user() != null) {
            require("user = CAST(? AS TEXT)", query.user());
        }
        if (query.partition() != null) {
            require("instr(',' || partitions || ',', CAST(? AS TEXT))", "," + query.partition() + ",");
        }
        if (query.name() != null) {
            require("name GLOB CAST(? AS TEXT)", containing(query.name()));
        }
        if (!query.states().isEmpty()) {
            require(
                    "state IN (SELECT value FROM json_each(CAST(? AS TEXT)))",
                    query.states().stream()
                            .map(state -> "\"" + state + "\"")
                            .toList()
                            .toString());
        }
    }

    long total(Database database) {
        return database.query("SELECT count(*) " + rows(), row -> row.getLong(1), values.toArray())
                .getFirst();
    }

    List<Long> page(Database database, Instant now) {
        String key = switch (query.sort()) {
            case ID -> "id";
            case NAME -> "name COLLATE NOCASE";
            case USER -> "user";
            case STATE -> "instr('" + List.of(JobState.values()) + "', state)";
            case ELAPSED -> "coalesce(max(0, coalesce(ended_ms, ?) - started_ms), 0)";
        };
        var all = new ArrayList<>(values);
        if (query.sort() == JobQuery.Sort.ELAPSED) {
            all.add(now.toEpochMilli());
        }
        all.addAll(List.of(query.limit(), query.offset()));
        String direction = query.descending() ? " DESC" : "";
        return database.query(
                "SELECT id " + rows() + " ORDER BY " + key + direction + ", id" + direction + " LIMIT ? OFFSET ?",
                row -> row.getLong(1),
                all.toArray());
    }

    private String rows() {
        boolean unfinished =
                !query.states().isEmpty() && query.states().stream().noneMatch(JobState::isFinal);
        return "FROM " + (query.job() != null ? Summaries.NAMED : unfinished ? UNFINISHED : "summary") + conditions;
    }

    private void require(String condition, String value) {
        conditions.add(condition);
        values.add(Text.encode(value));
    }

    /** LIKE would know the cases only of ASCII. */
    private static String containing(String part) {
        return part.codePoints().limit(LONGEST_NAME).mapToObj(Search::inAnyCase).collect(joining("", "*", "*"));
    }

    private static String inAnyCase(int character) {
        String lower = Character.toString(Character.toLowerCase(character));
        String upper = Character.toString(Character.toUpperCase(character));
        return lower.equals(upper) && !"*?[".contains(lower) ? lower : "[" + lower + upper + "]";
    }
}
