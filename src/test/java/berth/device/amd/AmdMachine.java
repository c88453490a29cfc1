package berth.device.amd;

import berth.Lab;
import berth.device.Metric;
import berth.device.Vendor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A machine with AMD GPUs, as folders in a lab. */
record AmdMachine(Lab lab) {
    static final Set<Metric> ALL = EnumSet.allOf(Metric.class);
    private static final String NODES = "sys/class/kfd/kfd/topology/nodes/";

    /** Writes files in a folder, each given as "name=content". */
    void put(String folder, String... files) {
        try {
            for (String file : files) {
                Path path = lab.folder().resolve(folder).resolve(file.substring(0, file.indexOf('=')));
                Files.createDirectories(path.getParent());
                Files.writeString(path, file.substring(file.indexOf('=') + 1) + "\n");
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    void card(int number, int bus, String... files) {
        String folder = "sys/class/drm/card" + number + "/device";
        put(
                folder,
                "uevent=DRIVER=amdgpu\nPCI_SLOT_NAME=0000:%02x:00.0".formatted(bus),
                "mem_info_vram_total=" + (64L << 30));
        put(folder, files);
    }

    /** Its GPU id is 1000 more than its number, and its render node 127 more. Node 0 is the processor. */
    void node(int number, int location, String... properties) {
        put(NODES + 0, "properties=cpu_cores_count 64\nsimd_count 0", "gpu_id=0");
        put(
                NODES + number,
                "gpu_id=" + (1000 + number),
                "mem_banks/0/properties=heap_type 1\nsize_in_bytes " + (24L << 30),
                "properties=simd_count 440\ndomain 0\nlocation_id %d\ndrm_render_minor %d\n%s"
                        .formatted(location, 127 + number, String.join("\n", properties)));
        put("dev/dri", "renderD" + (127 + number) + "=");
    }

    void link(int from, int type, int to, String... more) {
        put(
                NODES + from + "/io_links/" + to,
                "properties=type " + type + "\nnode_to " + to + "\n" + String.join("\n", more));
    }

    Amd with(String library) {
        return new Amd(
                new Vendor.Access(library, lab.folder(), List.of(lab.folder().resolve("bin"))));
    }

    /** The machine that runs the tests may have the real library. */
    Amd withoutLibrary() {
        return with("librocm_smi_absent.so");
    }
}
