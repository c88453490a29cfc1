package berth.cli.run;

import static java.util.Objects.requireNonNull;

import berth.engine.JobStatus;

/** What {@code berth run} exits with. */
public final class ExitStatus {
    static final int TIMED_OUT = 124;

    /** berth or the engine refused the job, could not launch it, or lost it. */
    static final int NOT_THE_JOBS = 125;

    private static final int SIGKILL = 9;

    private ExitStatus() {}

    public static int afterSignal(int number) {
        return 128 + number;
    }

    static int of(JobStatus job) {
        JobStatus.End end = requireNonNull(job.end());
        int signal = end.exit().signal();
        return switch (job.state()) {
            case COMPLETED -> 0;
            case FAILED ->
                end.failure() != null
                        ? NOT_THE_JOBS
                        : signal != 0
                                ? afterSignal(signal)
                                : Math.max(1, end.exit().code());
            case TIMEOUT, DEADLINE -> TIMED_OUT;
            case CANCELLED, PREEMPTED -> afterSignal(signal != 0 ? signal : Interruptions.SIGTERM);
            case OUT_OF_MEMORY -> afterSignal(SIGKILL);
            case NODE_FAIL -> NOT_THE_JOBS;
            case PENDING, RUNNING, COMPLETING, REQUEUED ->
                throw new IllegalArgumentException("job " + job.name() + " has not ended");
        };
    }
}
