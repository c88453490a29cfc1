package berth.model;

/** A request that the site can never meet. The message explains; the kind picks Slurm's wording for it. */
public final class Refusal extends Problem {
    public enum Kind {
        PARTITION,
        TIME_LIMIT,
        MEMORY,
        RESOURCES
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
