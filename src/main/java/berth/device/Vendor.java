package berth.device;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * One maker's accelerators. Its methods may hang or crash, so only the probe calls them, from one thread. They do not
 * throw for anything that a driver can answer.
 */
public interface Vendor {
    /**
     * Where a vendor looks.
     *
     * @param library a name or path for the dynamic linker
     * @param root of /sys, /dev and /proc
     * @param searchPath the folders that may hold the vendor's command
     */
    record Access(String library, Path root, List<Path> searchPath, DeviceCalls deviceCalls) {
        public Access(String library, Path root, List<Path> searchPath) {
            this(library, root, searchPath, DeviceCalls.UNWATCHED);
        }

        Access with(DeviceCalls other) {
            return new Access(library, root, searchPath, other);
        }
    }

    /**
     * Called once, since libraries list devices only once in a process. The devices' indices count from zero, and the
     * caller shifts them where there are several vendors.
     */
    Inventory discover();

    /**
     * One reading for each discovered device, with its clients and faults. Metrics that are not wanted may be left out,
     * and must be if they are costly. A rate is over the time since the call before, so the first call may lack it.
     */
    List<Reading> read(Set<Metric> wanted);
}
