package berth.device;

import berth.os.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads /sys and /proc, where any file may be absent or refuse to be read. */
public final class KernelFiles {
    /** For names that differ in one number, and for bus ids. */
    public static final Comparator<String> NATURAL_ORDER =
            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

    private static final Pattern BUS_ID =
            Pattern.compile("(\\p{XDigit}{4,8}):(\\p{XDigit}{2}:\\p{XDigit}{2}\\.\\p{XDigit})");

    private KernelFiles() {}

    /** Whether that is where Intel's processors have their own graphics, and emulators their display. */
    public static boolean isBuiltInGraphics(String busIdOrFolder) {
        return busIdOrFolder.endsWith("0000:00:02.0");
    }

    /** The files in /dev/dri of the PCI device that has this folder in sysfs. */
    public static List<String> driFiles(Path device) {
        return list(device.resolve("drm"), "(card|renderD)\\d+").stream()
                .map(node -> "/dev/dri/" + node.getFileName())
                .toList();
    }

    /** The entries whose names match, with "card2" before "card10". */
    public static List<Path> list(Path folder, String namePattern) {
        var wanted = Pattern.compile(namePattern).asMatchPredicate();
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(entry -> wanted.test(entry.getFileName().toString()))
                    .sorted(Comparator.comparing(Path::toString, NATURAL_ORDER))
                    .toList();
        } catch (IOException | UncheckedIOException absent) {
            return List.of();
        }
    }

    /** A file that holds one decimal number. */
    public static Optional<Double> number(Path file) {
        return Disk.read(file).flatMap(PrintedValues::number);
    }

    /** The folders of one maker's PCI devices, such as "0x10de"'s, whose class matches, such as "0x03.*". */
    public static List<Path> pciDevices(Path root, String vendorId, String classPattern) {
        return list(root.resolve("sys/bus/pci/devices"), ".*").stream()
                .filter(device -> Disk.read(device.resolve("vendor")).orElse("").equals(vendorId))
                .filter(device -> Disk.read(device.resolve("class")).orElse("").matches(classPattern))
                .toList();
    }

    /** A PCI address as sysfs writes it: "00000000:3B:00.0" is "0000:3b:00.0". */
    public static Optional<String> busId(String address) {
        Matcher parts = BUS_ID.matcher(address.strip().toLowerCase(Locale.ROOT));
        return parts.matches()
                ? Optional.of("%04x:%s".formatted(Long.parseLong(parts.group(1), 16), parts.group(2)))
                : Optional.empty();
    }

    public static String busId(long domain, long bus, long device, long function) {
        return "%04x:%02x:%02x.%x".formatted(domain, bus, device, function);
    }
}
