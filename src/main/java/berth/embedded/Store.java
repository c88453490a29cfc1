package berth.embedded;

import berth.engine.JobFilter;
import berth.engine.Json;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Program;
import berth.model.Step;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Jobs in SQLite. Writes gather in one transaction until {@link #commit}. */
final class Store implements AutoCloseable {
    private final Database database;
    private boolean inTransaction;

    Store(Path file) {
        database = new Database(file);
        Schema.migrate(database, file);
    }

    JobId lastId() {
        return database.query("SELECT coalesce(max(id), 0) FROM job", row -> new JobId(row.getLong(1)))
                .getFirst();
    }

    Optional<JobId> idOf(String key) {
        return database.query("SELECT id FROM job WHERE key = ?", row -> new JobId(row.getLong(1)), key).stream()
                .findFirst();
    }

    /** Oldest first. */
    List<Job> jobs(JobFilter filter) {
        long since = filter.endedSince() == null
                ? Long.MAX_VALUE
                : filter.endedSince().toEpochMilli();
        String wanted = "(ended_ms IS NULL OR ended_ms >= ?)";
        if (filter.ids().isEmpty()) {
            return jobsWhere(wanted, since);
        }
        return filter.ids().stream()
                .sorted()
                .flatMap(id -> jobsWhere("id = ? AND " + wanted, id.number(), since).stream())
                .toList();
    }

    /** Writes only the steps that differ from {@code before}, since a job may have thousands. */
    void save(Job job, List<Step> before) {
        long id = job.id().number();
        write(
                "INSERT INTO job VALUES (?1, ?2, ?3, ?4) ON CONFLICT (id) DO UPDATE SET ended_ms = ?3, facts = ?4",
                id,
                job.origin().key(),
                job.ended() == null ? null : job.ended().toEpochMilli(),
                Json.write(job.withSteps(List.of())));
        if (job.steps().size() < before.size()) {
            write(
                    "DELETE FROM step WHERE job = ? AND number > ?",
                    id,
                    job.steps().isEmpty()
                            ? Integer.MIN_VALUE
                            : job.steps().getLast().number());
        }
        for (int i = 0; i < job.steps().size(); i++) {
            Step step = job.steps().get(i);
            if (i >= before.size() || !step.equals(before.get(i))) {
                write("INSERT OR REPLACE INTO step VALUES (?, ?, ?)", id, step.number(), Json.write(step));
            }
        }
        if (job.state().isFinal()) {
            // Environments hold secrets, and nothing needs them any more.
            write("DELETE FROM program WHERE job = ?", id);
        }
    }

    void saveProgram(JobId job, String stepKey, Program program) {
        write("INSERT OR REPLACE INTO program VALUES (?, ?, ?)", job.number(), stepKey, Json.write(program));
    }

    /** Reads now and decodes later, so that the decoding can happen on another thread. */
    Supplier<Program> program(JobId job, String stepKey) {
        byte[] json = database.query(
                        "SELECT facts FROM program WHERE job = ? AND key = ?",
                        row -> row.getBytes(1),
                        job.number(),
                        stepKey)
                .getFirst();
        return () -> Json.read(json, Program.class);
    }

    void commit() {
        if (inTransaction) {
            database.update("COMMIT");
            inTransaction = false;
        }
    }

    @Override
    public void close() {
        database.close();
    }

    /** One query, so that jobs and steps are of the same moment. */
    private List<Job> jobsWhere(String condition, Object... values) {
        @SuppressWarnings("ArrayRecordComponent") // rows are never compared
        record Row(long id, byte[] job, byte @Nullable [] step) {}
        var jobs = new TreeMap<Long, Job>();
        var steps = new HashMap<Long, List<Step>>();
        String query = "SELECT id, job.facts, step.facts FROM job LEFT JOIN step ON job = id WHERE " + condition;
        for (Row row : database.query(query, it -> new Row(it.getLong(1), it.getBytes(2), it.getBytes(3)), values)) {
            jobs.computeIfAbsent(row.id, _ -> Json.read(row.job, Job.class));
            if (row.step != null) {
                steps.computeIfAbsent(row.id, _ -> new ArrayList<>()).add(Json.read(row.step, Step.class));
            }
        }
        steps.values().forEach(each -> each.sort(Comparator.comparingInt(Step::number)));
        return jobs.values().stream()
                .map(job -> job.withSteps(steps.getOrDefault(job.id().number(), List.of())))
                .toList();
    }

    private void write(String sql, @Nullable Object... values) {
        if (!inTransaction) {
            database.update("BEGIN");
            inTransaction = true;
        }
        database.update(sql, values);
    }
}
