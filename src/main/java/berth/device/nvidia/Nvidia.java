package berth.device.nvidia;

import berth.device.Card;
import berth.device.Inventory;
import berth.device.Metric;
import berth.device.Reading;
import berth.device.Vendor;
import berth.model.Device;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Lists NVIDIA's GPUs under the numbers that CUDA gives them with {@code CUDA_DEVICE_ORDER=PCI_BUS_ID}. */
public record Nvidia(String library) implements Vendor {
    private record Gpu(String busId, String uuid, String name, boolean splitByMig) {}

    @Override
    public Inventory discover() {
        Optional<Nvml> nvml = Nvml.load(library);
        if (nvml.isEmpty()) {
            return Inventory.none("no GPU was found: NVIDIA's driver library " + library + " is not installed");
        }
        try {
            nvml.get().init();
            return number(list(nvml.get()));
        } catch (Nvml.Failure failure) {
            return Inventory.none("no GPU was found: NVIDIA's library says \"" + failure.getMessage()
                    + "\"; once nvidia-smi works, run: berth service stop");
        }
    }

    @Override
    public List<Reading> read(Set<Metric> wanted) {
        throw new UnsupportedOperationException("NVML is not read yet");
    }

    /**
     * CUDA does not count a GPU that this user may not open. Any other failure makes every number doubtful, and a
     * wrong number could give one GPU to two jobs, so it fails the whole list.
     */
    private static List<Gpu> list(Nvml nvml) throws Nvml.Failure {
        var gpus = new ArrayList<Gpu>();
        int count = nvml.deviceCount();
        for (int index = 0; index < count; index++) {
            try {
                long device = nvml.device(index);
                gpus.add(new Gpu(nvml.busId(device), nvml.uuid(device), nvml.name(device), nvml.isSplitByMig(device)));
            } catch (Nvml.Failure failure) {
                if (failure.status != Nvml.NO_PERMISSION) {
                    throw failure;
                }
            }
        }
        gpus.sort(Comparator.comparing(Gpu::busId));
        return gpus;
    }

    private static Inventory number(List<Gpu> gpus) {
        var devices = new ArrayList<Card>();
        var notes = new ArrayList<String>();
        for (int index = 0; index < gpus.size(); index++) {
            Gpu gpu = gpus.get(index);
            if (gpu.splitByMig) {
                notes.add("GPU %d (%s) is left out: it is split by MIG, which this version cannot schedule"
                        .formatted(index, gpu.name));
            } else {
                devices.add(Card.of(Device.of(gpu.uuid, index, type(gpu.name), Device.Maker.NVIDIA), gpu.name, "NVML"));
            }
        }
        return new Inventory(devices, notes);
    }

    /** "NVIDIA A100-SXM4-40GB" is "a100_sxm4_40gb". */
    private static String type(String name) {
        return name.toLowerCase(Locale.ROOT).replaceFirst("^nvidia ", "").replaceAll("[^a-z0-9]+", "_");
    }
}
