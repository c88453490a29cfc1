package berth.device.amd;

import berth.device.Metric;
import berth.device.Reading;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** ROCm SMI, sysfs, amd-smi or rocm-smi. */
interface Source {
    /** The source cannot be asked at all. The message says why. */
    final class Failure extends Exception {
        Failure(String message) {
            super(message);
        }
    }

    /** A GPU may be listed once for each of its partitions. The first entry counts. */
    record Listing(@Nullable String driver, List<Gpu> gpus) {}

    String name();

    Listing list() throws Failure;

    /** By bus id, which is also each reading's device. A GPU that does not answer has no reading, or an empty one. */
    Map<String, Reading> read(Set<Metric> wanted) throws Failure;
}
