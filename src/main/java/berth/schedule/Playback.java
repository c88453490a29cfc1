package berth.schedule;

import static java.util.Objects.requireNonNull;

import berth.model.Control;
import berth.model.Hook;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Ledger;
import berth.model.Outcome;
import berth.model.Site;
import berth.model.Step;
import berth.model.Upkeep;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A copy of the queue, played forward as if no other jobs came and each ran to its time limit and succeeded. */
final class Playback {
    /** In nodes and jobs looked at, which is about a second's work. */
    static final long MOST_EFFORT = 2_000_000;

    private static final long EFFORT_OF_A_PASS = 180;

    private final Map<JobId, List<Job>> ended = new HashMap<>();
    private final List<Job> started = new ArrayList<>();
    private final Controller controller;
    private Instant now;
    private long effort;

    /** Takes all the jobs that wait or run, and a ledger with their use so far, which the controller adds again. */
    Playback(Site site, Upkeep upkeep, Ledger ledger, List<Job> jobs, Instant now) {
        this.now = now;

        Ledger ofEndedRuns = ledger.refunded(jobs, site);
        this.controller = new Controller(
                site, upkeep.withOutages(upkeep.lastingOutages()), ofEndedRuns, jobs, new Scratch(), now);
    }

    Controller controller() {
        return controller;
    }

    /** {@link Instant#MAX} once nothing more will happen. */
    Instant now() {
        return now;
    }

    long effort() {
        return effort;
    }

    /** Ends the jobs whose time is up, schedules once, and returns the jobs that started. */
    List<Job> pass() {
        started.clear();
        List.copyOf(controller.holding()).stream()
                .filter(job -> !Tenant.of(job, now).until().isAfter(now))
                .forEach(this::end);
        controller.advance(now);
        controller.schedule(now, "");
        effort += EFFORT_OF_A_PASS
                + controller.plan().effort()
                + controller.holding().size();
        return List.copyOf(started);
    }

    /** To when the next pass is due. */
    void moveOn() {
        if (!controller.needsPlan()) {
            now = Stream.concat(
                            controller.holding().stream()
                                    .map(job -> Tenant.of(job, now).until()),
                            controller.nextAlarm().stream())
                    .min(Comparator.naturalOrder())
                    .orElse(Instant.MAX);
        }
    }

    private void end(Job job) {
        Job over = job;
        for (Step step : job.steps()) {
            if (step.running()) {
                over = over.stepEnded(step.number(), Outcome.unrecorded(Outcome.Cause.EXITED, now, "forecast"));
            }
        }
        for (Hook hook : requireNonNull(job.run()).hooksDue()) {
            over = over.hookEnded(hook, now);
        }
        controller.put(over, now);
    }

    private final class Scratch implements Journal {
        /** Far from any real job's. */
        private JobId lastId = new JobId(Long.MAX_VALUE / 2);

        @Override
        public JobId nextId() {
            lastId = lastId.next();
            return lastId;
        }

        @Override
        public void changed(@Nullable Job before, Job after) {
            if (after.state().isFinal()) {
                ended.computeIfAbsent(after.family(), _ -> new ArrayList<>()).add(after);
            } else if (after.run() != null && (before == null || before.run() == null)) {
                started.add(after);
            }
        }

        @Override
        public void retired(Job run) {}

        @Override
        public void signal(Job job, Control.Signal signal) {}

        @Override
        public List<Job> ended(JobId id) {
            return ended.getOrDefault(id, List.of());
        }
    }
}
