package berth.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** The most that some jobs may hold. Null is no limit. */
@RecordBuilder
public record Cap(
        @Nullable Long jobs,
        @Nullable Long cpus,
        @Nullable Long gpus,
        @Nullable Long nodes,
        @Nullable Long mebibytes) implements CapBuilder.With {
    public static final Cap NONE = new Cap(null, null, null, null, null);

    public enum Measure {
        JOBS,
        CPUS,
        GPUS,
        NODES,
        MEMORY;

        public long of(Allocation held) {
            return switch (this) {
                case JOBS -> 1;
                case CPUS -> held.cpuCount();
                case GPUS -> held.deviceCount();
                case NODES -> held.shares().size();
                case MEMORY -> held.memory().mebibytes();
            };
        }

        /** "2 GPUs". */
        public String describe(long amount) {
            return switch (this) {
                case JOBS -> Text.count(amount, "running job");
                case CPUS -> Text.count(amount, "CPU");
                case GPUS -> Text.count(amount, "GPU");
                case NODES -> Text.count(amount, "node");
                case MEMORY -> new Memory(amount) + " of memory";
            };
        }
    }

    public @Nullable Long most(Measure measure) {
        return switch (measure) {
            case JOBS -> jobs;
            case CPUS -> cpus;
            case GPUS -> gpus;
            case NODES -> nodes;
            case MEMORY -> mebibytes;
        };
    }
}
