package berth.embedded.store;

import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Text;
import berth.model.User;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds jobs' ids without reading the jobs. A job's row in {@code summary} is a twentieth the size of its facts, from
 * which the view {@code summary_of_job} derives it.
 *
 * <p>A query costs what its jobs or its period hold, and not what history does. CROSS JOIN and INDEXED BY hold SQLite
 * to such plans.
 */
public record Summaries(Database database) {
    static final List<String> MIGRATION = List.of(
            """
            CREATE TABLE summary (id INTEGER PRIMARY KEY, family INTEGER, task INTEGER, uid INTEGER, user TEXT,
              partitions TEXT, name TEXT, state TEXT, exit_code INTEGER, restarts INTEGER,
              submitted_ms INTEGER, started_ms INTEGER, ended_ms INTEGER)""",
            """
            CREATE VIEW summary_of_job AS SELECT id, coalesce(array, id),
              iif(json ->> '$.array.single', json ->> '$.array.indices.ranges[0].first', NULL),
              json ->> '$.origin.user.uid', json ->> '$.origin.user.name',
              coalesce(json ->> '$.run.demand.partition',
                       (SELECT group_concat(value ->> 'partition') FROM json_each(job.json, '$.demands'))),
              substr(json ->> '$.request.name', 1, 256), json ->> '$.state',
              (SELECT CAST(facts AS TEXT) ->> '$.outcome.exitCode' FROM step WHERE step.job = id ORDER BY number LIMIT 1),
              json ->> '$.restarts',
              round((julianday(json ->> '$.submitted') - 2440587.5) * 86400000),
              round((julianday(json ->> '$.run.started') - 2440587.5) * 86400000),
              ended_ms
            FROM (SELECT id, array, ended_ms, CAST(facts AS TEXT) AS json FROM job) AS job""",
            "INSERT INTO summary SELECT * FROM summary_of_job",
            "CREATE INDEX submission_by_user ON summary (user) WHERE id = family");

    /** The jobs whose ids ?1 lists, and the tasks of those that are arrays. */
    static final String NAMED = """
            (SELECT value AS id FROM json_each(?1)
             UNION SELECT id FROM job WHERE array IN (SELECT value FROM json_each(?1)))
            CROSS JOIN summary USING (id)""";

    private static final String ENDED_SINCE =
            "(SELECT id FROM job INDEXED BY job_by_end WHERE ended_ms >= ?2) CROSS JOIN summary USING (id)";

    private static final String ENDED_BETWEEN = "FROM job INDEXED BY job_by_end WHERE ended_ms >= ? AND ended_ms < ?";

    private static final String NOT_ENDED_BEFORE = """
            (SELECT id FROM job INDEXED BY job_by_end WHERE ended_ms IS NULL
             UNION ALL SELECT id FROM job INDEXED BY job_by_end WHERE ended_ms >= ?3)
            CROSS JOIN summary USING (id)""";

    Optional<JobId> latestOf(User user) {
        return ids(
                        "SELECT id FROM summary INDEXED BY submission_by_user WHERE id = family AND user = CAST(? AS TEXT) ORDER BY id DESC LIMIT 1",
                        (Object) Text.encode(user.name()))
                .stream()
                .findFirst()
                .map(JobId::new);
    }

    /** Each array's tasks together and by index, as sacct lists them. */
    List<Long> ended(Selection wanted) {
        return ids(
                """
                SELECT id FROM %s
                WHERE ended_ms >= ?2 AND coalesce(submitted_ms <= ?3, TRUE)
                  AND (?4 = '[]' OR uid IN (SELECT value FROM json_each(?4)))
                ORDER BY family, task NULLS LAST, id""".formatted(wanted.ids().isEmpty() ? ENDED_SINCE : NAMED),
                array(wanted.ids()),
                wanted.since().toEpochMilli(),
                millis(wanted.until()),
                array(wanted.uids()));
    }

    /**
     * For some tasks of an array, these and perhaps others. For all of one, as few as show each way in which a task
     * has ended, with the first and the last to start.
     */
    List<Long> examples(JobRef jobs) {
        String family = array(List.of(jobs.id()));
        if (jobs.tasks() != null) {
            return ids(
                    "SELECT id FROM " + NAMED + " WHERE ended_ms NOT NULL AND coalesce(task BETWEEN ?2 AND ?3, TRUE)",
                    family,
                    jobs.tasks().first(),
                    jobs.tasks().last());
        }
        // Beside a lone min or max, SQLite takes the other columns from the row that has it.
        String extreme = "SELECT id FROM (SELECT id, %s(coalesce(started_ms, ended_ms)) FROM " + NAMED
                + " WHERE ended_ms NOT NULL GROUP BY state, exit_code, restarts > 0, started_ms IS NULL)";
        return ids(extreme.formatted("min") + " UNION " + extreme.formatted("max"), family);
    }

