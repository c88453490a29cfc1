package berth.device.nvidia;

import static java.util.Objects.requireNonNullElse;

import berth.device.SysfsDevice;
import berth.model.Device;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** In PCI order, which is neither that of the device files' numbers nor always CUDA's default. */
public final class NvidiaInSysfs {

    private NvidiaInSysfs() {}

    public static List<SysfsDevice> under(Path root) {
        var found = new ArrayList<SysfsDevice>();
        for (DriverFiles.Entry entry : new DriverFiles(root).entries()) {
            if (entry.minor() != null && Files.isWritable(root.resolve("dev/nvidia" + entry.minor()))) {
                String id = requireNonNullElse(entry.uuid(), entry.busId());
                found.add(new SysfsDevice(
                        Device.of(id, found.size(), entry.model(), Device.Maker.NVIDIA), entry.busId(), false));
            }
        }
        return found;
    }
}
