package berth.device.nvidia;

import static java.util.Objects.requireNonNull;

import berth.device.Card;
import berth.device.Inventory;
import berth.device.Library;
import berth.device.Metric;
import berth.device.MetricValues;
import berth.device.Reading;
import berth.device.Tool;
import berth.device.Vendor;
import berth.schedule.Access;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** NVIDIA's GPUs and MIG instances, through NVML, or through nvidia-smi where that library is missing. */
public final class Nvidia implements Vendor {
    public static final String LIBRARY = "libnvidia-ml.so.1";

    private final Access access;
    private final DriverFiles files;
    private @Nullable Source source;
    private List<Card> cards = List.of();
    private Map<String, Reading> unreadable = Map.of();

    public Nvidia(Access access) {
        this.access = access;
        this.files = new DriverFiles(access.root());
    }

    @Override
    public Inventory discover() {
        Optional<Source> found = Library.load(access.library())
                .<Source>map(library -> new NvmlSource(library, access.deviceCalls()))
                .or(() -> Tool.find(access.searchPath(), "nvidia-smi").map(SmiSource::new));
        if (found.isEmpty()) {
            return isExpected()
                    ? none("its driver library " + access.library() + " is not installed")
                    : Inventory.EMPTY;
        }
        try {
            var census = new Census(found.get().list(), found.get().name(), files);
            source = found.get();
            cards = census.inventory().cards();
            unreadable = census.unreadable();
            return census.inventory();
        } catch (Source.Failure failure) {
            return failure.driverAbsent && !isExpected() ? Inventory.EMPTY : none(failure.getMessage() + advice());
        }
    }

    @Override
    public List<Reading> read(Set<Metric> wanted) {
        if (source == null) {
            return List.of();
        }
        var readings = new HashMap<>(source.read(wanted));
        readings.putAll(unreadable);
        return cards.stream().map(card -> reading(card, readings)).toList();
    }

    private static Reading reading(Card card, Map<String, Reading> readings) {
        Reading own = requireNonNull(readings.get(card.id()));
        var values = new HashMap<>(own.values());
        if (card.sharesHostMemory()) {
            // Such a GPU is part of the processor, and its PCIe link of width 1 carries no data.
            values.remove(Metric.PCIE_FULL_WIDTH);
        }
        if (card.parent() == null) {
            return own.withValues(values);
        }
        Reading parent = requireNonNull(readings.get(card.parent()));
        MetricValues.SHARED_WITH_PARTS.forEach(
                metric -> parent.value(metric).ifPresent(value -> values.put(metric, value)));
        return own.withValues(values).withFaults(parent.faults().isEmpty() ? own.faults() : parent.faults());
    }

    private boolean isExpected() {
        return !access.library().equals(LIBRARY) || files.hasGpuOnTheBus();
    }

    private String advice() {
        return files.moduleVersion()
                .map(version -> "; the kernel has driver " + version + " loaded, and after an upgrade needs a reboot")
                .orElse("; nvidia-smi must work first");
    }

    private static Inventory none(String cause) {
        return Inventory.none("NVIDIA's GPUs cannot be used: " + cause);
    }
}
