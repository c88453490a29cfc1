package berth.engine;

import static java.util.Objects.requireNonNull;

import berth.model.Indices;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Memory;
import berth.model.Reason;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a job waits, or why it ended as it did.
 *
 * @param source who keeps the queue, and so the jobs' states, times and exit codes
 * @param cases one for a job; for an array, those of its tasks, of which several may have the same cause
 */
@RecordBuilder
public record Explanation(
        Instant taken, JobRef job, String name, boolean array, boolean simulated, Source source, List<Case> cases)
        implements ExplanationBuilder.With {
    /** Whose answer something is. */
    public enum Source {
        BERTH,
        SLURM
    }

    /**
     * What to explain.
     *
     * @param job null for the job or array that the caller submitted last
     * @param zone the id of the time zone in which its sentences give times
     */
    public record Query(@Nullable JobRef job, String zone) {
        public Query {
            var _ = ZoneId.of(zone);
        }
    }

    /**
     * A job, or tasks of an array that fare alike.
     *
     * @param causes of its end, the chief one first; none while it waits or runs
     * @param waiting null unless it waits
     * @param run null until it starts; of several tasks, the first one's
     */
    @RecordBuilder
    public record Case(
            JobRef jobs,
            JobState state,
            List<Cause> causes,
            List<String> notes,
            @Nullable Wait waiting,
            @Nullable Run run)
            implements ExplanationCaseBuilder.With {
        public Case {
            causes = List.copyOf(causes);
            notes = List.copyOf(notes);
        }

        public int count() {
            return jobs.tasks() == null ? 1 : jobs.tasks().size();
        }

        /** With the other tasks too, of the same array. */
        public Case and(List<Case> others) {
            if (others.isEmpty()) {
                return this;
            }
            var tasks = new BitSet();
            Stream.concat(Stream.of(this), others.stream())
                    .forEach(each -> requireNonNull(each.jobs.tasks()).stream().forEach(tasks::set));
            return withJobs(new JobRef(jobs.id(), Indices.of(tasks)));
        }
    }

    /** {@code code} is stable, and {@code message} is the same for all jobs that ended for this cause. */
    @RecordBuilder
    public record Cause(String code, String message, List<String> details, Source source)
            implements ExplanationCauseBuilder.With {
        public Cause {
            details = List.copyOf(details);
        }

        public Cause(String code, String message, List<String> details) {
            this(code, message, details, Source.BERTH);
        }

        public static final Cause SUCCESS = of("completed", "it ended with exit code 0");

        public static Cause of(String code, String message, String... details) {
            return new Cause(code, message, List.of(details));
        }
    }

    /**
     * What a job waits for.
     *
     * @param holders the jobs in its way, the first to end first
     * @param moreHolders how many others there are
     * @param start berth's estimate; null where there is none
     * @param changes those that would start it sooner, the best first
     * @param search how far such changes were looked for
     * @param slurm null unless a real Slurm has the job
     */
    @RecordBuilder
    public record Wait(
            Reason reason,
            List<Holder> holders,
            int moreHolders,
            @Nullable Start start,
            List<Change> changes,
            Search search,
            @Nullable SlurmsView slurm)
            implements ExplanationWaitBuilder.With {
        public Wait {
            holders = List.copyOf(holders);
            changes = List.copyOf(changes);
        }
    }

    /**
     * What a real Slurm says of a waiting job, and what it keeps from berth.
     *
     * @param start its own estimate, whose nodes are empty until it has planned them; null where it has none
     * @param unseen what berth's estimates do not take into account; each follows "berth could not see"
     */
    public record SlurmsView(String reason, @Nullable Start start, List<String> unseen) {
        public SlurmsView {
            unseen = List.copyOf(unseen);
        }
    }

    public enum Search {
        /** Nothing about its size or place was tried, as when it is held or is about to start. */
        NOT_MADE,
        COMPLETE,
        CUT_SHORT
    }

    /** {@code until} is when its time is up; null if it has no limit. */
    public record Holder(
            String job,
            String user,
            boolean background,
            String nodes,
            long cpus,
            Memory memory,
            long gpus,
            long shards,
            @Nullable Instant until) {}

    /** {@code gpuTypes} are those of the GPUs that it would get. */
    public record Start(Instant time, String partition, String nodes, List<String> gpuTypes) {
        public Start {
            gpuTypes = List.copyOf(gpuTypes);
        }
    }

    /**
     * A change to a waiting job, and the start that the scheduler gave it.
     *
     * @param words "with --time=2:00:00", "once released"
     * @param options for sbatch, as a shell takes them
     * @param dropped the names of the options that go
     * @param command makes the change where the job waits; null if the job must be cancelled and submitted again
     * @param catches what else follows from it
     */
    public record Change(
            String words,
            List<String> options,
            List<String> dropped,
            @Nullable String command,
            Start start,
            List<String> catches) {
        public Change {
            options = List.copyOf(options);
            dropped = List.copyOf(dropped);
            catches = List.copyOf(catches);
        }
    }

    /**
     * A job's latest run.
     *
     * @param exit null while it runs
     * @param log null while it runs, and where no file is known or it is not to be read
     * @param gpus null if it had none
     */
    @RecordBuilder
    public record Run(
            String job,
            Instant started,
            Duration elapsed,
            String nodes,
            JobStatus.@Nullable Exit exit,
            @Nullable Log log,
            @Nullable HeldGpus gpus)
            implements ExplanationRunBuilder.With {}

    /**
     * The file of a job's error output. If it was last changed outside these times, it is not this job's.
     *
     * @param appended whether it may begin with what earlier jobs wrote
     */
    public record Log(String path, Instant from, Instant until, boolean appended) {}

    /**
     * The GPUs that a job had.
     *
     * @param memory of the smallest; null if it is not known
     * @param larger how to ask for GPUs with more, as "with --constraint=vram80g"; null if the job can get none
     */
    public record HeldGpus(
            boolean shards,
            @Nullable Memory memory,
            @Nullable String larger) {}

    public Explanation {
        cases = List.copyOf(cases);
    }
}
