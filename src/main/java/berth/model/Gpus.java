package berth.model;

import org.jspecify.annotations.Nullable;

/** A number of GPUs, of one type or of any. */
public record Gpus(int count, @Nullable String type) {
    /** As in {@code --gpus}: "2", or "a100:2". */
    @Override
    public String toString() {
        return type == null ? Integer.toString(count) : type + ":" + count;
    }
}
