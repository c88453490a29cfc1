package berth.model;

import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A request that the site can never meet. The message explains; the kind picks Slurm's wording for it. */
public final class Refusal extends Problem {
    public enum Kind {
        PARTITION,
        /** The partition is for other accounts. */
        PARTITION_ACCOUNT,
        /** The partition is for other QOS. */
        PARTITION_QOS,
        TIME_LIMIT,
        QUOTA_TIME_LIMIT,
        MEMORY,
        RESOURCES,
        /** The site has GPUs, and none of that type. */
        GPU_TYPE,
        /** No node has a feature that the constraint names. */
        FEATURE,
        NODE_NAME,
        /** More nodes than the partition allows a job. */
        NODE_COUNT,
        /** Shards, where no node has any. */
        GRES,
        ACCOUNT,
        QOS,
        /** More than a {@link Quota} allows. */
        LIMIT,
        RESERVATION,
        RESERVATION_ACCESS,
        DEPENDENCY,
        CIRCULAR_DEPENDENCY,
        ARRAY,
        /** More tasks than a quota allows in the queue. */
        ARRAY_SIZE,
        DEADLINE
    }

    public static final String ADAPT =
            "if the script is another cluster's, `berth run --adapt` fits its names to this target";

    private static final Set<Kind> OF_A_FOREIGN_NAME = EnumSet.of(
            Kind.PARTITION, Kind.ACCOUNT, Kind.QOS, Kind.GPU_TYPE, Kind.FEATURE, Kind.NODE_NAME, Kind.RESERVATION);

    private final Kind kind;
    private final transient @Nullable Breach breach;
    private final transient Supplier<String> explanation;

    public Refusal(Kind kind, String explanation) {
        this(kind, () -> explanation);
    }

    /** For an explanation that is costly, since those who try many requests never read it. */
    public Refusal(Kind kind, Supplier<String> explanation) {
        this(kind, null, explanation);
    }

    public Refusal(Kind kind, Breach breach, String explanation) {
        this(kind, breach, () -> explanation);
    }

    private Refusal(Kind kind, @Nullable Breach breach, Supplier<String> explanation) {
        super(kind.name());
        this.kind = kind;
        this.breach = breach;
        this.explanation = explanation;
    }

    public Kind kind() {
        return kind;
    }

    public Optional<Breach> breach() {
        return Optional.ofNullable(breach);
    }

    @Override
    public String getMessage() {
        return explanation.get();
    }

    /** Whether the job names something that this target lacks, and another might have. */
    public boolean isOfAForeignName() {
        return OF_A_FOREIGN_NAME.contains(kind);
    }

    /** The message, and the way out that a batch job has. */
    public String forAScript() {
        return isOfAForeignName() ? getMessage() + "\n" + ADAPT : getMessage();
    }
}
