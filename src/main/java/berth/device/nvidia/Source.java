package berth.device.nvidia;

import berth.device.Metric;
import berth.device.Reading;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** NVML or nvidia-smi. */
interface Source {
    /** The driver cannot be asked at all. The message says why, in the source's own words. */
    final class Failure extends Exception {
        final boolean driverAbsent;

        Failure(String message, boolean driverAbsent) {
            super(message);
            this.driverAbsent = driverAbsent;
        }
    }

    /** The slots are in the driver's order. */
    record Listing(@Nullable String driver, List<Slot> slots) {}

    String name();

    Listing list() throws Failure;

    /** By UUID, for each GPU and MIG instance that was listed. An instance's has only what is its own. */
    Map<String, Reading> read(Set<Metric> wanted);
}
