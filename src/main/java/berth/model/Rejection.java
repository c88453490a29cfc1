package berth.model;

/** Why a job was not changed. {@code job} is as it was named, or the part of it that is at fault. */
public record Rejection(JobRef job, Cause cause) {
    public enum Cause {
        UNKNOWN,
        FINISHED,
        /** It has started, and the change is only for jobs that wait. */
        NOT_PENDING,
        /** It waits, and the change is only for jobs that have started. */
        PENDING,
        NOT_BATCH,
        /** It was submitted with {@code --no-requeue}. */
        NO_REQUEUE,
        NOT_AN_ARRAY,
        /** It is another user's. */
        FOREIGN,
        /** The change is for administrators. */
        FORBIDDEN
    }
}
