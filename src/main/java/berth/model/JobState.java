package berth.model;

public enum JobState {
    PENDING,
    RUNNING,
    /** Its fate is settled, but it holds its resources until its last process is gone. */
    COMPLETING,
    COMPLETED,
    FAILED,
    CANCELLED,
    TIMEOUT,
    NODE_FAIL,
    PREEMPTED,
    /** It could no longer end by its deadline, and never ran. */
    DEADLINE,
    OUT_OF_MEMORY,
    /** The end of an earlier run of a job that its owner put back in the queue. */
    REQUEUED;

    public boolean holdsResources() {
        return this == RUNNING || this == COMPLETING;
    }

    public boolean isFinal() {
        return this != PENDING && !holdsResources();
    }
}
