package berth.model;

/** A request that the site can never meet. The message explains; the kind picks Slurm's wording for it. */
public final class Refusal extends Problem {
    public enum Kind {
        PARTITION,
        TIME_LIMIT,
        MEMORY,
        RESOURCES,
        /** No node has a feature that the constraint names. */
        FEATURE,
        NODE_NAME,
        /** More nodes than the partition allows a job. */
        NODE_COUNT,
        /** Shards, where no node has any. */
        GRES,
        ACCOUNT,
        QOS,
        /** More than the QOS or the account allows. */
        LIMIT,
        RESERVATION,
        RESERVATION_ACCESS,
        DEPENDENCY,
        CIRCULAR_DEPENDENCY,
        ARRAY,
        DEADLINE
    }

    private final Kind kind;

    public Refusal(Kind kind, String explanation) {
        super(explanation);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
