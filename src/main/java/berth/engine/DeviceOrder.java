package berth.engine;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Drains devices for a reason, or with none resumes them. */
public record DeviceOrder(List<Target> devices, @Nullable String reason) {
    public static final int LONGEST_REASON = 200;

    /**
     * One device.
     *
     * @param node null for whichever has the device, or had it when it was drained
     * @param device its id
     */
    public record Target(@Nullable String node, String device) {
        public Target {
            requireNonNull(device);
        }

        public boolean matches(String nodeName, String id) {
            return device.equals(id) && (node == null || node.equals(nodeName));
        }
    }

    public DeviceOrder {
        devices = List.copyOf(devices);
    }
}
