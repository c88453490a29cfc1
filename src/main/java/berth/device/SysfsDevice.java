package berth.device;

import berth.device.amd.AmdInSysfs;
import berth.device.gaudi.GaudiInSysfs;
import berth.device.intel.IntelInSysfs;
import berth.device.nvidia.NvidiaInSysfs;
import berth.model.Device;
import berth.model.Topology;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An accelerator as the kernel alone shows it. No vendor's library is loaded and no device is opened, so looking takes
 * milliseconds and cannot hang.
 *
 * @param device of which only the id, index, maker, number and tiles are sure
 */
public record SysfsDevice(Device device, String busId, boolean integrated) {
    /**
     * Those that this process may open, indexed as {@link Inventory} would. Asking for access consults the device
     * cgroup, and the runtimes do not count what that denies.
     */
    public static List<SysfsDevice> all(Path root, Map<String, String> environment) {
        List<SysfsDevice> found = Stream.of(
                        NvidiaInSysfs.under(root),
                        IntelInSysfs.under(root, environment),
                        AmdInSysfs.under(root),
                        GaudiInSysfs.under(root))
                .flatMap(List::stream)
                .toList();
        boolean hasAccelerator = found.stream().anyMatch(each -> !each.integrated);
        var kept = new ArrayList<SysfsDevice>();
        for (SysfsDevice each : found) {
            if (!hasAccelerator || !each.integrated) {
                kept.add(new SysfsDevice(each.device.withIndex(kept.size()), each.busId, each.integrated));
            }
        }
        return kept;
    }

    /** Without its links, which only vendors' libraries know. */
    public Topology.Slot slot(Path root) {
        return new PciBus(root)
                .located(Card.of(device, "", "sysfs").withBusId(busId))
                .locality()
                .slot(List.of());
    }
}
