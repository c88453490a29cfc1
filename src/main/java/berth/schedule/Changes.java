package berth.schedule;

import static java.util.Objects.requireNonNull;

import berth.model.Actor;
import berth.model.Control;
import berth.model.Demand;
import berth.model.Dependencies;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Queueing;
import berth.model.Rejection;
import berth.model.Request;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What users can do to the jobs in a queue. Each method returns the jobs that it had to leave as they were. */
public record Changes(Controller controller, Instant now, Actor actor) {
    public Changes(Controller controller, Instant now) {
        this(controller, now, Actor.ROOT);
    }

    public List<Rejection> control(List<JobRef> jobs, Control control) {
        var rejections = new ArrayList<Rejection>();
        for (JobRef ref : jobs) {
            rejections.addAll(
                    switch (control) {
                        case Control.Cancel _ -> change(ref, _ -> null, this::cancelled);
                        case Control.Hold(Queueing.Hold by) -> change(ref, _ -> null, job -> held(job, by));
                        case Control.Release _ ->
                            change(
                                    ref,
                                    job -> permissions().mayRelease(job) ? null : Rejection.Cause.FORBIDDEN,
                                    job -> held(job, Queueing.Hold.NONE));
                        case Control.Signal signal -> signal(ref, signal);
                        case Control.Requeue(boolean held) ->
                            requeue(ref, held ? Queueing.Hold.ON_REQUEUE : Queueing.Hold.NONE);
                    });
        }
        return rejections;
    }

    /** Gives jobs new requests. One that has started may change only what it is called, how long it runs and whom it tells. */
    public List<Rejection> update(JobRef ref, Function<Job, Request> wish) {
        if (isForeign(unfinished(ref))) {
            return reject(unfinished(ref), Rejection.Cause.FOREIGN);
        }
        Function<Job, Request> edit = job -> permissions().edit(job, wish.apply(job));
        // Every refusal must come before the first change.
        unfinished(ref).forEach(job -> permissions().edit(job, wish.apply(job)));
        controller.checkRoomFor(unfinished(ref).stream()
                .filter(job -> job.run() == null)
                .map(job -> new Submissions.Move(
                        job,
                        updated(job, edit.apply(job)),
                        job.array() == null || ref.tasks() == null
                                ? job.count()
                                : job.array().indices().and(ref.tasks()).size()))
                .toList());
        return change(
                ref,
                job -> job.run() == null || canTakeWhileRunning(job, edit.apply(job))
                        ? null
                        : Rejection.Cause.NOT_PENDING,
                job -> updated(job, edit.apply(job)));
    }

    /** Zero lifts the limit. */
    public List<Rejection> throttle(JobId array, int most) {
        return change(
                JobRef.of(array),
                job -> job.array() == null ? Rejection.Cause.NOT_AN_ARRAY : null,
                job -> job.withArray(requireNonNull(job.array()).withThrottle(most)));
    }

    /** Puts jobs ahead of their owner's others in the same partition, in the order given, by making them less nice. */
    public List<Rejection> top(List<JobRef> jobs) {
        if (!actor.administers()) {
            return jobs.stream()
                    .map(ref -> new Rejection(ref, Rejection.Cause.FORBIDDEN))
                    .toList();
        }
        var rejections = new ArrayList<Rejection>();
        Priorities priorities = controller.priorities(now);
        for (JobRef ref : jobs.reversed()) {
            rejections.addAll(0, change(ref, job -> job.run() == null ? null : Rejection.Cause.NOT_PENDING, job -> {
                long lead = controller
                        .jobs()
                        .filter(other -> other.run() == null
                                && !other.id().equals(job.id())
                                && other.origin().user().is(job.origin().user())
                                && other.demand()
                                        .partition()
                                        .equals(job.demand().partition()))
                        .mapToLong(other -> priorities.of(other) - priorities.of(held(job, Queueing.Hold.NONE)) + 1)
                        .max()
                        .orElse(0);
                return job.withQueueing(queueing -> queueing.withNice(
                        Math.clamp(queueing.nice() - Math.max(0, lead), -Integer.MAX_VALUE, Integer.MAX_VALUE)));
            }));
        }
        return rejections;
    }

    private List<Rejection> change(
            JobRef ref, Function<Job, Rejection.@Nullable Cause> objection, UnaryOperator<Job> change) {
        List<Job> jobs = unfinished(ref);
        if (jobs.isEmpty()) {
            return List.of(absent(ref));
        }
        if (isForeign(jobs)) {
            return reject(jobs, Rejection.Cause.FOREIGN);
        }
        var rejections = new ArrayList<Rejection>();
        for (Job listed : jobs) {
            // An earlier change may have reached it through a dependency.
            controller.job(listed.id()).filter(ref::matches).ifPresent(job -> {
                Rejection.Cause cause = objection.apply(job);
                if (cause != null) {
                    rejections.add(new Rejection(JobRef.exactly(job), cause));
                    return;
                }
                Job part = named(ref, job);
                Job changed = change.apply(part);
                if (Objects.equals(
                        changed.request().queueing().dependencies(),
                        part.request().queueing().dependencies())) {
                    controller.put(changed, now);
                } else {
                    controller.putAndSettle(changed, now);
                }
            });
        }
        return rejections;
    }

