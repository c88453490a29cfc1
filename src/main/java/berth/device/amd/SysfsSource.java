package berth.device.amd;

import berth.device.Metric;
import berth.device.Reading;
import berth.os.Disk;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Reads the driver's files, by bus id. */
record SysfsSource(Path root, Map<String, CardFiles> cards) implements Source {
    @Override
    public String name() {
        return "sysfs";
    }

    /** The driver that comes with Linux has no version but the kernel's. */
    @Override
    public Listing list() {
        return new Listing(
                Disk.read(root.resolve("sys/module/amdgpu/version"))
                        .or(() -> Disk.read(root.resolve("proc/sys/kernel/osrelease")))
                        .orElse(null),
                cards.entrySet().stream()
                        .map(card -> card.getValue().describe(card.getKey()))
                        .toList());
    }

    @Override
    public Map<String, Reading> read(Set<Metric> wanted) {
        var readings = new HashMap<String, Reading>();
        cards.forEach((busId, files) -> readings.put(busId, Reading.of(busId, files.read())));
        return readings;
    }
}
