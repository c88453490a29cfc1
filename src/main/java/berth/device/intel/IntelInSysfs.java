package berth.device.intel;

import berth.device.KernelFiles;
import berth.device.SysfsDevice;
import berth.model.Device;
import berth.os.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** In Level Zero's order. */
public final class IntelInSysfs {
    private IntelInSysfs() {}

    public static List<SysfsDevice> under(Path root, Map<String, String> environment) {
        boolean integratedLast =
                !environment.getOrDefault("ZE_ENABLE_PCI_ID_DEVICE_ORDER", "").equals("1");
        // A server has hundreds of Intel's PCI devices, and few render nodes.
        List<Path> cards = KernelFiles.list(root.resolve("sys/class/drm"), "renderD\\d+").stream()
                .filter(node ->
                        Disk.read(node.resolve("device/vendor")).orElse("").equals("0x8086"))
                .filter(node -> Files.isWritable(root.resolve("dev/dri").resolve(node.getFileName())))
                .flatMap(node -> real(node.resolve("device")).stream())
                .sorted(Comparator.comparing(
                                (Path card) -> integratedLast && KernelFiles.isBuiltInGraphics(busId(card)))
                        .thenComparing(IntelInSysfs::busId, KernelFiles.NATURAL_ORDER))
                .toList();
        var found = new ArrayList<SysfsDevice>();
        for (Path card : cards) {
            boolean integrated = KernelFiles.isBuiltInGraphics(busId(card));
            Device device = Device.of(busId(card), found.size(), null, Device.Maker.INTEL)
                    .withTiles(integrated ? 1 : tiles(card));
            found.add(new SysfsDevice(device, busId(card), integrated));
        }
        return found;
    }

    /** The xe driver has a folder for each tile, and i915 a "gt", though in a processor's graphics that is for media. */
    private static int tiles(Path card) {
        long underI915 = KernelFiles.list(card.resolve("drm"), "card\\d+").stream()
                .mapToLong(
                        node -> KernelFiles.list(node.resolve("gt"), "gt\\d+").size())
                .sum();
        return Math.clamp(Math.max(underI915, KernelFiles.list(card, "tile\\d+").size()), 1, Gpu.MOST_TILES);
    }

    private static String busId(Path card) {
        return card.getFileName().toString();
    }

    private static Optional<Path> real(Path link) {
        try {
            return Optional.of(link.toRealPath());
        } catch (IOException removed) {
            return Optional.empty();
        }
    }
}
