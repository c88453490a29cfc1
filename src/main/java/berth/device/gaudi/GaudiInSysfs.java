package berth.device.gaudi;

import berth.device.SysfsDevice;
import berth.model.Device;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;

/** By module id, which is a card's place on the board and what frameworks count by. */
public final class GaudiInSysfs {
    private GaudiInSysfs() {}

    public static List<SysfsDevice> under(Path root) {
        var byModule = new TreeMap<Integer, SysfsDevice>();
        Accel.all(root)
                .forEach((busId, accel) -> accel.number("module_id")
                        .filter(_ -> Files.isWritable(
                                root.resolve(accel.computeFile().substring(1))))
                        .map(Double::intValue)
                        .ifPresent(module -> byModule.put(
                                module,
                                new SysfsDevice(Device.of(busId, module, null, Device.Maker.GAUDI), busId, false))));
        return List.copyOf(byModule.values());
    }
}
