package berth.model;

/**
 * How much of the service itself each user may take up. None of it bears on when a job runs.
 *
 * @param commands connections that are being answered, or that wait for their turn
 * @param followers connections that stay open for a job, as srun's does
 * @param transit the requests and unread answers that the service holds in memory
 * @param queuedJobs an array's waiting tasks count as one
 * @param stored the scripts and environments that the database holds
 */
public record ServiceLimits(int commands, int followers, Memory transit, int queuedJobs, Memory stored) {
    public static final ServiceLimits DEFAULT =
            new ServiceLimits(1000, 2000, new Memory(256), 200_000, new Memory(4096));
}
