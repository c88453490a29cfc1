package berth.schedule;

import berth.model.Control;
import berth.model.Demand;
import berth.model.Job;
import berth.model.JobRef;
import berth.model.Ledger;
import berth.model.Origin;
import berth.model.Queueing;
import berth.model.Refusal;
import berth.model.Request;
import berth.model.Site;
import berth.model.Upkeep;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Forecasts for one job, as it is or after a change, that share one allowance of work. A change goes through the code
 * that a user's would, so one that would be refused has no start.
 */
public final class WhatIf {
    /** The share of the allowance that one forecast may take, so that a long queue leaves some for the others. */
    private static final int SHARES = 3;

    private static final long EFFORT_OF_COPYING_A_JOB = 4;

    /**
     * When a job starts.
     *
     * @param run null if it was not seen to start
     * @param notBefore its start, or else how far the queue was played; {@link Instant#MAX} if to its end
     */
    public record Answer(Job.@Nullable Run run, Instant notBefore) {
        public static final Answer NEVER = new Answer(null, Instant.MAX);
    }

    private final Site site;
    private final Upkeep upkeep;
    private final Ledger ledger;
    private final List<Job> jobs;
    private final Instant now;
    private final long mostForOne;
    private long left;

    /** Takes all the jobs that wait or run. {@code part} is of the usual allowance, which is about two seconds' work. */
    public WhatIf(Site site, Upkeep upkeep, Ledger ledger, List<Job> jobs, Instant now, double part) {
        this.site = site;
        this.upkeep = upkeep;
        this.ledger = ledger;
        this.jobs = List.copyOf(jobs);
        this.now = now;
        this.left = (long) (part * 2 * Playback.MOST_EFFORT);
        this.mostForOne = left / SHARES;
    }

    /** Whether the allowance is gone, after which no job is seen to start. */
    public boolean isSpent() {
        return left <= 0;
    }

    /** Of several tasks, the first to start. */
    public Answer asItIs(JobRef job) {
        return play(_ -> job, Instant.MAX);
    }

    /** If the job were changed where it waits. It looks no further ahead than the horizon. */
    public Answer changed(JobRef job, Consumer<Changes> change, Instant horizon) {
        return play(
                playback -> {
                    change.accept(new Changes(playback.controller(), now));
                    return job;
                },
                horizon);
    }

    /** If the job were cancelled, and the request then submitted in its place, at the back of the queue. */
    public Answer resubmitted(JobRef job, Origin origin, Request request, Instant horizon) {
        return play(
                playback -> {
                    Controller controller = playback.controller();
                    List<Demand> demands =
                            Admission.of(request, origin.user(), site, upkeep).demands();
                    var _ = new Changes(controller, now).control(List.of(job), new Control.Cancel());
                    while (controller.needsPlan() && playback.effort() < mostForOne) {
                        playback.pass();
                    }
                    Job next = Job.submitted(controller.journal().nextId(), origin, request, demands, now);
                    controller.check(next, now);
                    controller.submit(next, now);
                    return JobRef.of(next.id());
                },
                horizon);
    }

    /** {@code prepare} makes the change, and says which job to watch. */
    private Answer play(Function<Playback, JobRef> prepare, Instant horizon) {
        if (isSpent()) {
            return new Answer(null, now);
        }
        left -= EFFORT_OF_COPYING_A_JOB * jobs.size() + site.nodes().size();
        var playback = new Playback(site, upkeep, ledger, jobs, now);
        try {
            return watch(prepare.apply(playback), playback, horizon);
        } catch (Refusal refused) {
            return Answer.NEVER;
        } finally {
            left -= playback.effort();
        }
    }

    private Answer watch(JobRef job, Playback playback, Instant horizon) {
        if (playback.controller().family(job.id()).filter(job::matches).allMatch(WhatIf::awaitsItsOwner)) {
            return Answer.NEVER;
        }
        while (playback.now().isBefore(horizon) && playback.effort() < Math.min(left, mostForOne)) {
            Optional<Job> started =
                    playback.pass().stream().filter(job::matches).findFirst();
            if (started.isPresent()) {
                return new Answer(started.get().run(), playback.now());
            }
            playback.moveOn();
        }
        return new Answer(null, playback.now());
    }

    private static boolean awaitsItsOwner(Job job) {
        Queueing queueing = job.request().queueing();
        return queueing.hold() != Queueing.Hold.NONE || queueing.isDoomed();
    }
}
