package berth.device.intel;

import static berth.device.Metric.FREQUENCY;
import static berth.device.Metric.MEDIA_FREQUENCY;
import static berth.device.Metric.MEMORY_TEMPERATURE;
import static berth.device.Metric.PCIE_FULL_WIDTH;
import static berth.device.Metric.PCIE_READ;
import static berth.device.Metric.PCIE_WIDTH;
import static berth.device.Metric.PCIE_WRITE;
import static berth.device.Metric.TEMPERATURE;
import static berth.device.Metric.THROTTLE;

import berth.device.Counter;
import berth.device.KernelFiles;
import berth.device.Library.Buffer;
import berth.device.Metric;
import berth.device.Reading;
import berth.device.Throttle;
import berth.device.intel.Zes.Part;
import berth.device.intel.Zes.Query;
import berth.os.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** All that Sysman measures on one card. Whatever needs a permission that this user lacks is left out. */
final class Sensors {
    static final double MICROSECONDS_PER_SECOND = 1e6;

    private static final int WEDGED = 1;
    private static final int AWAITS_REPAIR = 2;
    private static final int CORE_CLOCK = 0;
    private static final int MEDIA_CLOCK = 2;
    private static final int HOTTEST_OF_ALL = 0;
    private static final int HOTTEST_OF_CORE = 1;
    private static final int HOTTEST_OF_MEMORY = 2;
    private static final Map<Throttle, Integer> THROTTLE_BITS =
            Map.of(Throttle.POWER, 0x207, Throttle.HEAT, 0x108, Throttle.HARDWARE, 0x90, Throttle.SETTING, 0x20);

    private final Zes zes;
    private final long device;
    private final int tiles;
    private final Path sysfs;
    private final boolean wasInSysfs;
    private final int fullWidth;
    private final boolean countsTraffic;
    private final Counter received = new Counter(Long.SIZE);
    private final Counter sent = new Counter(Long.SIZE);
    private final List<Part> clocks;
    private final List<Part> thermometers;
    private final Engines engines;
    private final PowerDomains power;
    private final MemoryModules memory;
    private final Errors errors;
    private final Ports ports;

    Sensors(Zes zes, long device, int tiles, Buffer pci, Path sysfs) {
        this.zes = zes;
        this.device = device;
        this.tiles = tiles;
        this.sysfs = sysfs;
        wasInSysfs = Files.exists(sysfs);
        fullWidth = pci.i32(36);
        countsTraffic = Zes.flag(pci, 48);
        clocks = zes.parts("zesDeviceEnumFrequencyDomains", device, Query.CLOCK);
        thermometers = zes.parts("zesDeviceEnumTemperatureSensors", device, Query.THERMOMETER);
        engines = new Engines(zes, device);
        power = new PowerDomains(zes, device);
        memory = new MemoryModules(zes, device);
        errors = new Errors(zes, device);
        ports = new Ports(zes, device);
    }

    Ports ports() {
        return ports;
    }

    Optional<Long> memoryBytes() {
        return memory.bytes();
    }

    Reading read(String id, Set<Metric> wanted) {
        Buffer state = zes.blank(Query.DEVICE_STATE);
        int status = zes.fill(Query.DEVICE_STATE, device, state);
        // The driver answers much from what it remembers, even for a card that has left the bus.
        if (status == Zes.DEVICE_LOST || (wasInSysfs && !Files.exists(sysfs))) {
            return Reading.faulty(id, "it is lost");
        }
        var faults = new LinkedHashSet<String>();
        if (status == 0 && (state.i32(16) & WEDGED) != 0) {
            faults.add("it has hung, and needs a reset");
        }
        if (status == 0 && (state.i32(16) & AWAITS_REPAIR) != 0) {
            faults.add("it needs a reset to repair its memory");
        }
        var tally = new Tally(tiles);
        var fallbacks = new Tally(tiles);
        engines.read(tally, fallbacks);
        power.read(wanted, tally);
        memory.read(wanted, tally, faults);
        errors.read(wanted, tally, faults);
        ports.read(wanted, tally);
        readClocks(wanted, tally);
        readTemperatures(wanted, tally, fallbacks);
        readPci(wanted, tally);
        tally.fillFrom(fallbacks);
        Optional<List<Reading.Client>> clients = Processes.on(zes.library(), device);
        return tally.reading(id)
                .withClientsKnown(clients.isPresent())
                .withClients(clients.orElse(List.of()))
                .withFaults(List.copyOf(faults));
    }

