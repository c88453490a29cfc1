package berth.dialect.accounting;

import berth.model.Job;
import berth.model.JobState;
import berth.model.Outcome;
import berth.model.Step;
import berth.slurm.JobText;
import berth.slurm.StepText;
import berth.slurm.Tres;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** One line of sacct: a job's own, or one of its steps'. */
record SacctRow(Job job, Optional<Step> step) {

    Optional<Instant> start() {
        return step.map(Step::started).or(() -> JobText.start(job));
    }

    Optional<Instant> end() {
        return step.isPresent() ? step.map(Step::outcome).map(Outcome::at) : Optional.ofNullable(job.ended());
    }

    /** Empty until it has an allocation. */
    Optional<Tres> held() {
        return step.map(StepText::tres).or(() -> job.allocation().map(held -> Tres.of(held.shares())));
    }

    long cpus() {
        return held().map(Tres::cpus).orElseGet(() -> JobText.cpuCount(job));
    }

    long nodes() {
        return held().map(Tres::nodes).orElseGet(() -> (long) JobText.nodeCount(job));
    }

    /** sacct has no COMPLETING: a job runs until it has ended, unless it was cancelled. */
    JobState state() {
        if (step.isPresent()) {
            return StepText.state(step.get());
        }
        if (job.state() != JobState.COMPLETING) {
            return job.state();
        }
        return job.fate() != null && job.fate().state() == JobState.CANCELLED ? JobState.CANCELLED : JobState.RUNNING;
    }

    /** When a job is stopped from outside, only its steps show the signal. */
    Optional<Outcome> outcome() {
        return step.isPresent() ? step.map(Step::outcome) : job.outcome().filter(_ -> job.state() == JobState.FAILED);
    }

    /** A job that never ran has used nothing. For one that runs, there is no reading until a step has ended. */
    Optional<Outcome.Usage> usage() {
        if (step.isPresent()) {
            return step.map(Step::outcome).map(Outcome::usage);
        }
        return job.run() == null ? Optional.of(new Outcome.Usage(Duration.ZERO, Duration.ZERO, 0)) : job.usage();
    }
}
