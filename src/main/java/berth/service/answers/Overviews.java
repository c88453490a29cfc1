package berth.service.answers;

import berth.embedded.EmbeddedEngine;
import berth.engine.JobStatus;
import berth.engine.Overview;
import berth.model.Actor;
import berth.model.Demand;
import berth.model.Gpus;
import berth.model.Job;
import berth.model.JobRef;
import berth.model.Memory;
import berth.model.Reason;
import berth.schedule.Front;
import berth.slurm.JobText;
import org.jspecify.annotations.Nullable;

/** Tells of the embedded engine's queue, at a cost that does not grow with its length. */
public record Overviews(EmbeddedEngine engine, Actor actor) {
    public Overview now() {
        Front front = engine.front(Overview.MOST_RUNNING, Overview.MOST_WAITING);
        return new Overview(
                front.taken(),
                front.holding().stream().map(job -> entry(job, null)).toList(),
                front.holdingCount(),
                front.waiting().stream()
                        .map(job -> entry(job, front.reasons().get(job.id())))
                        .toList(),
                front.waitingCount());
    }

    private Overview.Entry entry(Job job, @Nullable Reason reason) {
        JobStatus status = JobStatuses.of(
                actor, job, reason, job.run() != null, engine.site().simulated());
        return new Overview.Entry(
                job.id(),
                JobRef.exactly(job),
                status,
                job.request().name(),
                job.origin().user().name(),
                String.join(",", job.partitions()),
                JobText.start(job).orElse(job.submitted()),
                job.demand().timeLimit(),
                size(job, status),
                engine.sampler()
                        .latest(job)
                        .map(latest -> new Overview.Load(latest.cores(), latest.residentBytes()))
                        .orElse(null));
    }

    static Overview.Size size(Job job, JobStatus status) {
        return status.grant() == null ? least(job.demand()) : held(status.grant());
    }

    private static Overview.Size held(JobStatus.Grant grant) {
        return new Overview.Size(grant.cpus(), grant.memory(), grant.gpus(), grant.shards());
    }

    private static Overview.Size least(Demand demand) {
        Memory memory = demand.leastMemory();
        Gpus shards = demand.resources().shards();
        return new Overview.Size(
                demand.leastCpus(),
                memory.equals(Memory.NONE) ? null : memory,
                demand.leastGpus(),
                shards == null ? 0 : (long) shards.count() * demand.leastNodes());
    }
}
