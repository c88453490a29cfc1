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
    NODE_FAIL;

    public boolean holdsResources() {
        return this == RUNNING || this == COMPLETING;
    }

    public boolean isFinal() {
        return this != PENDING && !holdsResources();
    }
}
