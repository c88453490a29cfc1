package berth.embedded.launch;

import static java.util.Objects.requireNonNull;

import berth.model.Job;
import berth.model.JobState;
import berth.model.Request;
import berth.model.Step;
import berth.os.Frame;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** When a step is warned and ended, and the words in which its owner is told. */
public final class Endings {
    /** Slurm checks limits this often, so a warning that is due from the start comes only then. */
    private static final Duration LATEST_FIRST_CHECK = Duration.ofSeconds(30);

    /**
     * In milliseconds since 1970, or zero for never.
     *
     * @param steadyZero when the steady clock read zero, by the same reckoning as the others
     */
    record Clock(long end, long warning, int signal, boolean toFamily, long steadyZero) {
        Frame frame() {
            return Frame.of("clock", end, warning, signal, toFamily ? 1 : 0, steadyZero);
        }
    }

    private Endings() {}

    /** Every step knows its job's limit, so the limit and its warning need no service. */
    static Clock clock(Job job, Step step) {
        Instant started = requireNonNull(job.run()).started();
        Job.Anchor anchor = job.run().anchor();
        long steadyZero = anchor == null ? 0 : started.toEpochMilli() - anchor.steadyMillis();
        Instant jobsEnd = job.demand().timeLimit().after(started);
        boolean isMain = step.number() == job.steps().getFirst().number();
        Instant end = isMain
                ? jobsEnd
                : Collections.min(List.of(jobsEnd, step.timeLimit().after(step.started())));
        Request.Warning warning = job.request().warning();
        if (warning == null
                || jobsEnd.equals(Instant.MAX)
                || !(warning.toBatchShell() ? step.number() == Step.BATCH : step.isNumbered())) {
            return new Clock(millis(end), 0, 0, false, steadyZero);
        }
        Duration firstCheck = Collections.min(
                List.of(LATEST_FIRST_CHECK, Duration.between(started, jobsEnd).dividedBy(2)));
        Instant due = Collections.max(List.of(jobsEnd.minus(warning.before()), started.plus(firstCheck)));
        return new Clock(
                millis(end),
                due.isAfter(step.started()) ? millis(due) : 0,
                warning.signal(),
                !warning.toBatchShell(),
                steadyZero);
    }

    /** Asks a shepherd to end its step: this signal now, and KILL after the wait. */
    static Frame cancel(Job job, Step step, int signal, Duration wait) {
        Job.Fate fate = job.state() == JobState.COMPLETING ? job.fate() : null;
        return Frame.of(
                "cancel", notice(job, step, fate == null ? JobState.CANCELLED : fate.state()), signal, wait.toMillis());
    }

    /** A format for strftime. */
    static String notice(Job job, Step step, JobState end) {
        String subject = step.number() == Step.BATCH ? "JOB " + job.id() : "STEP " + job.id() + "." + step.label();
        String cause = switch (end) {
            case TIMEOUT -> " DUE TO TIME LIMIT";
            case PREEMPTED -> " DUE TO PREEMPTION";
            case REQUEUED -> " DUE TO JOB REQUEUE";
            case NODE_FAIL -> " DUE TO NODE FAILURE";
            default -> "";
        };
        return "slurmstepd: error: *** " + subject + " ON "
                + step.allocation().first().node().replace("%", "%%") + " CANCELLED AT %Y-%m-%dT%H:%M:%S" + cause
                + " ***\n";
    }

    /** Has a shepherd tell, in Slurm's words, how many processes this file says were killed. */
    static Frame memoryKills(Job job, Step step, String file) {
        return Frame.of(
                "counter",
                file,
                "oom_kill ",
                "slurmstepd: error: Detected ",
                " oom-kill event(s) in StepId=" + job.id() + "." + step.label()
                        + ". Some of your processes may have been killed by the cgroup out-of-memory handler.\n");
    }

    static Frame refusedForks(Job job, Step step, String file) {
        return Frame.of(
                "counter",
                file,
                "max ",
                "berth: warning: step " + job.id() + "." + step.label() + " was refused ",
                " new process(es) or thread(s), since the job had as many as it may; see: berth doctor\n");
    }

    /** Slurm's words, where it watches memory and has no cgroup. */
    public static String overMemory(Job job, long bytes, long limit) {
        return "slurmstepd: error: Job %s exceeded memory limit (%d > %d), being killed"
                .formatted(job.id(), bytes, limit);
    }

    private static long millis(Instant instant) {
        return instant.equals(Instant.MAX) ? 0 : instant.toEpochMilli();
    }
}
