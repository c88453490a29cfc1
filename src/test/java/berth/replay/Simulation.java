package berth.replay;

import berth.model.Allocation;
import berth.model.Control;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Ledger;
import berth.model.Origin;
import berth.model.Outcome;
import berth.model.Site;
import berth.model.Step;
import berth.model.Upkeep;
import berth.replay.Workload.Arrival;
import berth.schedule.Admission;
import berth.schedule.Controller;
import berth.schedule.Journal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/** Drives a {@link Controller} from one submit or end to the next, until every job has run. */
final class Simulation implements Journal {
    enum Discipline {
        BERTH,
        /** The controller sees a job only once all before it have started. So it places jobs, and decides nothing else. */
        FIRST_COME
    }

    record Run(JobId job, Arrival arrival, Instant started, Allocation allocation) {
        Instant ended() {
            return started.plus(arrival.length());
        }

        Duration waited() {
            return Duration.between(arrival.at(), started);
        }
    }

    private final Discipline discipline;
    private final Controller controller;
    private final Deque<Arrival> coming;
    private final Map<JobId, Arrival> waiting = new HashMap<>();
    private final Queue<Run> running =
            new PriorityQueue<>(Comparator.comparing(Run::ended).thenComparing(Run::job));
    private final List<Run> runs = new ArrayList<>();
    private Instant now = Workload.BEGINNING;
    private JobId lastId = new JobId(0);

    private Simulation(Site site, List<Arrival> arrivals, Discipline discipline) {
        this.discipline = discipline;
        this.controller = new Controller(site, Upkeep.NONE, Ledger.EMPTY, List.of(), this, now);
        this.coming = new ArrayDeque<>(arrivals);
    }

    /** In the order of their starts. */
    static List<Run> play(Site site, List<Arrival> arrivals, Discipline discipline) {
        var simulation = new Simulation(site, arrivals, discipline);
        while (!simulation.coming.isEmpty() || !simulation.running.isEmpty()) {
            simulation.step();
        }
        return simulation.runs;
    }

    private void step() {
        boolean takesSubmits = !coming.isEmpty() && (discipline == Discipline.BERTH || waiting.isEmpty());
        if (takesSubmits
                && (running.isEmpty()
                        || coming.element().at().isBefore(running.element().ended()))) {
            submit(coming.remove());
        } else {
            now = running.element().ended();
            while (!running.isEmpty() && running.element().ended().equals(now)) {
                end(running.remove().job());
            }
        }
        while (controller.needsPlan()) {
            controller.schedule(now, "");
        }
    }

    private void submit(Arrival arrival) {
        now = arrival.at().isAfter(now) ? arrival.at() : now;
        var admission = Admission.of(arrival.request(), arrival.user(), controller.site(), Upkeep.NONE);
        var origin = new Origin("", arrival.user(), "", "/", 0);
        Job job = Job.submitted(nextId(), origin, arrival.request(), admission.demands(), now);
        waiting.put(job.id(), arrival);
        controller.submit(job, now);
    }

    private void end(JobId job) {
        var success = new Outcome(Outcome.Cause.EXITED, 0, 0, now, null, null);
        controller.put(controller.job(job).orElseThrow().stepEnded(Step.BATCH, success), now);
    }

    @Override
    public JobId nextId() {
        lastId = lastId.next();
        return lastId;
    }

    @Override
    public void changed(Job before, Job after) {
        if (after.run() != null && before.run() == null) {
            runs.add(new Run(
                    after.id(), waiting.remove(after.id()), now, after.run().allocation()));
            running.add(runs.getLast());
        }
    }

    @Override
    public void retired(Job run) {
        throw new AssertionError("job " + run.id() + " was requeued");
    }

    @Override
    public void signal(Job job, Control.Signal signal) {
        throw new AssertionError("job " + job.id() + " was signalled");
    }

    @Override
    public List<Job> ended(JobId id) {
        throw new AssertionError("no job depends on job " + id);
    }
}
