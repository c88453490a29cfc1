package berth.service.answers;

import berth.embedded.EmbeddedEngine;
import berth.embedded.store.History;
import berth.engine.JobFilter;
import berth.engine.JobPage;
import berth.engine.JobQuery;
import berth.engine.JobStatus;
import berth.engine.Recipe;
import berth.engine.Snapshot;
import berth.model.Actor;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Problem;
import berth.model.Queueing;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Lists the embedded engine's jobs, and tells what they were submitted with. */
public record JobPages(EmbeddedEngine engine, Actor actor) {
    public JobPage answer(JobQuery query) {
        JobRef named = query.job();
        if (named != null && named.tasks() != null) {
            Snapshot tasks = engine.snapshot(named);
            return query.pageOf(tasks.taken(), tasks.jobs().stream().map(job -> entry(job, tasks)), List.of());
        }
        Snapshot holding = engine.holding();
        if (!query.states().isEmpty() && query.states().stream().allMatch(JobState::holdsResources)) {
            // These are all in memory, which spares decoding each from the database.
            return query.pageOf(holding.taken(), holding.jobs().stream().map(job -> entry(job, holding)), List.of());
        }
        History.Page page = engine.history().search(query, holding.taken());
        Set<JobId> waiting = page.jobs().stream()
                .filter(job -> job.state() == JobState.PENDING)
                .map(Job::id)
                .collect(Collectors.toSet());
        Snapshot now = waiting.isEmpty() ? holding : engine.snapshot(new JobFilter(waiting, null));
        return new JobPage(
                now.taken(), page.jobs().stream().map(job -> entry(job, now)).toList(), page.total(), List.of());
    }

    public JobId latest() {
        return engine.history()
                .latestOf(actor.user())
                .orElseThrow(() -> new Problem("you have submitted no job on this target yet"));
    }

    public Recipe recipe(JobId id) {
        Job job = engine.history().job(id).orElseThrow(() -> new Problem("there is no job " + id + " on this target"));
        if (!actor.governs(job)) {
            throw new Problem("job " + id + " is another user's, so its script is not for you to read");
        }
        if (!job.request().batch()) {
            throw Recipe.hasNoScript(id);
        }
        return engine.history()
                .recipe(job)
                .orElseThrow(
                        () -> new Problem("the script of job " + id + " was not kept; only those of up to 64 KB are"));
    }

    private JobPage.Entry entry(Job job, Snapshot snapshot) {
        JobStatus status = JobStatuses.of(
                actor,
                job,
                snapshot.reasonFor(job).orElse(null),
                job.state().holdsResources(),
                snapshot.site().simulated());
        return new JobPage.Entry(
                job.id(),
                JobRef.exactly(job),
                status,
                job.state() == JobState.PENDING && job.request().queueing().hold() != Queueing.Hold.NONE,
                job.request().name(),
                job.origin().user().name(),
                job.demand().account(),
                String.join(",", job.partitions()),
                job.request().folder(),
                job.submitted(),
                job.run() == null ? null : job.run().started(),
                job.elapsed(snapshot.taken()),
                job.demand().timeLimit(),
                Overviews.size(job, status));
    }
}
