package berth.cluster.why;

import berth.cluster.Queue;
import berth.cluster.QueueRow;
import berth.cluster.SacctStep;
import berth.cluster.Table;
import berth.cluster.Values;
import berth.engine.JobStatus;
import berth.model.Allocation;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Node;
import berth.model.Outcome;
import berth.model.Step;
import berth.slurm.Tres;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** How one run of a job ended, by the controller or by the accounts. */
record RunEnd(JobState state, Optional<Instant> start, Instant end, String nodes, Tres held, JobStatus.End how) {
    private static final int SIGKILL = 9;
    private static final int SIGTERM = 15;

    /** Slurm shows a kill for want of memory as this signal. */
    private static final int OUT_OF_MEMORY = 125;

    /** Slurm's times are whole seconds, and are not by the file server's clock. */
    private static final Duration CLOCK_SLACK = Duration.ofSeconds(2);

    static RunEnd of(QueueRow job, Instant now) {
        Table.Row row = job.row();
        return new RunEnd(
                job.state(),
                row.time("StartTime"),
                row.time("EndTime").orElse(now),
                row.text("NodeList"),
                Values.tres(row.text("tres-alloc")),
                Queue.end(job));
    }

    /** {@code steps} are empty where the accounts do not have them. */
    Job of(Job waiting, List<SacctStep> steps, Map<String, Node> site, Duration killWait) {
        if (start.isEmpty() || Values.grant(nodes, "") == null) {
            return waiting.dropped(state, end);
        }
        Allocation allocation =
                Holding.of(nodes, held, waiting.demand().resources()).alone(site);
        Job started = JobMaker.started(waiting, allocation, start.get());
        Step main = started.steps().getFirst();
        return started.with()
                .state(state == JobState.DEADLINE ? JobState.TIMEOUT : state)
                .ended(end)
                .steps(Stream.concat(
                                Stream.of(main.withOutcome(outcome(steps, killWait))),
                                steps.stream().filter(SacctStep::isUsersSrun).map(step -> step(step, main)))
                        .toList())
                .build();
    }

    /** A job that Slurm stops counts as ended at the first signal, and may write until the last. */
    private Outcome outcome(List<SacctStep> steps, Duration killWait) {
        if (how.failure() != null) {
            return Outcome.unrecorded(Outcome.Cause.NOT_LAUNCHED, end, how.failure());
        }
        Outcome.Cause cause = switch (state) {
            case TIMEOUT, DEADLINE -> Outcome.Cause.TIMED_OUT;
            case CANCELLED, PREEMPTED, REQUEUED -> Outcome.Cause.CANCELLED;
            case NODE_FAIL -> Outcome.Cause.NODE_DOWN;
            default -> Outcome.Cause.EXITED;
        };
        long peak = steps.stream().mapToLong(SacctStep::peakBytes).max().orElse(0);
        return new Outcome(
                cause,
                how.exit().code(),
                signal(how.exit()),
                end.plus(CLOCK_SLACK).plus(cause == Outcome.Cause.EXITED ? Duration.ZERO : killWait),
                new Outcome.Usage(Duration.ZERO, Duration.ZERO, peak >> 10),
                null);
    }

    /** Some releases call one CANCELLED that crashed, which its signal gives away. */
    private Step step(SacctStep step, Step main) {
        JobState ended = step.state();
        JobStatus.Exit exit = step.exit();
        boolean stopped =
                ended == JobState.CANCELLED && Set.of(0, SIGKILL, SIGTERM).contains(exit.signal());
        var outcome = new Outcome(
                stopped
                        ? Outcome.Cause.CANCELLED
                        : ended == JobState.TIMEOUT ? Outcome.Cause.TIMED_OUT : Outcome.Cause.EXITED,
                exit.code(),
                ended == JobState.OUT_OF_MEMORY ? SIGKILL : signal(exit),
                end,
                null,
                ended == JobState.OUT_OF_MEMORY ? "it was killed for using more memory than it had" : null);
        return main.with()
                .number(Integer.parseInt(step.label()))
                .name(step.name())
                .outcome(outcome)
                .build();
    }

    private static int signal(JobStatus.Exit exit) {
        return exit.signal() == OUT_OF_MEMORY ? SIGKILL : exit.signal();
    }
}
