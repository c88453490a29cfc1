package berth.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One accelerator, or one MIG instance, as the scheduler knows it.
 *
 * @param id stays the same when devices come, go or are renumbered
 * @param index what berth calls it on its node, counting over all makers
 * @param type what {@code --gres=gpu:TYPE} matches
 * @param number what its maker's runtime calls the card: CUDA's, Level Zero's or ROCr's ordinal, or Gaudi's module id;
 * negative where it cannot be known, as behind a lost GPU
 * @param tiles 1 unless the card has several
 * @param memory null if it is unknown, or is the host's
 * @param capability CUDA's compute capability, as 86 for 8.6
 * @param features what else {@code --constraint} can pick it by, such as "nvlink"
 */
@RecordBuilder
public record Device(
        String id,
        int index,
        @Nullable String type,
        Maker maker,
        int number,
        int tiles,
        @Nullable Memory memory,
        @Nullable Integer capability,
        List<String> features)
        implements DeviceBuilder.With {
    public enum Maker {
        NVIDIA,
        INTEL,
        AMD,
        GAUDI
    }

    public Device {
        features = List.copyOf(features);
    }

    /** One of which nothing more is known, and that its runtime knows by its index. */
    public static Device of(String id, int index, @Nullable String type, Maker maker) {
        return new Device(id, index, type, maker, index, 1, null, null, List.of());
    }

    /** "A100-SXM4-40GB" is "a100_sxm4_40gb". */
    public static String typeOf(String model) {
        return model.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9.]+", "_").replaceAll("^_|_$", "");
    }

    /** "a100" matches "a100_sxm4_40gb", but "a10" does not. */
    public boolean isOfType(@Nullable String wanted) {
        return wanted == null
                || (type != null && ("_" + type + "_").contains("_" + wanted.toLowerCase(Locale.ROOT) + "_"));
    }

    public boolean isMigInstance() {
        return id.startsWith("MIG-");
    }
}
