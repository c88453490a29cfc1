package berth.embedded.store;

import berth.model.Control;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Program;
import berth.schedule.Journal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers what the controller does in one turn. A job is stored once at {@link #commit}, however often it has changed. */
public final class JobTable implements Journal {
    /** {@code before} is null for a job that is new to the queue. */
    public record Change(@Nullable Job before, Job after) {}

    public record Signalling(Job job, Control.Signal signal) {}

    /** What a commit has made durable, and may now be acted on. */
    public record Turn(Collection<Change> changes, List<Job> retired, List<Signalling> signals) {
        public static final Turn NONE = new Turn(List.of(), List.of(), List.of());
    }

    private final Store store;
    private final UserBacklogs backlog;
    private Map<JobId, Change> changes = new LinkedHashMap<>();
    private List<Job> retired = new ArrayList<>();
    private List<Signalling> signals = new ArrayList<>();
    private JobId lastId;

    public JobTable(Store store, Collection<Job> unfinished, JobId firstId) {
        this.backlog = new UserBacklogs(store.programs(), unfinished);
        this.store = store;
        this.lastId = Collections.max(List.of(store.lastId(), new JobId(firstId.number() - 1)));
    }

    public UserBacklogs backlog() {
        return backlog;
    }

    /** The id that {@link #nextId} will give. */
    public JobId comingId() {
        return lastId.next();
    }

    @Override
    public JobId nextId() {
        lastId = lastId.next();
        return lastId;
    }

    @Override
    public void changed(@Nullable Job before, Job after) {
        backlog.note(before, after);
        Change earlier = changes.get(after.id());
        changes.put(after.id(), new Change(earlier == null ? before : earlier.before, after));
    }

    @Override
    public void retired(Job run) {
        retired.add(run);
    }

    @Override
    public void signal(Job job, Control.Signal signal) {
        signals.add(new Signalling(job, signal));
    }

    @Override
    public List<Job> ended(JobId id) {
        return withThisTurn(JobRef.of(id), store.summaries().ended(Selection.of(id)));
    }

    @Override
    public List<Job> examplesOfEnded(JobRef jobs) {
        List<Long> examples = store.summaries().examples(jobs);
        // One that has been requeued in this turn no longer stands for the others.
        boolean areStale = examples.stream().map(JobId::new).anyMatch(changes::containsKey);
        return areStale ? Journal.super.examplesOfEnded(jobs) : withThisTurn(jobs, examples);
    }

    /** The job or array that was submitted with this key. */
    public Optional<JobId> idOf(String key) {
        for (Change change : changes.values()) {
            if (change.after.origin().key().equals(key)) {
                return Optional.of(change.after.family());
            }
        }
        return store.idOf(key);
    }

    /** What a new job was submitted with. */
    public void keepProgram(Job job, Program program, Optional<Recipes.Packed> recipe) {
        store.programs().save(job, job.origin().key(), program);
        recipe.ifPresent(packed -> store.recipes().save(job.family(), packed));
    }

    /** The jobs that the next commit will store. */
    public Stream<Job> uncommitted() {
        return changes.values().stream().map(Change::after);
    }

    public Turn commit() {
        retired.forEach(store::saveEarlierRun);
        changes.values()
                .forEach(change -> store.save(change.after, change.before == null ? List.of() : change.before.steps()));
        store.commit();
        var turn = new Turn(changes.values(), retired, signals);
        changes = new LinkedHashMap<>();
        retired = new ArrayList<>();
        signals = new ArrayList<>();
        return turn;
    }

    private List<Job> withThisTurn(JobRef jobs, List<Long> storedIds) {
        Stream<Job> stored = store.jobs(storedIds).stream().filter(job -> !changes.containsKey(job.id()));
        Stream<Job> fresh = changes.values().stream()
                .map(Change::after)
                .filter(job -> job.state().isFinal());
        return Stream.concat(stored, fresh).filter(jobs::matches).toList();
    }
}
