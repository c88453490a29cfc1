package berth.usage.verdict;

import berth.model.JobState;
import berth.model.Resources;
import berth.usage.JobUse;
import berth.usage.Measure;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the rules may rely on. A reading with too few samples, or that misses too much of the run, is left out.
 *
 * @param gpus only those that can be judged
 */
record Evidence(JobUse job, List<GpuWork> gpus) {
    static final int LEAST_SAMPLES = 10;
    private static final double LEAST_COVERAGE = 0.8;

    /** The time before the first sample and after the last, which would be much of a short run. */
    private static final Duration ENDS = Duration.ofSeconds(5);

    /** After this long, a job that has not completed has still shown how it works. */
    private static final Duration SETTLED = Duration.ofMinutes(10);

    static Evidence of(JobUse job) {
        boolean measured = !job.grant().simulated() && job.elapsed().compareTo(Verdicts.SHORTEST_RUN) >= 0;
        return new Evidence(
                job,
                job.gpus().stream()
                        .filter(_ -> measured)
                        .flatMap(gpu -> GpuWork.of(gpu, job.elapsed()).stream())
                        .toList());
    }

    static boolean isEnough(long samples, Duration covered, Duration elapsed) {
        return samples >= LEAST_SAMPLES
                && covered.toMillis() >= elapsed.minus(ENDS).toMillis() * LEAST_COVERAGE;
    }

    static Optional<Measure> sound(@Nullable Measure measure, Duration elapsed) {
        return Optional.ofNullable(measure).filter(read -> isEnough(read.samples(), read.covered(), elapsed));
    }

    boolean tooShort() {
        return job.elapsed().compareTo(Verdicts.SHORTEST_RUN) < 0;
    }

    boolean running() {
        return job.state() != null && !job.state().isFinal();
    }

    /** Whether it did all its work, so that its peaks and its length are what it needs. */
    boolean completed() {
        return job.state() == JobState.COMPLETED && !job.stepFailed();
    }

    boolean settled() {
        return completed() || job.elapsed().compareTo(SETTLED) >= 0;
    }

    /** Whether it stopped before it had shown how it works. */
    boolean endedEarly() {
        return !running() && !settled();
    }

    boolean allGpusJudged() {
        return gpus.size() == job.gpus().size();
    }

    /** The GPUs whose pace may be judged: those in use, and none unless all are known and the job's alone. */
    List<GpuWork> working() {
        return allGpusJudged() && !endedEarly() && job.grant().shards() == 0
                ? gpus.stream().filter(gpu -> !gpu.unused()).toList()
                : List.of();
    }

    /** Unknown on a simulated site, where a job is granted CPUs that the machine may not have. */
    Optional<Measure> cores() {
        return sound(job.host().cores(), job.elapsed())
                .filter(_ -> !tooShort() && !job.grant().simulated());
    }

    Optional<Long> peakBytes() {
        return sound(job.host().memory(), job.elapsed())
                .filter(_ -> !tooShort())
                .flatMap(_ -> Optional.ofNullable(job.host().peakBytes()));
    }

    Resources asked() {
        return job.request().resources();
    }

    int nodes() {
        return job.grant().nodes().size();
    }
}
