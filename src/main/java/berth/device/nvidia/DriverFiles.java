package berth.device.nvidia;

import berth.device.KernelFiles;
import berth.os.Disk;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the kernel tells of NVIDIA's GPUs without their being asked. */
record DriverFiles(Path root) {
    /** The driver shows question marks for a UUID that it never read. */
    record Entry(
            String busId,
            @Nullable String model,
            @Nullable String uuid,
            @Nullable String minor) {}

    boolean hasGpuOnTheBus() {
        return !KernelFiles.pciDevices(root, "0x10de", "0x03.*").isEmpty();
    }

    Optional<String> moduleVersion() {
        return Disk.read(root.resolve("sys/module/nvidia/version"));
    }

    /** Every GPU that the driver has taken, in bus order, whether or not it still answers. */
    List<Entry> entries() {
        return KernelFiles.list(root.resolve("proc/driver/nvidia/gpus"), ".*").stream()
                .map(folder -> {
                    String facts = Disk.read(folder.resolve("information")).orElse("");
                    return new Entry(
                            folder.getFileName().toString(),
                            find(facts, "Model:\\s+(?!Unknown)(\\S.*)").orElse(null),
                            find(facts, "GPU UUID:\\s+(GPU-[-\\p{XDigit}]+)").orElse(null),
                            find(facts, "Device Minor:\\s+(\\d{1,3})").orElse(null));
                })
                .toList();
    }

    List<String> of(Gpu gpu) {
        return Stream.concat(
                        node(gpu), KernelFiles.driFiles(root.resolve("sys/bus/pci/devices/" + gpu.busId())).stream())
                .toList();
    }

    /** Its GPU's node, which its neighbours need too, and the two capabilities that open this instance. */
    List<String> of(Gpu gpu, Gpu.Instance instance) {
        String minors =
                Disk.read(root.resolve("proc/driver/nvidia-caps/mig-minors")).orElse("");
        String outer = "gpu" + gpu.minor() + "/gi" + instance.gpuInstance();
        Stream<String> capabilities = Stream.of(outer, outer + "/ci" + instance.computeInstance())
                .flatMap(name -> find(minors, name + "/access (\\d+)").stream())
                .map(minor -> "/dev/nvidia-caps/nvidia-cap" + minor);
        return Stream.concat(node(gpu), capabilities).toList();
    }

    private static Stream<String> node(Gpu gpu) {
        return Stream.ofNullable(gpu.minor()).map(minor -> "/dev/nvidia" + minor);
    }

    private static Optional<String> find(String lines, String line) {
        return Pattern.compile("(?m)^" + line + "$")
                .matcher(lines)
                .results()
                .findFirst()
                .map(found -> found.group(1));
    }
}
