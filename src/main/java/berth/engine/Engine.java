package berth.engine;

import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Site;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A queue of jobs, as berth's own commands use it: berth's service, or a real Slurm. Methods throw a
 * {@link berth.model.Problem} for whatever the user can put right.
 */
public interface Engine {
    /** Returns once the job is durable. If an answer is lost, the order's key keeps a retry from queueing it twice. */
    Receipt submit(Order order);

    /**
     * Refuses what {@link #submit} would, queues nothing, and says what the job would get, and when. Throws
     * {@link Unreachable} if the target gave no answer.
     */
    Trial trial(Order order);

    /** Ends the jobs, or takes them out of the queue. Those that are unknown or have ended are passed over. */
    void cancel(JobRef jobs);

    /** Keeps the jobs from starting. Passes over what {@link #cancel} does. */
    void hold(JobRef jobs);

    /** Undoes {@link #hold}. */
    default void release(JobRef jobs) {
        releaseAll(List.of(jobs));
    }

    /** An engine that keeps fuses does it in one step, or a late release could undo a fuse's hold. */
    void releaseAll(List<JobRef> jobs);

    /** Whether the queue itself applies an order's fuse. If not, only someone who watches the tasks can hold them. */
    boolean keepsFuses();

    /** Those that wait, run or have ended. One that is unknown is simply not there. */
    JobPage jobs(JobQuery query);

    /** Of a batch job or its array, also long after its end. It is only for those who may read the job's script. */
    Recipe recipe(JobId job);

    /** The lineage in the job's recipe. It is quick to learn that there is none. */
    Optional<Lineage> lineage(JobId job);

    /** The job or array that the caller submitted last. */
    JobId latest();

    /** How many jobs and tasks the queue holds, everyone's together. Empty if there is no limit, or it is not known. */
    OptionalInt queueCapacity();

    /** How long a caller that asks the same again and again should make do with an answer. */
    Duration restBetweenLooks();

    /**
     * With nothing seen yet, answers at once. Otherwise it first waits until there may be news, so a caller can loop
     * on it at no cost to the queue.
     */
    Standing watch(JobRef job, @Nullable Standing seen);

    /** At most {@code limit} bytes of a file that a job writes. */
    Piece output(String path, long offset, int limit);

    /** The devices with their latest readings. */
    Survey survey(Survey.Scope scope);

    /** Returns once the order is durable. Safe to repeat. */
    void drainOrResume(DeviceOrder order);

    /** The jobs that run and the next in line, at a cost that does not grow with the queue. */
    Overview overview();

    /** Empty where the scheduler does not tell. */
    Optional<SchedulerStats> effort();

    /** What jobs used, run by run, a page at a time. */
    Uses uses(UseQuery query);

    /** What everyone used in a period. It names no job, and holds no more than a page of them at a time. */
    Sums sums(SumQuery query);

    /** Empty where the engine cannot tell. */
    Optional<Layout> layout();

    /** The site that gives jobs their modules and variables. Empty where they have only what the submitter's shell has. */
    Optional<Site> ownSite();

    NodeList nodes();

    Explanation why(Explanation.Query query);

    /** The ways to one node of the user's own running job, the best first. Only a try tells whether one is open. */
    List<Entrance> entrances(JobId job, String node);
}
