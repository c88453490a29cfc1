package berth.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Drains devices for a reason, or with none resumes them. */
public record DeviceOrder(List<Target> devices, @Nullable String reason) {
    public static final int LONGEST_REASON = 200;

    /** {@code device} is its id. */
    public record Target(String node, String device) {}

    public DeviceOrder {
        devices = List.copyOf(devices);
    }
}
