package berth.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import berth.model.ArrayPart;
import berth.model.Dependencies;
import berth.model.Hook;
import berth.model.Indices;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobInterner;
import berth.model.JobState;
import berth.model.Ledger;
import berth.model.Queueing;
import berth.model.Reason;
import berth.model.Refusal;
import berth.model.Reservation;
import berth.model.Site;
import berth.model.Upkeep;
import berth.schedule.step.StepPlacer;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The queue and all its rules, with no clock, disk or process: events come in with their time, and each change goes
 * out to a {@link Journal}. The engine, the forecast and the tests all drive this one class. A method that throws a
 * {@link Problem} has changed nothing.
 */
public final class Controller {

    private final Queue queue = new Queue();
    private final JobInterner interner = new JobInterner();
    private final Journal journal;
    private final Dependents dependents;
    /** Jobs that have changed in a way that others may be waiting for. */
    private final Deque<Job> unannounced = new ArrayDeque<>();

    private Site site;
    private Upkeep upkeep;
    private Ledger ledger;
    private Plan plan = Plan.NONE;
    private Instant advanced = Instant.EPOCH;
    private boolean needsPlan = true;
    /** Whether a start has changed a dependency since the plan was made, so that another job may be free to go. */
    private boolean conditionsChanged;

    public Controller(
            Site site, Upkeep upkeep, Ledger ledger, Collection<Job> unfinished, Journal journal, Instant now) {
        this.site = site;
        this.upkeep = upkeep;
        this.ledger = ledger;
        this.journal = journal;
        this.dependents = new Dependents(queue, journal);
        unfinished.forEach(job -> queue.put(job, now));
    }

    public Site site() {
        return site;
    }

    public Upkeep upkeep() {
        return upkeep;
    }

    /** The use of the runs that are over. */
    public Ledger ledger() {
        return ledger;
    }

    /** With the running jobs' use so far. */
    public Ledger ledger(Instant now) {
        return ledger.charged(queue.holding(), site, now);
    }

    /** An array's waiting tasks count once. */
    public int size() {
        return queue.size();
    }

    public Optional<Job> job(JobId id) {
        return queue.get(id);
    }

    public Stream<Job> jobs() {
        return queue.all();
    }

    /** The tasks of the array with this id that wait or run, or else the one job. */
    public Stream<Job> family(JobId id) {
        return queue.family(id);
    }

    public Collection<Job> holding() {
        return queue.holding();
    }

    public Front front(int mostHolding, int mostWaiting, Instant now) {
        return Front.of(this, queue, mostHolding, mostWaiting, now);
    }

    /** Empty for a job that does not wait, or has not been looked at yet. */
    public Optional<Reason> reason(Job job, Instant now) {
        if (job.state() != JobState.PENDING) {
            return Optional.empty();
        }
        Line line = queue.lineOf(job);
        return line == null ? Gates.closed(job, now) : Optional.ofNullable(plan.reasonFor(job.id(), line));
    }

    /** Refuses what {@link Admission} cannot know of, because it depends on the queue or the time. */
    public void check(Job job, Instant now) {
        queue.submissions().checkRoomFor(job, site.policy());
        Instant begin = Collections.max(
                List.of(now, requireNonNullElse(job.request().queueing().begin(), now)));
        if (Gates.lastStart(job).filter(begin::isAfter).isPresent()) {
            throw new Refusal(
                    Refusal.Kind.DEADLINE, "the job cannot end by its deadline; move --deadline, or shorten --time");
        }
        Optional.ofNullable(job.request().queueing().dependencies())
                .ifPresent(dependencies -> dependents.check(dependencies, null));
    }

    /** Takes a job that has passed {@link #check}. */
    public void submit(Job job, Instant now) {
        if (!ledger.knows(job, site)) {
            ledger = ledger.charged(List.of(job), site, now);
        }
        boolean neededPlan = needsPlan;
        putAndSettle(interner.intern(job), now);
        // A job changes nothing at the end of a line that cannot move, or further down than a pass looks.
        Line line = queue.lineOf(job);
        needsPlan = neededPlan
                || line == null
                || job.request().queueing().dependencies() != null
                || plan.reasonFor(job.id(), line) == null;
    }

