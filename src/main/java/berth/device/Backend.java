package berth.device;

import berth.device.amd.Amd;
import berth.device.gaudi.Gaudi;
import berth.device.intel.Intel;
import berth.device.nvidia.Nvidia;
import berth.model.Device;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How one maker's accelerators are recognised and reached.
 *
 * @param title the maker, in messages
 * @param pciId matches the vendor and class of its PCI devices, written as "0x10de 0x030200"
 * @param files that its driver makes, below the root. Each part of a path is a regular expression.
 */
public record Backend(
        Device.Maker maker, String title, String library, List<String> commands, String pciId, List<String> files) {
    /** In the order in which their devices are numbered. */
    public static final List<Backend> ALL = List.of(
            new Backend(
                    Device.Maker.NVIDIA,
                    "NVIDIA",
                    Nvidia.LIBRARY,
                    List.of("nvidia-smi"),
                    "0x10de 0x03.*",
                    List.of(
                            "dev/nvidia(ctl|\\d+)",
                            "proc/driver/nvidia/gpus/.*",
                            "proc/driver/nvidia/capabilities/gpu\\d+/mig/gi\\d+/ci\\d+",
                            "usr/lib/wsl/lib/libcuda.so.1")),
            new Backend(
                    Device.Maker.INTEL,
                    "Intel",
                    Intel.LIBRARY,
                    List.of("xpu-smi", "xpumcli"),
                    "0x8086 0x03.*",
                    List.of("sys/bus/pci/drivers/(i915|xe)/.*:.*")),
            new Backend(
                    Device.Maker.AMD,
                    "AMD",
                    Amd.LIBRARY,
                    List.of("amd-smi", "rocm-smi"),
                    "0x1002 0x(03|12).*",
                    List.of("dev/kfd", "sys/bus/pci/drivers/amdgpu/.*:.*", "sys/class/kfd/kfd/topology/nodes/\\d+")),
            new Backend(
                    Device.Maker.GAUDI,
                    "Gaudi",
                    Gaudi.LIBRARY,
                    List.of("hl-smi"),
                    "0x1da3 .*",
                    List.of("sys/class/accel/accel\\d+/device/pci_addr", "sys/bus/pci/drivers/habanalabs/.*:.*")));

    /** The makers of which a job could reach an accelerator below this root, judged without calling any vendor. */
    public static Set<Device.Maker> installed(Path root) {
        var bus = new PciBus(root);
        var setup = new Setup(root, Map.of());
        return ALL.stream()
                .filter(backend -> VendorEvidence.of(backend, setup, bus).showsAnAccelerator())
                .map(Backend::maker)
                .collect(Collectors.toSet());
    }

    static Backend of(Device.Maker maker) {
        return ALL.stream().filter(each -> each.maker == maker).findFirst().orElseThrow();
    }

    /** Only the probe may call this. */
    Vendor open(Vendor.Access access) {
        return switch (maker) {
            case NVIDIA -> new Nvidia(access);
            case INTEL -> new Intel(access);
            case GAUDI -> new Gaudi(access);
            case AMD -> new Amd(access);
        };
    }
}
