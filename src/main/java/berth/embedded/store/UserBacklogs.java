package berth.embedded.store;

import berth.model.Job;
import berth.model.Problem;
import berth.model.Request;
import berth.model.ServiceLimits;
import berth.model.User;
import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps one user's jobs from filling the service's memory or its disk. Only the engine's thread calls it. */
public final class UserBacklogs {
    /** A job counts once more for each so many characters of its own text, which all stay in memory. */
    private static final int CHARACTERS_PER_JOB = 4096;

    private final Programs programs;
    private final Map<Long, Long> jobsByUid = new HashMap<>();

    UserBacklogs(Programs programs, Collection<Job> unfinished) {
        this.programs = programs;
        unfinished.forEach(job -> note(null, job));
    }

    void note(@Nullable Job before, Job after) {
        long change = weight(after) - (before == null ? 0 : weight(before));
        jobsByUid.merge(after.origin().user().uid(), change, Long::sum);
    }

    /** Throws a {@link Problem} if the user may add no job. */
    public void requireRoom(User user, ServiceLimits limits) {
        if (jobsByUid.getOrDefault(user.uid(), 0L) >= limits.queuedJobs()) {
            throw new Problem(String.format(
                    Locale.ROOT,
                    "you have reached the limit of %,d jobs in the queue (queued_jobs in [service_limits])\n"
                            + "wait for some to end, or use --array, whose waiting tasks count as one",
                    limits.queuedJobs()));
        }
        if (programs.bytesOf(user) >= limits.stored().mebibytes() << 20) {
            throw new Problem(
                    "your jobs' scripts and environments have reached the limit of " + limits.stored()
                            + " (stored_size in [service_limits])\n"
                            + "each is kept until 10 minutes at most after its job ends; an --array keeps one for all its tasks");
        }
    }

    private static long weight(Job job) {
        if (job.state().isFinal()) {
            return 0;
        }
        Request request = job.request();
        int characters = Stream.of(request.name(), request.comment(), request.command(), request.commandLine())
                .filter(Objects::nonNull)
                .mapToInt(String::length)
                .sum();
        return 1L + characters / CHARACTERS_PER_JOB;
    }
}
