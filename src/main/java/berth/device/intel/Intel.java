package berth.device.intel;

import berth.device.Card;
import berth.device.Inventory;
import berth.device.KernelFiles;
import berth.device.Library;
import berth.device.Metric;
import berth.device.Reading;
import berth.device.Tool;
import berth.device.Vendor;
import berth.schedule.Access;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Intel's GPUs, through Sysman if Level Zero is installed, and otherwise through XPU Manager's command. */
public final class Intel implements Vendor {
    public static final String LIBRARY = "libze_loader.so.1";

    private final Access access;
    private Optional<Vendor> source = Optional.empty();

    public Intel(Access access) {
        this.access = access;
    }

    @Override
    public Inventory discover() {
        source = Library.load(access.library())
                .<Vendor>map(library -> new Sysman(new Zes(library), access.root(), access.deviceCalls()))
                .or(() -> Tool.find(access.searchPath(), "xpu-smi", "xpumcli")
                        .map(tool -> new XpuSmi(tool, access.root())));
        Inventory found = source.map(Vendor::discover)
                .orElseGet(() -> Inventory.none("Intel's GPUs cannot be used: neither " + access.library()
                        + " nor xpu-smi is installed; install Level Zero and Intel's compute runtime"));
        boolean hasDiscreteGpu = hasDiscreteGpu(access.root());
        if (found.cards().isEmpty()) {
            // Level Zero comes with much other software, and few compute on a processor's own graphics.
            return hasDiscreteGpu ? found : Inventory.EMPTY;
        }
        if (hasDiscreteGpu && found.notes().isEmpty() && found.cards().stream().allMatch(Card::integrated)) {
            return new Inventory(
                    found.cards(),
                    List.of(
                            "Intel's discrete GPU is left out: only the integrated one answers; see whether its driver and compute runtime are recent enough"));
        }
        return found;
    }

    @Override
    public List<Reading> read(Set<Metric> wanted) {
        return source.map(vendor -> vendor.read(wanted)).orElse(List.of());
    }

    private static boolean hasDiscreteGpu(Path root) {
        return KernelFiles.pciDevices(root, "0x8086", "0x03.*").stream()
                .anyMatch(device ->
                        !KernelFiles.isBuiltInGraphics(device.getFileName().toString()));
    }
}
