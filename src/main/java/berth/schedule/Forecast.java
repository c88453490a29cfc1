package berth.schedule;

import berth.model.Allocation;
import berth.model.Control;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Ledger;
import berth.model.Outage;
import berth.model.Outcome;
import berth.model.Site;
import berth.model.Step;
import berth.model.Upkeep;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When waiting jobs will start, if no others come and each runs to its time limit and succeeds. It plays the real
 * {@link Controller} forward, so it knows every rule that the engine does.
 */
public final class Forecast {
    /** In nodes and jobs looked at, which is about a second's work. */
    private static final long MOST_EFFORT = 2_000_000;

    private static final long EFFORT_OF_A_PASS = 180;

    /** For an array, that of its next task. */
    public record Estimate(Instant start, String partition, Allocation allocation) {}

    private final Map<JobId, List<Job>> ended = new HashMap<>();
    private final Map<JobId, Estimate> estimates = new HashMap<>();
    private final Set<JobId> unknown;
    private final Controller controller;
    private Instant now;

    private Forecast(Site site, Upkeep upkeep, Ledger ledger, List<Job> jobs, Set<JobId> wanted, Instant now) {
        this.now = now;
        this.unknown = new HashSet<>(wanted);
        List<Outage> lasting = upkeep.outages().stream()
                .filter(outage -> outage.cause() != Outage.Cause.UNCHECKED)
                .toList();
        this.controller = new Controller(site, upkeep.withOutages(lasting), ledger, jobs, new Scratch(), now);
    }

    /**
     * Takes all the jobs that wait or run, and stops once it has an estimate for those wanted. A job has none if it is
     * held, waits for one with no time limit, or is too far down the queue.
     */
    public static Map<JobId, Estimate> of(
            Site site, Upkeep upkeep, Ledger ledger, List<Job> jobs, Set<JobId> wanted, Instant now) {
        var forecast = new Forecast(site, upkeep, ledger, jobs, wanted, now);
        forecast.play();
        return forecast.estimates;
    }

    private void play() {
        for (long effort = 0; effort < MOST_EFFORT && !unknown.isEmpty(); ) {
            List.copyOf(controller.holding()).stream()
                    .filter(job -> !Tenant.of(job, now).until().isAfter(now))
                    .forEach(this::end);
            controller.advance(now);
            controller.schedule(now, "");
            for (Plan.Start start : controller.plan().starts()) {
                estimates.putIfAbsent(
                        start.job(), new Estimate(now, start.demand().partition(), start.allocation()));
                unknown.remove(start.job());
            }
            effort += EFFORT_OF_A_PASS
                    + controller.plan().effort()
                    + controller.holding().size();
            if (!controller.needsPlan()) {
                now = Stream.concat(
                                controller.holding().stream()
                                        .map(job -> Tenant.of(job, now).until()),
                                controller.nextAlarm().stream())
                        .min(Comparator.naturalOrder())
                        .orElse(Instant.MAX);
            }
            if (now.equals(Instant.MAX)) {
                return;
            }
        }
    }

    private void end(Job job) {
        Job over = job;
        for (Step step : job.steps()) {
            if (step.running()) {
                over = over.stepEnded(step.number(), Outcome.unrecorded(Outcome.Cause.EXITED, now, "forecast"));
            }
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
