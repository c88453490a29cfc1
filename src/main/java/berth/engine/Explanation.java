package berth.engine;

import berth.model.JobRef;

/** Why a job waits, or why it ended as it did. */
public record Explanation(String job) {
    /**
     * What to explain.
     *
     * @param job null for the job or array that the caller submitted last
     * @param zone the id of the time zone in which its sentences give times
     */
    public record Query(@org.jspecify.annotations.Nullable JobRef job, String zone) {}
}