    /**
     * The next by id that may have waited or run at some time in the period. Only the first page looks at the whole
     * period; the others walk on by id, since that for each would take quadratic time.
     *
     * @param after null to begin
     * @param family a job or an array; null for any
     */
    public List<Long> inPeriod(
            @Nullable JobId after,
            @Nullable JobId family,
            @Nullable String user,
            Instant since,
            @Nullable Instant until,
            int most) {
        return ids(
                """
                SELECT id FROM %s
                WHERE id > ?2 AND coalesce(ended_ms >= ?3, TRUE) AND coalesce(submitted_ms <= ?4, TRUE)
                  AND coalesce(user = CAST(?5 AS TEXT), TRUE)
                ORDER BY id LIMIT ?6""".formatted(family != null ? NAMED : after == null ? NOT_ENDED_BEFORE : "summary"),
                family == null ? null : array(List.of(family)),
                after == null ? 0 : after.number(),
                since.toEpochMilli(),
                millis(until),
                user == null ? null : Text.encode(user),
                most);
    }

    /** Those that may have run at some time in the period, and none that ended before it. A null user is anyone. */
    public List<Long> ranIn(@Nullable String user, Instant since, Instant until) {
        return ids(
                "SELECT id FROM " + NOT_ENDED_BEFORE
                        + " WHERE (started_ms <= ?1 OR restarts > 0) AND coalesce(user = CAST(?2 AS TEXT), TRUE)",
                until.toEpochMilli(),
                user == null ? null : Text.encode(user),
                since.toEpochMilli());
    }

    public List<Long> endedBetween(Instant from, Instant until) {
        return ids("SELECT id " + ENDED_BETWEEN, from.toEpochMilli(), until.toEpochMilli());
    }

    /** Of the jobs that {@link #endedBetween} lists. */
    public StoredDay.Fingerprint fingerprint(Instant from, Instant until) {
        return database.query(
                        "SELECT count(*), coalesce(sum(id), 0) " + ENDED_BETWEEN,
                        row -> new StoredDay.Fingerprint(row.getLong(1), row.getLong(2)),
                        from.toEpochMilli(),
                        until.toEpochMilli())
                .getFirst();
    }

    /** When the job ended that has so many after it. Empty if there are no more than that. */
    Optional<Instant> endBehind(int latest) {
        return time(
                "SELECT ended_ms FROM job INDEXED BY job_by_end WHERE ended_ms NOT NULL ORDER BY ended_ms DESC LIMIT 1 OFFSET ?",
                latest);
    }

    /** When the job ended that has so many between it and this time. Empty if there are no more than that. */
    Optional<Instant> endAhead(Instant time, int between) {
        return time(
                "SELECT ended_ms FROM job INDEXED BY job_by_end WHERE ended_ms > ? ORDER BY ended_ms LIMIT 1 OFFSET ?",
                time.toEpochMilli(),
                between);
    }

    /** Those that had ended by then. An array counts only if all its tasks had. */
    List<Long> expired(Instant cutoff) {
        return ids("""
                WITH old AS MATERIALIZED (
                  SELECT id, family FROM (SELECT id FROM job INDEXED BY job_by_end WHERE ended_ms <= ?1)
                  CROSS JOIN summary USING (id))
                SELECT id FROM old WHERE family NOT IN (
                  SELECT family FROM (SELECT DISTINCT family FROM old) WHERE EXISTS (
                    SELECT 1 FROM job WHERE (id = family OR array = family) AND coalesce(ended_ms > ?1, TRUE)))
                ORDER BY family""", cutoff.toEpochMilli());
    }

    /** As JSON, which lets one prepared statement take any number. */
    static String array(Collection<?> numbers) {
        return List.copyOf(numbers).toString();
    }

    private Optional<Instant> time(String query, Object... values) {
        return ids(query, values).stream().findFirst().map(Instant::ofEpochMilli);
    }

    private List<Long> ids(String query, @Nullable Object... values) {
        return database.query(query, row -> row.getLong(1), values);
    }

    private static @Nullable Long millis(@Nullable Instant time) {
        return time == null ? null : time.toEpochMilli();
    }
}
