package berth.embedded;

import static java.util.Objects.requireNonNull;

import berth.engine.JobFilter;
import berth.json.Json;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Program;
import berth.model.Step;
import berth.model.User;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Jobs in SQLite. Writes gather in one transaction until {@link #commit}. */
final class Store implements AutoCloseable {
    private final Database database;
    private boolean inTransaction;

    Store(Path file) {
        database = new Database(file, Schema.JOBS);
        Schema.JOBS.migrate(database, file);
    }

    void verify() {
        database.verify();
    }

    JobId lastId() {
        return database.query("SELECT coalesce(max(id), 0) FROM job", row -> new JobId(row.getLong(1)))
                .getFirst();
    }

    Optional<JobId> idOf(String key) {
        return database.query("SELECT id FROM job WHERE key = ?", row -> new JobId(row.getLong(1)), key).stream()
                .findFirst();
    }

    Optional<JobId> latestOf(User user) {
        return database
                .query(
                        "SELECT id FROM job WHERE key IS NOT NULL AND CAST(facts AS TEXT) ->> '$.origin.user.name' = ? ORDER BY id DESC LIMIT 1",
                        row -> new JobId(row.getLong(1)),
                        user.name())
                .stream()
                .findFirst();
    }

    Optional<Job> job(JobId id) {
        return jobsWhere("id = ?", id.number()).stream().findFirst();
    }

    List<Job> unfinished() {
        return jobsWhere("ended_ms IS NULL");
    }

    /** Those that pass the filter, by id. */
    List<Job> ended(JobFilter filter) {
        long since = requireNonNull(filter.endedSince()).toEpochMilli();
        if (filter.ids().isEmpty()) {
            return jobsWhere("ended_ms >= ?", since);
        }
        var jobs = new TreeMap<JobId, Job>();
        // The plus keeps SQLite off the index by end, which would have it read all of history.
        filter.ids()
                .forEach(id -> jobsWhere("(id = ?1 OR array = ?1) AND +ended_ms >= ?2", id.number(), since)
                        .forEach(job -> jobs.put(job.id(), job)));
        return List.copyOf(jobs.values());
    }

    List<Job> earlierRuns(JobFilter filter) {
        return database
                .query(
                        "SELECT facts FROM earlier_run WHERE ended_ms >= ?",
                        row -> database.decode(row.getBytes(1), Job.class),
                        requireNonNull(filter.endedSince()).toEpochMilli())
                .stream()
                .filter(filter::names)
                .toList();
    }

    /**
     * The next jobs by id that have not ended before {@code since}, each with all its runs, the oldest first.
     *
     * @param family a job or an array; null for any
     */
    List<List<Job>> runsAfter(JobId after, @Nullable JobId family, Instant since, int most) {
        String kin = family == null ? "?4 IS NULL" : "(id = ?4 OR array = ?4)";
        // The plus keeps SQLite from walking all later ids when it can go straight to a family's.
        String next =
                "SELECT id FROM job WHERE %1$s > ?1 AND coalesce(ended_ms >= ?2, TRUE) AND %2$s ORDER BY %1$s LIMIT ?3"
                        .formatted(family == null ? "id" : "+id", kin);
        return jobsWhere(
                        "id IN (" + next + ")",
                        after.number(),
                        since.toEpochMilli(),
                        most,
                        family == null ? null : family.number())
                .stream()
                .map(this::withEarlierRuns)
                .toList();
    }

    /** Writes only the steps that differ from {@code before}, since a job may have thousands. */
    void save(Job job, List<Step> before) {
        long id = job.id().number();
        boolean ownsTheKey = job.id().equals(job.family());
        write(
                "INSERT INTO job VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (id) DO UPDATE SET ended_ms = ?4, facts = ?5",
                id,
                ownsTheKey ? job.origin().key() : null,
                ownsTheKey ? null : job.family().number(),
                job.ended() == null ? null : job.ended().toEpochMilli(),
                Json.write(job.withSteps(List.of())));
        if (job.restarts() > 0
                && (before.isEmpty()
                        || job.steps().isEmpty()
                        || !before.getFirst()
                                .started()
                                .equals(job.steps().getFirst().started()))) {
            write("DELETE FROM step WHERE job = ?", id);
        }
        for (int i = 0; i < job.steps().size(); i++) {
            Step step = job.steps().get(i);
            if (i >= before.size() || !step.equals(before.get(i))) {
                write("INSERT OR REPLACE INTO step VALUES (?, ?, ?)", id, step.number(), Json.write(step));
                if (!step.running() && !step.key().equals(job.origin().key())) {
                    write(
                            "DELETE FROM program WHERE job = ? AND key = ?",
                            job.family().number(),
                            step.key());
                }
            }
        }
    }

    void saveEarlierRun(Job run) {
        write(
                "INSERT OR REPLACE INTO earlier_run VALUES (?, ?, ?, ?)",
                run.id().number(),
                run.restarts(),
                requireNonNull(run.ended()).toEpochMilli(),
                Json.write(run));
    }

    /** An array's tasks share one. */
    void saveProgram(Job job, String stepKey, Program program) {
        write("INSERT OR REPLACE INTO program VALUES (?, ?, ?)", job.family().number(), stepKey, Json.write(program));
    }

    /** Reads now and decodes later, so that the decoding can happen on another thread. Empty once it is forgotten. */
    Optional<Supplier<Program>> program(Job job, String stepKey) {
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

    /** Environments hold secrets, so they go once no job that ended in this time can be requeued with them. */
    void forgetPrograms(Instant from, Instant until) {
        write("""
                DELETE FROM program WHERE job IN (SELECT coalesce(array, id) FROM job WHERE ended_ms BETWEEN ?1 AND ?2)
                AND NOT EXISTS (SELECT 1 FROM job AS kin WHERE (kin.id = program.job OR kin.array = program.job)
                                AND coalesce(kin.ended_ms > ?2, TRUE))""", from.toEpochMilli(), until.toEpochMilli());
    }

    /** A record of which there is one for the whole queue. */
    <T extends Record> Optional<T> single(Class<T> type) {
        return database
                .query(
                        "SELECT facts FROM single WHERE name = ?",
                        row -> database.decode(row.getBytes(1), type),
                        type.getSimpleName())
                .stream()
                .findFirst();
    }

    void saveSingle(Record value) {
        write("INSERT OR REPLACE INTO single VALUES (?, ?)", value.getClass().getSimpleName(), Json.write(value));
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

    private List<Job> withEarlierRuns(Job job) {
        if (job.restarts() == 0) {
            return List.of(job);
        }
        List<Job> earlier = database.query(
                "SELECT facts FROM earlier_run WHERE job = ? AND restarts < ? ORDER BY restarts",
                row -> database.decode(row.getBytes(1), Job.class),
                job.id().number(),
                job.restarts());
        return Stream.concat(earlier.stream(), Stream.of(job)).toList();
    }

    /** One query, so that jobs and steps are of the same moment. */
    private List<Job> jobsWhere(String condition, @Nullable Object... values) {
        @SuppressWarnings("ArrayRecordComponent") // rows are never compared
        record Row(long id, byte[] job, byte @Nullable [] step) {}
        var jobs = new TreeMap<Long, Job>();
        var steps = new HashMap<Long, List<Step>>();
        String query = "SELECT id, job.facts, step.facts FROM job LEFT JOIN step ON job = id WHERE " + condition;
        for (Row row : database.query(query, it -> new Row(it.getLong(1), it.getBytes(2), it.getBytes(3)), values)) {
            jobs.computeIfAbsent(row.id, _ -> database.decode(row.job, Job.class));
            if (row.step != null) {
                steps.computeIfAbsent(row.id, _ -> new ArrayList<>()).add(database.decode(row.step, Step.class));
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
