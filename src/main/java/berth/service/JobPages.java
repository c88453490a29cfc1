package berth.service;

import berth.embedded.EmbeddedEngine;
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
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** Lists the embedded engine's jobs, and tells what they were submitted with. */
record JobPages(EmbeddedEngine engine, Actor actor) {
    JobPage answer(JobQuery query) {
        Set<JobId> ids = query.job() == null ? Set.of() : Set.of(query.job().id());
        Snapshot all = engine.snapshot(new JobFilter(ids, Instant.EPOCH));
        return query.pageOf(all.taken(), all.jobs().stream().map(job -> entry(job, all)), List.of());
    }

    Recipe recipe(JobId id) {
        Job job = engine.history().job(id).orElseThrow(() -> new Problem("there is no job " + id + " on this target"));
        if (!actor.governs(job)) {
            throw new Problem("job " + id + " is another user's, so its script is not for you to read");
        }
        if (!job.request().batch()) {
            throw Recipe.hasNoScript(id);
        }
        return engine.history().recipe(job).orElseThrow(() -> new Problem("no script was kept for job " + id));
    }

    private JobPage.Entry entry(Job job, Snapshot snapshot) {
        JobStatus status = Standings.anyStatus(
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
