package berth.embedded.store;

import berth.json.Json;
import berth.model.Job;
import berth.model.Program;
import berth.model.User;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The scripts and environments in a {@link Store}, and how much room each user's take. An array's tasks share one. */
public final class Programs {
    private static final String OWNER_AND_SIZE = "(SELECT uid FROM summary WHERE id = program.job), length(facts)";

    private final Database database;
    private final Runnable begin;

    /** By uid. Only the engine's own connection needs it. */
    private @Nullable Map<Long, Long> bytes;

    /** {@code begin} is run before each write. */
    Programs(Database database, Runnable begin) {
        this.database = database;
        this.begin = begin;
    }

    /** Reads now and decodes later, so that the decoding can happen on another thread. Empty once it is forgotten. */
    public Optional<Supplier<Program>> find(Job job, String stepKey) {
        return database
                .query(
                        "SELECT facts FROM program WHERE job = ? AND key = ?",
                        row -> row.getBytes(1),
                        job.family().number(),
                        stepKey)
                .stream()
                .findFirst()
                .map(json -> () -> database.decode(json, Program.class));
    }

    public void save(Job job, String stepKey, Program program) {
        byte[] facts = Json.write(program);
        bytes().merge(job.origin().user().uid(), (long) facts.length, Long::sum);
        begin.run();
        database.update(
                "INSERT OR REPLACE INTO program VALUES (?, ?, ?)", job.family().number(), stepKey, facts);
    }

    long bytesOf(User user) {
        return bytes().getOrDefault(user.uid(), 0L);
    }

    void forget(Job job, String stepKey) {
        deleteWhere("job = ? AND key = ?", job.family().number(), stepKey);
    }

    /** Environments hold secrets, so they go once no job that ended in this time can be requeued with them. */
    void forgetEnded(Instant from, Instant until) {
        deleteWhere("""
                job IN (SELECT coalesce(array, id) FROM job WHERE ended_ms BETWEEN ?1 AND ?2)
                AND NOT EXISTS (SELECT 1 FROM job AS kin WHERE (kin.id = program.job OR kin.array = program.job)
                                AND coalesce(kin.ended_ms > ?2, TRUE))""", from.toEpochMilli(), until.toEpochMilli());
    }

    void forgetAllOf(List<Long> jobs) {
        deleteWhere("job IN (SELECT value FROM json_each(?))", Summaries.array(jobs));
    }

    /** No job that ended before this still has one. */
    Optional<Instant> earliestEnd() {
        return database
                .query(
                        "SELECT ended_ms FROM program CROSS JOIN summary ON id = job WHERE ended_ms NOT NULL ORDER BY ended_ms LIMIT 1",
                        row -> Instant.ofEpochMilli(row.getLong(1)))
                .stream()
                .findFirst();
    }

    private void deleteWhere(String condition, Object... values) {
        Map<Long, Long> tally = bytes();
        begin.run();
        sizes("DELETE FROM program WHERE " + condition + " RETURNING " + OWNER_AND_SIZE, values)
                .forEach(gone -> tally.merge(gone.getKey(), -gone.getValue(), Long::sum));
    }

    private Map<Long, Long> bytes() {
        if (bytes == null) {
            var tally = new HashMap<Long, Long>();
            sizes("SELECT " + OWNER_AND_SIZE + " FROM program")
                    .forEach(each -> tally.merge(each.getKey(), each.getValue(), Long::sum));
            bytes = tally;
        }
        return bytes;
    }

    private List<Map.Entry<Long, Long>> sizes(String query, Object... values) {
        return database.query(query, row -> Map.entry(row.getLong(1), row.getLong(2)), values);
    }
}
