package berth.embedded.store;

import static java.util.Objects.requireNonNull;

import berth.engine.JobQuery;
import berth.json.Json;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobInterner;
import berth.model.Step;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Jobs in SQLite. Writes gather in one transaction until {@link #commit}. */
public final class Store implements AutoCloseable {
    /** Stands for the highest id once its job may be gone, so that no id is given twice. */
    record Numbering(JobId last) {}

    /** So that a long queue is never in memory twice. */
    private static final int LOADED_AT_ONCE = 500;

    private final Database database;
    private final Programs programs;
    private boolean inTransaction;
    private long commits;

    public Store(Path file) {
        database = new Database(file, Schema.JOBS);
        Schema.JOBS.migrate(database, file);
        programs = new Programs(database, this::begin);
    }

    public Summaries summaries() {
        return new Summaries(database);
    }

    History.Page search(JobQuery query, Instant now) {
        var search = new Search(query);
        return new History.Page(jobs(search.page(database, now)), search.total(database));
    }

    public Programs programs() {
        return programs;
    }

    void verify() {
        database.verify();
    }

    Recipes recipes() {
        return new Recipes(database);
    }

    JobId lastId() {
        long given = single(Numbering.class).map(it -> it.last.number()).orElse(0L);
        return database.query("SELECT coalesce(max(id), 0) FROM job", row -> new JobId(Math.max(given, row.getLong(1))))
                .getFirst();
    }

    Optional<JobId> idOf(String key) {
        return database.query("SELECT id FROM job WHERE key = ?", row -> new JobId(row.getLong(1)), key).stream()
                .findFirst();
    }

    public Optional<Job> job(JobId id) {
        return jobsWhere("id = ?", id.number()).stream().findFirst();
    }

    public List<Job> unfinished() {
        var interner = new JobInterner();
        return database.query("SELECT id FROM job WHERE ended_ms IS NULL ORDER BY id", row -> row.getLong(1)).stream()
                .gather(Gatherers.windowFixed(LOADED_AT_ONCE))
                .flatMap(ids -> jobs(ids).stream().map(interner::intern))
                .toList();
    }

    /** In the order of the ids, without those that are gone. */
    public List<Job> jobs(List<Long> ids) {
        var byId = new HashMap<Long, Job>();
        jobsWhere("id IN (SELECT value FROM json_each(?))", Summaries.array(ids))
                .forEach(job -> byId.put(job.id().number(), job));
        return ids.stream().flatMap(id -> Stream.ofNullable(byId.get(id))).toList();
    }

    /** The oldest first. */
    public List<Job> runsOf(Job job) {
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
                    programs.forget(job, step.key());
                }
            }
        }
        write("INSERT OR REPLACE INTO summary SELECT * FROM summary_of_job WHERE id = ?", id);
    }

    void saveEarlierRun(Job run) {
        write(
                "INSERT OR REPLACE INTO earlier_run VALUES (?, ?, ?, ?)",
                run.id().number(),
                run.restarts(),
                requireNonNull(run.ended()).toEpochMilli(),
                Json.write(run));
    }

    /** Deletes all that is kept of jobs that have ended. */
    void forget(List<Long> ids) {
        saveSingle(new Numbering(lastId()));
        programs.forgetAllOf(ids);
        for (String rows : List.of(
                "step WHERE job", "earlier_run WHERE job", "recipe WHERE job", "summary WHERE id", "job WHERE id")) {
            write("DELETE FROM " + rows + " IN (SELECT value FROM json_each(?))", Summaries.array(ids));
        }
    }

    /** A record of which there is one for the whole queue. */
    public <T extends Record> Optional<T> single(Class<T> type) {
        return database
                .query(
                        "SELECT facts FROM single WHERE name = ?",
                        row -> database.decode(row.getBytes(1), type),
                        type.getSimpleName())
                .stream()
                .findFirst();
    }

    public void saveSingle(Record value) {
        write("INSERT OR REPLACE INTO single VALUES (?, ?)", value.getClass().getSimpleName(), Json.write(value));
    }

    public void forgetSingle(Class<? extends Record> type) {
        write("DELETE FROM single WHERE name = ?", type.getSimpleName());
    }

    void commit() {
        if (inTransaction) {
            database.update("COMMIT");
            inTransaction = false;
            commits++;
        }
    }

    long commits() {
        return commits;
    }

    /** If it cannot be done, as on a full disk, the log still has everything. */
    public void checkpoint() {
        if (inTransaction) {
            return;
        }
        try {
            database.checkpoint();
        } catch (Database.Failure failure) {
            System.getLogger("berth").log(System.Logger.Level.WARNING, "no checkpoint: " + failure.getMessage());
        }
    }

    @Override
    public void close() {
        database.close();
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
        begin();
        database.update(sql, values);
    }

    private void begin() {
        if (!inTransaction) {
            database.update("BEGIN");
            inTransaction = true;
        }
    }
}
