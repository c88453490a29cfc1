package berth.model;

import org.jspecify.annotations.Nullable;

/**
 * Whoever asks something of the engine, as the kernel tells it. A personal service's one user administers it.
 *
 * @param rights null where jobs simply inherit the service's
 */
public record Actor(
        User user, boolean administers, @Nullable Rights rights) {
    public boolean owns(Job job) {
        return job.origin().user().is(user);
    }

    /** Whether they may end or change the job, and read what it runs. */
    public boolean governs(Job job) {
        return administers || owns(job);
    }
}
