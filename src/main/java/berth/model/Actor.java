package berth.model;

import org.jspecify.annotations.Nullable;

/**
 * Whoever asks something of the engine, as the kernel tells it. A personal service's one user administers it.
 *
 * @param rights null where jobs simply inherit the service's
 */
public record Actor(
        User user, boolean administers, @Nullable Rights rights) {
    /** For changes that are only imagined. */
    public static final Actor ROOT = new Actor(new User("root", 0, "root", 0), true, null);

    public boolean owns(Job job) {
        return job.origin().user().is(user);
    }

    /** Whether they may end or change the job, and read what it runs and writes. */
    public boolean governs(Job job) {
        return administers || owns(job);
    }

    /**
     * The job without what only those who govern it may know: a command line can hold a script and variables. Root is not
     * told of another's output files either, so that none of its commands opens a path that a user chose.
     */
    public Job view(Job job) {
        if (!governs(job)) {
            return job.withRequest(job.request().withCommandLine(null).withStreams(null));
        }
        return user.uid() == 0 && !owns(job) ? job.withRequest(job.request().withStreams(null)) : job;
    }

    /** {@code deed} follows "only an administrator may". */
    public void requireAdministrator(String deed) {
        if (!administers) {
            throw new Forbidden("only an administrator may " + deed);
        }
    }

    public void requireGoverns(Job job) {
        if (!governs(job)) {
            throw new Forbidden(belongs(job) + ", and you are no administrator");
        }
    }

    /** For what runs programs or writes files with the owner's rights, which would let an administrator become anyone. */
    public void requireOwnerOrRoot(Job job, String deed) {
        if (!owns(job) && user.uid() != 0 && !Backdrop.includes(job)) {
            throw new Forbidden(belongs(job) + "; only its owner or root may " + deed);
        }
    }

    private static String belongs(Job job) {
        return "job " + job.id() + " belongs to "
                + Text.printable(job.origin().user().name());
    }
}
