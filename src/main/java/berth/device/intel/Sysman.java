package berth.device.intel;

import berth.device.Card;
import berth.device.DeviceCalls;
import berth.device.Inventory;
import berth.device.KernelFiles;
import berth.device.Library.Buffer;
import berth.device.Metric;
import berth.device.Reading;
import berth.device.Vendor;
import berth.device.intel.Zes.Query;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/** Finds the cards through Level Zero Sysman, and reads them. */
final class Sysman implements Vendor {
    private static final int CORE_PROPERTIES = 0x3;
    private static final int TYPE_GPU = 1;
    private static final int INTEGRATED = 1;
    private static final int STRING = 64;

    /** Power and load are the growth of counters. Over less time they are noise, and over more they are history. */
    private static final Duration SHORTEST_SPAN = Duration.ofMillis(100);

    private static final Duration LONGEST_SPAN = Duration.ofMinutes(1);

    private final Zes zes;
    private final Path root;
    private final DeviceCalls deviceCalls;
    private final Map<String, Sensors> sensors = new LinkedHashMap<>();
    private final Map<Metric, Long> lastAsked = new EnumMap<>(Metric.class);

    Sysman(Zes zes, Path root, DeviceCalls deviceCalls) {
        this.deviceCalls = deviceCalls;
        this.zes = zes;
        this.root = root;
    }

    @Override
    public Inventory discover() {
        int started = zes.init();
        List<Long> devices = started == 0 ? zes.devices() : List.of();
        if (devices.isEmpty()) {
            return Inventory.none("Intel's GPUs cannot be used: Level Zero finds none"
                    + (started == 0 ? "" : " (" + Zes.describe(started) + ")")
                    + "; check that Intel's compute runtime is installed, and that you may open /dev/dri/renderD*");
        }
        var gpus = new ArrayList<Gpu>();
        var byBusId = new LinkedHashMap<String, Sensors>();
        var silent = new ArrayList<String>();
        var notes = new ArrayList<String>();
        for (long device : devices) {
            Buffer properties = zes.blank(Query.DEVICE).putInt(16, CORE_PROPERTIES);
            int status = zes.fill(Query.DEVICE, device, properties);
            if (status == Zes.UNSUPPORTED || (status == 0 && properties.i32(32) != TYPE_GPU)) {
                continue;
            }
            Optional<Buffer> pci = zes.ask(Query.PCI, device);
            if (pci.isEmpty()) {
                // A wrong number could give one GPU to two jobs.
                return Inventory.none(
                        "Intel's GPUs cannot be numbered, since one does not tell its PCI address; see dmesg");
            }
            String busId = KernelFiles.busId(
                    pci.get().u32(16),
                    pci.get().u32(20),
                    pci.get().u32(24),
                    pci.get().u32(28));
            if (status == 0) {
                int tiles = Math.clamp(properties.u32(384), 1, Gpu.MOST_TILES);
                var found = new Sensors(zes, device, tiles, pci.get(), root.resolve("sys/bus/pci/devices/" + busId));
                byBusId.put(busId, found);
                gpus.add(gpu(busId, tiles, properties, pci.get(), found));
            } else {
                silent.add(busId);
                notes.add("Intel's GPU at " + busId + " is left out: " + Zes.describe(status));
            }
        }
        var ports = new LinkedHashMap<String, Ports>();
        byBusId.forEach((busId, found) -> ports.put(busId, found.ports()));
        List<Card> cards = new Census(gpus, Ports.links(ports), "Level Zero Sysman", root).numbered(silent);
        cards.forEach(card -> sensors.put(card.id(), Objects.requireNonNull(byBusId.get(card.busId()))));
        return new Inventory(cards, notes);
    }

    @Override
    public List<Reading> read(Set<Metric> wanted) {
        if (sensors.isEmpty()) {
            return List.of();
        }
        if (wanted.stream().anyMatch(metric -> age(metric).compareTo(LONGEST_SPAN) >= 0)) {
            readOnce(wanted);
        }
        wanted.stream()
                .map(this::age)
                .min(Comparator.naturalOrder())
                .ifPresent(age -> LockSupport.parkNanos(SHORTEST_SPAN.minus(age).toNanos()));
        return readOnce(wanted);
    }

    private Duration age(Metric metric) {
        Long asked = lastAsked.get(metric);
        return asked == null ? LONGEST_SPAN : Duration.ofNanos(System.nanoTime() - asked);
    }

    private List<Reading> readOnce(Set<Metric> wanted) {
        var readings = new ArrayList<Reading>();
        sensors.forEach((id, card) -> {
            zes.library().reuseBuffers();
            readings.add(deviceCalls.about(id, () -> card.read(id, wanted), reason -> Reading.faulty(id, reason)));
        });
        long now = System.nanoTime();
        wanted.forEach(metric -> lastAsked.put(metric, now));
        return readings;
    }

    private static Gpu gpu(String busId, int tiles, Buffer properties, Buffer pci, Sensors sensors) {
        var more = new LinkedHashMap<String, String>();
        Gpu.known(properties.string(452, STRING)).ifPresent(board -> more.put("Board number", board));
        putPositive(more, "Execution units", properties.u32(80) * properties.u32(84) * properties.u32(88));
        putPositive(more, "Threads per execution unit", properties.u32(72));
        putPositive(more, "SIMD width", properties.u32(76));
        putPositive(more, "Highest clock (MHz)", properties.u32(52));
        putPositive(more, "PCIe generation", pci.i32(32));
        putPositive(more, "Xe Link ports", sensors.ports().count());
        return new Gpu(
                busId,
                Gpu.known(properties.string(128, 256))
                        .or(() -> Gpu.known(properties.string(580, STRING)))
                        .orElse("Intel GPU"),
                properties.i32(40),
                (properties.i32(44) & INTEGRATED) != 0,
                tiles,
                new UUID(properties.i64(120), properties.i64(112)).toString(),
                Gpu.known(properties.string(388, STRING)).orElse(null),
                sensors.memoryBytes().orElse(null),
                Gpu.known(properties.string(708, STRING)).orElse(null),
                more);
    }

    private static void putPositive(Map<String, String> properties, String name, long value) {
        if (value > 0) {
            properties.put(name, Long.toString(value));
        }
    }
}