    private void readClocks(Set<Metric> wanted, Tally tally) {
        for (Part clock : clocks) {
            boolean core = clock.kind() == CORE_CLOCK && (wanted.contains(FREQUENCY) || wanted.contains(THROTTLE));
            if (core || (clock.kind() == MEDIA_CLOCK && wanted.contains(MEDIA_FREQUENCY))) {
                zes.ask(Query.CLOCK_STATE, clock.handle()).ifPresent(state -> {
                    if (state.f64(48) >= 0) {
                        tally.add(clock.tile(), core ? FREQUENCY : MEDIA_FREQUENCY, state.f64(48));
                    }
                    if (core) {
                        tally.add(clock.tile(), THROTTLE, throttle(state.i32(56)));
                    }
                });
            }
        }
    }

    private static double throttle(int bits) {
        var reasons = EnumSet.noneOf(Throttle.class);
        THROTTLE_BITS.forEach((reason, mask) -> {
            if ((bits & mask) != 0) {
                reasons.add(reason);
            }
        });
        return Throttle.flags(reasons);
    }

    private void readTemperatures(Set<Metric> wanted, Tally tally, Tally fallbacks) {
        for (Part thermometer : thermometers) {
            int kind = thermometer.kind();
            Metric metric = kind == HOTTEST_OF_MEMORY ? MEMORY_TEMPERATURE : TEMPERATURE;
            if ((kind == HOTTEST_OF_ALL || kind == HOTTEST_OF_CORE || kind == HOTTEST_OF_MEMORY)
                    && wanted.contains(metric)) {
                // A sensor that is asleep answers 0.
                zes.ask(Query.TEMPERATURE, thermometer.handle())
                        .map(answer -> answer.f64(0))
                        .filter(celsius -> celsius > 0 && Double.isFinite(celsius))
                        .ifPresent(celsius ->
                                (kind == HOTTEST_OF_ALL ? fallbacks : tally).add(thermometer.tile(), metric, celsius));
            }
        }
    }

    private void readPci(Set<Metric> wanted, Tally tally) {
        if (wanted.contains(PCIE_WIDTH) || wanted.contains(PCIE_FULL_WIDTH)) {
            zes.ask(Query.PCI_STATE, device)
                    .map(state -> (double) state.i32(36))
                    .filter(width -> width > 0)
                    .or(() -> outerLinkWidth())
                    .ifPresent(width -> tally.add(Tally.WHOLE_CARD, PCIE_WIDTH, width));
            if (fullWidth > 0) {
                tally.add(Tally.WHOLE_CARD, PCIE_FULL_WIDTH, fullWidth);
            }
        }
        if (countsTraffic && (wanted.contains(PCIE_READ) || wanted.contains(PCIE_WRITE))) {
            zes.ask(Query.PCI_TRAFFIC, device).ifPresent(traffic -> {
                received.rate(traffic.i64(24), traffic.i64(0))
                        .ifPresent(rate -> tally.add(Tally.WHOLE_CARD, PCIE_READ, rate * MICROSECONDS_PER_SECOND));
                sent.rate(traffic.i64(32), traffic.i64(0))
                        .ifPresent(rate -> tally.add(Tally.WHOLE_CARD, PCIE_WRITE, rate * MICROSECONDS_PER_SECOND));
            });
        }
    }

    /**
     * Most drivers for Linux do not tell the width. The GPU's own entry in sysfs always says 1, since it sits behind a
     * switch on the card; the switch's upstream port, two levels up, has the link to the host.
     */
    private Optional<Double> outerLinkWidth() {
        Path port = sysfs.resolve("../..");
        return Disk.read(port.resolve("vendor"))
                .filter("0x8086"::equals)
                .flatMap(_ -> KernelFiles.number(port.resolve("current_link_width")))
                .filter(width -> width > 0 && width <= fullWidth);
    }
}