    /** Takes a job's next value, and all that follows from it. */
    public void put(Job job, Instant now) {
        record(job, now);
        announce(now);
    }

    private void announce(Instant now) {
        while (!unannounced.isEmpty()) {
            Job changed = unannounced.remove();
            List<Job> news = changed.state().isFinal() ? List.of(changed) : List.of();
            news.forEach(ended -> Fuses.after(ended, queue, now).forEach(waiting -> record(waiting, now)));
            dependents.affectedBy(changed).forEach(id -> settle(id, news, now));
        }
    }

    /** Sets the nodes' drains and reservations. Jobs on a node that is down are lost, and requeued if they may be. */
    public void setUpkeep(Upkeep next, Instant now) {
        upkeep = next;
        needsPlan = true;
        Set<String> down = next.drains().stream()
                .filter(Upkeep.Drain::down)
                .map(Upkeep.Drain::node)
                .collect(Collectors.toSet());
        stop(
                job -> !Collections.disjoint(
                        down, job.allocation().orElseThrow().nodes()),
                job -> new Job.Fate(JobState.NODE_FAIL, job.mayBeRequeued()),
                now);
    }

    public void setSite(Site next) {
        site = next;
        needsPlan = true;
    }

    /** When {@link #advance} will next have something to do. */
    public Optional<Instant> nextAlarm() {
        Stream<Instant> edges =
                upkeep.reservations().stream().map(each -> each.start().isAfter(advanced) ? each.start() : each.end());
        return Stream.concat(queue.nextAlarm().stream(), edges).min(Comparator.naturalOrder());
    }

    /** Does what the passing of time calls for. */
    public void advance(Instant now) {
        for (JobId id : queue.due(now)) {
            queue.get(id).ifPresent(job -> put(afterAlarm(job, now), now));
        }
        if (nextAlarm().filter(at -> !at.isAfter(now)).isPresent()) {
            Predicate<Reservation> over = reservation -> !now.isBefore(reservation.end());
            upkeep.reservations().stream()
                    .filter(over)
                    .forEach(reservation -> stop(
                            job -> reservation
                                    .name()
                                    .equals(job.demand().placement().reservation()),
                            _ -> new Job.Fate(JobState.TIMEOUT, false),
                            now));
            setUpkeep(upkeep.unreserved(over), now);
        }
        advanced = now;
    }

    public boolean needsPlan() {
        return needsPlan;
    }

    /** For a queue whose time is only imagined. */
    public void schedule(Instant now, String boot) {
        schedule(now, boot, null);
    }

    /** Starts and preempts jobs. {@code boot} and {@code anchor} go into each {@link Job.Run}. */
    public void schedule(Instant now, String boot, Job.@Nullable Anchor anchor) {
        plan = queue.cohorts().isEmpty() ? Plan.NONE : Scheduler.plan(site, upkeep, priorities(now), queue, now);

        conditionsChanged = false;
        List<Hook> hooks = List.copyOf(site.policy().hooks().programs().keySet());
        for (Plan.Start start : plan.starts()) {
            Job waiting = queue.get(start.job()).orElseThrow();
            Job task = waiting.array() == null
                    ? waiting
                    : setApart(waiting, Indices.of(waiting.array().indices().first()), now);
            var run = new Job.Run(start.demand(), start.allocation(), now, boot, null, anchor, hooks);
            put(task.started(run, StepPlacer.main(site, task, run)), now);
        }
        plan.preemptions()
                .forEach(victim -> put(new Eviction(site, queue.get(victim).orElseThrow()).begun(journal, now), now));
        needsPlan = plan.cutShort() || conditionsChanged;
    }

    void checkRoomFor(List<Submissions.Move> moves) {
        queue.submissions().checkRoomFor(moves, site.policy());
    }

