package berth.cli.tools;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What {@code xpu-smi discovery} tells of a card.
 *
 * @param id by which {@code --dump} asks for it; zero if it cannot
 * @param key in JSON
 */
record XpuProperty(int id, String label, String key, Function<Gpu, Optional<?>> value) {
    static final String VENDOR = "Intel(R) Corporation";

    static final XpuProperty ID = known(1, "Device ID", "device_id", Gpu::position);
    static final XpuProperty TYPE = known(0, "Device Type", "device_type", _ -> "GPU");

    /** What the list of all cards shows. */
    static final List<XpuProperty> BRIEF = List.of(
            known(2, "Device Name", "device_name", Gpu::model),
            known(3, "Vendor Name", "vendor_name", _ -> VENDOR),
            known(4, "SOC UUID", "uuid", Gpu::uuid),
            known(11, "PCI BDF Address", "pci_bdf_address", Gpu::busId),
            known(0, "DRM Device", "drm_device", gpu -> "/dev/dri/card" + gpu.number()),
            known(0, "Function Type", "device_function_type", _ -> "physical"));

    private static final XpuProperty MEMORY = new XpuProperty(
            16,
            "Memory Physical Size",
            "memory_physical_size_byte",
            gpu -> gpu.mebibytes().map(total -> Long.toString(total << 20)));

    /** What is shown of one card. */
    static final List<XpuProperty> FULL = Stream.of(
                    List.of(TYPE),
                    BRIEF,
                    List.of(
                            MEMORY,
                            known(
                                    0,
                                    "Number of Tiles",
                                    "number_of_tiles",
                                    gpu -> gpu.device().tiles()),
                            known(23, "PCI Vendor ID", "pci_vendor_id", _ -> "0x8086"),
                            absent(24, "PCI Device ID", "pci_device_id"),
                            absent(5, "Serial Number", "serial_number"),
                            absent(6, "Core Clock Rate", "core_clock_rate_mhz"),
                            absent(7, "Stepping", "device_stepping"),
                            absent(8, "Driver Version", "driver_version"),
                            absent(9, "GFX Firmware Version", "gfx_firmware_version"),
                            absent(10, "GFX Data Firmware Version", "gfx_data_firmware_version"),
                            absent(22, "GFX Firmware Status", "gfx_firmware_status"),
                            absent(12, "PCI Slot", "pci_slot"),
                            absent(13, "PCIe Generation", "pcie_generation"),
                            absent(14, "PCIe Max Link Width", "pcie_max_link_width"),
                            absent(25, "PCIe Max Bandwidth", "pcie_max_bandwidth"),
                            absent(15, "OAM Socket ID", "oam_socket_id"),
                            absent(17, "Number of Memory Channels", "number_of_memory_channels"),
                            absent(18, "Memory Bus Width", "memory_bus_width"),
                            absent(19, "Number of EUs", "number_of_eus"),
                            absent(20, "Number of Media Engines", "number_of_media_engines"),
                            absent(21, "Number of Media Enhancement Engines", "number_of_media_enh_engines")))
            .flatMap(List::stream)
            .toList();

    /** Memory is in bytes only in JSON. */
    String text(Gpu gpu) {
        Optional<?> shown = equals(MEMORY) ? gpu.mebibytes().map(total -> total + ".00 MiB") : value.apply(gpu);
        return shown.map(String::valueOf).orElse(CallingTask.ABSENT);
    }

    private static XpuProperty known(int id, String label, String key, Function<Gpu, ?> value) {
        return new XpuProperty(id, label, key, gpu -> Optional.of(value.apply(gpu)));
    }

    private static XpuProperty absent(int id, String label, String key) {
        return new XpuProperty(id, label, key, _ -> Optional.empty());
    }
}