    private Job named(JobRef ref, Job job) {
        if (ref.tasks() == null || job.array() == null || job.array().single()) {
            return job;
        }
        return controller.setApart(job, job.array().indices().and(ref.tasks()), now);
    }

    private List<Rejection> signal(JobRef ref, Control.Signal signal) {
        List<Job> jobs = unfinished(ref);
        if (isForeign(jobs)) {
            return reject(jobs, Rejection.Cause.FOREIGN);
        }
        List<Job> running = jobs.stream().filter(job -> job.run() != null).toList();
        running.forEach(job -> controller.journal().signal(job, signal));
        return jobs.isEmpty()
                ? List.of(absent(ref))
                : running.isEmpty() ? List.of(new Rejection(ref, Rejection.Cause.PENDING)) : List.of();
    }

    private List<Rejection> requeue(JobRef ref, Queueing.Hold hold) {
        List<Job> ended = controller.dependents().ended(ref).stream()
                .filter(job -> requireNonNull(job.ended()).plus(Job.REMEMBERED).isAfter(now))
                .toList();
        if (ended.isEmpty() && unfinished(ref).isEmpty()) {
            return List.of(new Rejection(ref, Rejection.Cause.UNKNOWN));
        }
        List<Job> all = Stream.concat(ended.stream(), unfinished(ref).stream()).toList();
        if (isForeign(all)) {
            return reject(all, Rejection.Cause.FORBIDDEN);
        }
        var rejections = new ArrayList<Rejection>();
        if (!unfinished(ref).isEmpty()) {
            rejections.addAll(change(
                    ref,
                    Changes::whyNotRequeued,
                    job -> held(job, hold).stopped(new Job.Fate(JobState.REQUEUED, true))));
        }
        for (Job job : ended) {
            Rejection.Cause cause = whyNotRequeued(job);
            if (cause == null) {
                controller.put(held(job, hold).withFate(new Job.Fate(job.state(), true)), now);
            } else {
                rejections.add(new Rejection(JobRef.exactly(job), cause));
            }
        }
        return rejections;
    }

    private static Rejection.@Nullable Cause whyNotRequeued(Job job) {
        if (!job.mayBeRequeued()) {
            return job.request().batch() ? Rejection.Cause.NO_REQUEUE : Rejection.Cause.NOT_BATCH;
        }
        return job.state() == JobState.PENDING ? Rejection.Cause.PENDING : null;
    }

    private Job updated(Job job, Request request) {
        Job.Run run = job.run();
        if (run != null) {
            boolean newLimit = request.timeLimit() != null
                    && !request.timeLimit().equals(job.request().timeLimit());
            if (!newLimit) {
                return job.withRequest(request);
            }
            UnaryOperator<Demand> limited = demand -> demand.withTimeLimit(requireNonNull(request.timeLimit()));
            return job.with()
                    .request(request)
                    .demands(job.demands().stream().map(limited).toList())
                    .run(run.withDemand(limited.apply(run.demand())))
                    .build();
        }
        Dependencies dependencies = request.queueing().dependencies();
        if (dependencies != null
                && !dependencies.equals(job.request().queueing().dependencies())) {
            controller.dependents().check(dependencies, job);
        }
        return job.withRequest(request)
                .withDemands(Admission.of(request, job.origin().user(), controller.site(), controller.upkeep())
                        .demands());
    }

    private static boolean canTakeWhileRunning(Job job, Request next) {
        return next.equals(job.request()
                .with()
                .name(next.name())
                .comment(next.comment())
                .wckey(next.wckey())
                .timeLimit(next.timeLimit())
                .mail(next.mail())
                .requeue(next.requeue())
                .queueing(job.request().queueing().withNice(next.queueing().nice()))
                .build());
    }

    private Job held(Job job, Queueing.Hold hold) {
        return job.withQueueing(queueing -> queueing.withHold(permissions().hold(job, hold)));
    }

    private Job cancelled(Job job) {
        Job cancelled = job.cancelled(now);
        return cancelled.equals(job) || actor.owns(job)
                ? cancelled
                : cancelled.withCancelledBy(actor.user().uid());
    }

    private Permissions permissions() {
        return new Permissions(actor);
    }

    private boolean isForeign(List<Job> jobs) {
        return !jobs.stream().allMatch(actor::governs);
    }

    private static List<Rejection> reject(List<Job> jobs, Rejection.Cause cause) {
        return jobs.stream()
                .map(job -> new Rejection(JobRef.exactly(job), cause))
                .toList();
    }

    private List<Job> unfinished(JobRef ref) {
        return controller.family(ref.id()).filter(ref::matches).toList();
    }

    private Rejection absent(JobRef ref) {
        return new Rejection(
                ref,
                controller.journal().examplesOfEnded(ref).isEmpty()
                        ? Rejection.Cause.UNKNOWN
                        : Rejection.Cause.FINISHED);
    }
}
