package berth.service.answers;

import berth.advice.why.Explainer;
import berth.advice.why.Prerequisites;
import berth.embedded.EmbeddedEngine;
import berth.engine.Explanation;
import berth.engine.JobFilter;
import berth.engine.Snapshot;
import berth.engine.UseQuery;
import berth.model.Actor;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.usage.JobUse;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells why the embedded engine's jobs wait or have ended. The work is done off the engine's thread. */
public record Explanations(EmbeddedEngine engine, Actor actor) {
    public Explanation of(Explanation.Query query) {
        JobRef job = query.job() != null ? query.job() : JobRef.of(new JobPages(engine, actor).latest());
        return new Explainer(snapshotFor(job).seenBy(actor), this::uses, ZoneId.of(query.zone())).explain(job);
    }

    private List<JobUse> uses(JobRef jobs) {
        return engine.uses().answer(UseQuery.of(jobs).withSeries(false)).jobs();
    }

    private Snapshot snapshotFor(JobRef job) {
        Snapshot own = engine.snapshot(JobFilter.only(List.of(job.id())));
        List<Job> named = own.jobs().stream().filter(job::matches).toList();
        Set<JobId> ids =
                Stream.concat(Stream.of(job.id()), Prerequisites.failed(named)).collect(Collectors.toSet());
        boolean requeued = named.stream().anyMatch(each -> each.restarts() > 0);
        boolean waits = named.stream().anyMatch(each -> each.state() == JobState.PENDING);
        if (!waits && !requeued && ids.size() == 1) {
            return own;
        }
        Snapshot queue = waits ? engine.snapshot(JobFilter.UNFINISHED) : own;
        // Read second, so that a job that ends in between is not missed.
        List<Job> history =
                engine.snapshot(new JobFilter(ids, Instant.EPOCH, requeued)).jobs();
        var jobs = new TreeSet<Job>(Comparator.comparing(Job::id).thenComparingInt(Job::restarts));
        jobs.addAll(queue.jobs());
        history.stream()
                .filter(each -> each.ended() != null && !each.ended().isAfter(queue.taken()))
                .forEach(jobs::add);
        return queue.withJobs(List.copyOf(jobs));
    }
}