    Plan plan() {
        return plan;
    }

    Priorities priorities(Instant now) {
        return new Priorities(site, site.policy().weights() == null ? ledger : ledger(now), now);
    }

    Dependents dependents() {
        return dependents;
    }

    Journal journal() {
        return journal;
    }

    /** For a job whose conditions are new, and may be met already. */
    void putAndSettle(Job job, Instant now) {
        put(job, now);
        Dependencies dependencies = job.request().queueing().dependencies();
        if (dependencies != null) {
            List<Job> counterparts = dependencies.conditions().stream()
                    .filter(condition -> condition.type() == Dependencies.Type.AFTERCORR)
                    .flatMap(condition -> dependents.ended(requireNonNull(condition.job())).stream())
                    .toList();
            settle(job.id(), counterparts, now);
            announce(now);
        }
    }

    /** Gives these of a waiting job's tasks as a job of their own, which the caller must put. The rest keep the id. */
    Job setApart(Job job, Indices tasks, Instant now) {
        ArrayPart array = requireNonNull(job.array());
        Indices rest = array.indices().without(tasks);
        if (rest.isEmpty()) {
            return job.withArray(array.only(tasks));
        }
        record(job.withArray(array.withIndices(rest)), now);
        return job.with().id(journal.nextId()).array(array.only(tasks)).build();
    }

    private void stop(Predicate<Job> which, Function<Job, Job.Fate> fate, Instant now) {
        queue.holding().stream()
                .filter(job -> job.state() == JobState.RUNNING && which.test(job))
                .toList()
                .forEach(job -> put(job.stopped(fate.apply(job)), now));
    }

    /** Updates a waiting job's conditions. Tasks whose counterparts in {@code news} have ended leave their array first. */
    private void settle(JobId id, List<Job> news, Instant now) {
        for (boolean completed : List.of(true, false)) {
            List<Job> alike = news.stream()
                    .filter(job -> (job.state() == JobState.COMPLETED) == completed)
                    .toList();
            queue.get(id)
                    .ifPresent(job -> Dependents.counterparts(job, alike)
                            .ifPresent(tasks -> record(settled(setApart(job, tasks, now), alike, now), now)));
        }
        queue.get(id).ifPresent(job -> {
            Job settled = settled(job, List.of(), now);
            if (!settled.equals(job)) {
                record(settled, now);
            }
        });
    }

    private Job settled(Job job, List<Job> news, Instant now) {
        Job settled = dependents.settle(job, news, now);
        Queueing queueing = settled.request().queueing();
        return queueing.killOnInvalidDependency() && queueing.isDoomed() ? settled.cancelled(now) : settled;
    }

    /** Stores and journals one change, and leaves what follows from it for {@link #announce}. */
    private void record(Job job, Instant now) {
        Job before = queue.get(job.id()).orElse(null);
        Job after = job;
        if (job.state().isFinal() && before != null && job.run() != null) {
            ledger = ledger.charged(List.of(job), site, now);
        }
        if (job.state().isFinal() && job.runsAgain()) {
            journal.retired(job);
            after = job.requeued();
        }
        queue.put(after, now);
        journal.changed(before, after);
        needsPlan = true;
        if (before != null && before.request().queueing().dependencies() != null) {
            conditionsChanged = true;
        }
        if (before != null && !before.request().name().equals(after.request().name())) {
            unannounced.add(before);
        }
        if (before == null ? after.state() != JobState.PENDING : before.state() != after.state()) {
            unannounced.add(after);
        }
    }

    private Job afterAlarm(Job job, Instant now) {
        if (job.state() != JobState.PENDING) {
            return job.state() == JobState.RUNNING ? new Eviction(site, job).completed() : job;
        }
        return Gates.lastStart(job).filter(last -> !now.isBefore(last)).isPresent()
                ? job.dropped(JobState.DEADLINE, now)
                : settled(job, List.of(), now);
    }
}
