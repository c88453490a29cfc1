package berth.device.amd;

import berth.device.SysfsDevice;
import berth.model.Device;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** In ROCr's order. Each die of an MI250X is a device. */
public final class AmdInSysfs {
    private AmdInSysfs() {}

    public static List<SysfsDevice> under(Path root) {
        var found = new ArrayList<SysfsDevice>();
        for (Kfd.Node node : new Kfd(root).nodes()) {
            String id = node.uniqueId() == 0
                    ? "amd-" + node.busId()
                    : "GPU-" + HexFormat.of().toHexDigits(node.uniqueId());
            boolean integrated = node.architecture() != null
                    && Census.INTEGRATED.matcher(node.architecture()).matches();
            found.add(new SysfsDevice(Device.of(id, found.size(), null, Device.Maker.AMD), node.busId(), integrated));
        }
        return found;
    }
}
