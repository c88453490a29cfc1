package berth.model;

/** A step that its job could not hold even if no other ran. The kind picks Slurm's wording for it. */
public final class StepRefusal extends Problem {
    public enum Kind {
        NODES,
        CPUS,
        GPUS,
        MEMORY,
        TASKS
    }

    private final Kind kind;

    public StepRefusal(Kind kind, String explanation) {
        super(explanation);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
