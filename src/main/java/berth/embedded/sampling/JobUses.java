package berth.embedded.sampling;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import berth.model.Allocation;
import berth.model.Job;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Node;
import berth.model.Share;
import berth.model.Site;
import berth.usage.HostUse;
import berth.usage.JobUse;
import berth.usage.JobUseBuilder;
import berth.usage.Recording;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Joins what the queue knows of a run with what was recorded of it. */
final class JobUses {
    private final Site site;
    private final Map<String, Node> nodes;
    private final Instant now;

    JobUses(Site site, Instant now) {
        this.site = site;
        this.nodes = site.nodes().stream().collect(Collectors.toMap(Node::name, node -> node));
        this.now = now;
    }

    JobUse of(Job job, Optional<Recording> recording) {
        return JobUseBuilder.builder()
                .job(JobRef.exactly(job).toString())
                .id(job.id())
                .restarts(job.restarts())
                .user(job.origin().user().name())
                .request(job.request())
                .demand(job.demand())
                .longestLimit(site.longestTime(job.origin().user().name(), job.demand()))
                .grant(grant(job.allocation().orElseThrow()))
                .state(job.state())
                .exit(job.outcome()
                        .filter(_ -> job.state().isFinal())
                        .map(outcome -> new JobUse.Exit(outcome.exitCode(), outcome.signal()))
                        .orElse(null))
                .stepFailed(job.steps().stream()
                        .skip(1)
                        .anyMatch(
                                step -> step.outcome() != null && step.outcome().shellStatus() != 0))
                .started(requireNonNull(job.run()).started())
                .elapsed(job.elapsed(now))
                .host(host(job, recording.map(Recording::host).orElse(HostUse.UNKNOWN)))
                .gpus(recording
                        .map(Recording::gpus)
                        .filter(gpus -> !gpus.isEmpty())
                        .orElseGet(() -> SampledRun.gpusOf(job)))
                .gpusNotGiven(recording.map(Recording::gpusNotGiven).orElse(List.of()))
                .cancelledAfterIdle(recording
                        .filter(_ -> job.fate() != null && job.fate().state() == JobState.CANCELLED)
                        .map(Recording::cancelledAfterIdle)
                        .orElse(null))
                .build();
    }

    /** The kernel's account of a step that has ended has what fell between the samples. */
    private static HostUse host(Job job, HostUse sampled) {
        return job.usage()
                .map(exact -> sampled.withCpuTime(Collections.max(
                                List.of(exact.cpu(), requireNonNullElse(sampled.cpuTime(), Duration.ZERO))))
                        .withPeakBytes(
                                Math.max(exact.peakKibibytes() << 10, requireNonNullElse(sampled.peakBytes(), 0L))))
                .orElse(sampled);
    }

    private JobUse.Grant grant(Allocation held) {
        Optional<Node> first = Optional.ofNullable(nodes.get(held.first().node()));
        return new JobUse.Grant(
                held.nodes(),
                site.simulated(),
                held.cpuCount(),
                held.memory(),
                held.shares().stream().mapToInt(Share::shards).sum(),
                first.map(Node::shardsPerGpu).orElse(0),
                first.map(Node::cpuCount).orElse(0));
    }
}
