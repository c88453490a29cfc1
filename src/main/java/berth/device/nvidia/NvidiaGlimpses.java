package berth.device.nvidia;

import static java.util.Objects.requireNonNullElse;

import berth.device.Glimpse;
import berth.model.Device;
import berth.os.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** In PCI order, which is neither that of the device files' numbers nor always CUDA's default. */
public final class NvidiaGlimpses {
    private static final Pattern MINOR = Pattern.compile("Device Minor:\\s+(\\d{1,3})");

    private NvidiaGlimpses() {}

    public static List<Glimpse> under(Path root) {
        var found = new ArrayList<Glimpse>();
        for (DriverFiles.Entry entry : new DriverFiles(root).entries()) {
            Matcher minor =
                    MINOR.matcher(Disk.read(root.resolve("proc/driver/nvidia/gpus/" + entry.busId() + "/information"))
                            .orElse(""));
            if (minor.find() && Files.isWritable(root.resolve("dev/nvidia" + minor.group(1)))) {
                String id = requireNonNullElse(entry.uuid(), entry.busId());
                found.add(new Glimpse(
                        Device.of(id, found.size(), entry.model(), Device.Maker.NVIDIA), entry.busId(), false));
            }
        }
        return found;
    }
}
