package berth.model;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One accelerator.
 *
 * @param id stays the same when devices come, go or are renumbered
 * @param index what the vendor's runtime calls it on its node
 * @param type what {@code --gres=gpu:TYPE} matches
 */
public record Device(String id, int index, @Nullable String type, Maker maker) {
    public enum Maker {
        NVIDIA,
        INTEL,
        AMD,
        GAUDI
    }

    /** "a100" matches "a100_sxm4_40gb", but "a10" does not. */
    public boolean isOfType(@Nullable String wanted) {
        return wanted == null
                || (type != null && ("_" + type + "_").contains("_" + wanted.toLowerCase(Locale.ROOT) + "_"));
    }
}
