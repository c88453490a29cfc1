package berth.embedded;

import berth.embedded.store.History;
import berth.engine.JobFilter;
import berth.engine.Snapshot;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Reason;
import berth.schedule.Controller;
import berth.schedule.Front;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Copies of the queue as it was last committed, for any thread. */
final class Views {
    private final Setting setting;
    private final EventLoop loop;
    private final Controller controller;
    private final Pace pace;
    private final History history;

    Views(Setting setting, EventLoop loop, Controller controller, Pace pace, History history) {
        this.setting = setting;
        this.loop = loop;
        this.controller = controller;
        this.pace = pace;
        this.history = history;
    }

    Front front(int mostHolding, int mostWaiting) {
        return loop.read(pace::hurry, () -> controller.front(mostHolding, mostWaiting, setting.now()));
    }

    Snapshot holding() {
        return loop.read(
                () -> {},
                () -> new Snapshot(
                        setting.now(),
                        controller.site(),
                        controller.holding().stream()
                                .sorted(Comparator.comparing(Job::id))
                                .toList(),
                        Map.of(),
                        controller.upkeep(),
                        controller.ledger()));
    }

    Snapshot snapshot(JobFilter filter) {
        setting.monitor().catchUp();
        Snapshot live = loop.read(pace::hurry, () -> unfinished(filter));
        if (filter.endedSince() == null) {
            return live;
        }
        var jobs = new TreeMap<Job, Job>(Comparator.comparing(Job::id).thenComparingInt(Job::restarts));
        live.jobs().forEach(job -> jobs.put(job, job));
        // Read second, so a job that has ended in between is here, and replaces its earlier value.
        Instant since = filter.endedSince();
        history.ended(filter, since).forEach(job -> jobs.put(job, job));
        if (filter.earlierRuns()) {
            List.copyOf(jobs.values()).stream()
                    .flatMap(job -> history.runsOf(job).stream())
                    .filter(run -> run.ended() != null && !run.ended().isBefore(since))
                    .forEach(run -> jobs.put(run, run));
        }
        return live.withJobs(List.copyOf(jobs.values()));
    }

    Snapshot snapshot(JobRef named) {
        if (named.tasks() == null) {
            return snapshot(JobFilter.only(List.of(named.id())));
        }
        Snapshot live = snapshot(new JobFilter(Set.of(named.id()), null));
        var jobs = new TreeMap<JobId, Job>();
        Stream.concat(live.jobs().stream(), history.endedTasks(named)).forEach(job -> jobs.put(job.id(), job));
        return live.withJobs(List.copyOf(jobs.values()));
    }

    /** Only for the engine's thread. */
    Snapshot unfinished(JobFilter filter) {
        Instant now = setting.now();
        Stream<Job> wanted = filter.ids().isEmpty()
                ? controller.jobs()
                : filter.ids().stream().flatMap(controller::family).distinct();
        List<Job> jobs = wanted.sorted(Comparator.comparing(Job::id)).toList();
        Map<JobId, Reason> reasons = HashMap.newHashMap(jobs.size());
        jobs.forEach(job -> controller.reason(job, now).ifPresent(reason -> reasons.put(job.id(), reason)));
        return new Snapshot(now, controller.site(), jobs, reasons, controller.upkeep(), controller.ledger(now));
    }
}
