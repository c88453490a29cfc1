package berth.device.gaudi;

import berth.device.KernelFiles;
import berth.os.Disk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** One card as the kernel shows it, in /sys/class/accel/accelN/device. */
record Accel(int minor, Path folder) {
    /** By bus id. */
    static Map<String, Accel> all(Path root) {
        var all = new HashMap<String, Accel>();
        for (Path entry : KernelFiles.list(root.resolve("sys/class/accel"), "accel\\d{1,6}")) {
            var accel = new Accel(
                    Integer.parseInt(entry.getFileName().toString().substring("accel".length())),
                    entry.resolve("device"));
            Disk.read(accel.folder.resolve("pci_addr"))
                    .flatMap(KernelFiles::busId)
                    .ifPresent(busId -> all.put(busId, accel));
        }
        return all;
    }

    /** The file that a program computes through, and that only one may have open. */
    String computeFile() {
        return "/dev/accel/accel" + minor;
    }

    List<String> files() {
        var files = new ArrayList<>(List.of(computeFile(), "/dev/accel/accel_controlD" + minor));
        KernelFiles.list(folder.resolve("infiniband_verbs"), "uverbs\\d+")
                .forEach(verbs -> files.add("/dev/infiniband/" + verbs.getFileName()));
        return files;
    }

    Optional<Double> number(String file) {
        return KernelFiles.number(folder.resolve(file));
    }

    /** Gaudi 2 resets itself after each program, and answers little meanwhile. */
    boolean isBetweenPrograms() {
        return status().equals("in reset after device release");
    }

    Optional<String> fault() {
        return Optional.ofNullable(
                switch (status()) {
                    case "disabled" -> "its driver has disabled it";
                    case "needs reset" -> "it needs a reset";
                    case "in reset" -> "it is being reset";
                    case "in device creation" -> "it is still starting";
                    default -> null;
                });
    }

    private String status() {
        return Disk.read(folder.resolve("status")).orElse("").toLowerCase(Locale.ROOT);
    }
}
