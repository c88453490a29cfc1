package berth.device.gaudi;

import berth.device.Counter;
import berth.device.DeviceCalls;
import berth.device.KernelFiles;
import berth.device.Library;
import berth.device.Library.Buffer;
import berth.device.Metric;
import berth.device.PrintedValues;
import berth.device.Reading;
import berth.device.Throttle;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/** The calls of HLML that berth makes. */
final class Hlml implements Source {
    private static final int ALREADY_STARTED = 5;
    private static final int NO_DRIVER = 9;
    private static final int LOST = 15;
    private static final int MOST_CARDS = 256;

    /** HLML's structures grow from release to release with no version, so every answer gets room to spare. */
    private static final int ROOM = 256;

    private static final int ON_CHIP = 0;
    private static final int SLOWDOWN = 1;
    private static final int SOC_CLOCK = 0;
    private static final int CORRECTED = 0;
    private static final int UNCORRECTED = 1;
    private static final int SINCE_DRIVER_LOAD = 0;

    private record Handle(String place, long device, Counter energy) {}

    private final Library library;
    private final DeviceCalls deviceCalls;
    private final Map<String, Handle> handles = new HashMap<>();

    Hlml(Library library, DeviceCalls deviceCalls) {
        this.deviceCalls = deviceCalls;
        this.library = library;
    }

    @Override
    public String name() {
        return "HLML";
    }

    @Override
    public Listing list() {
        int status = library.call("hlml_init");
        if (status != 0 && status != ALREADY_STARTED) {
            return Listing.none(
                    status == NO_DRIVER
                            ? "the habanalabs driver is not loaded; run: sudo modprobe habanalabs"
                            : "HLML does not start (status " + status + "); see what hl-smi says");
        }
        long count = Math.min(MOST_CARDS, number("hlml_device_get_count").orElse(0L));
        if (count == 0) {
            return Listing.none("HLML finds none; check that you may open /dev/accel/*");
        }
        var boards = new ArrayList<Board>();
        var notes = new ArrayList<String>();
        for (int index = 0; index < count; index++) {
            list(index, boards, notes);
        }
        return new Listing(boards, notes);
    }

    private void list(int index, List<Board> boards, List<String> notes) {
        String place = Integer.toString(index);
        Optional<String> absence = deviceCalls.about(
                place,
                () -> {
                    Optional<Board> board = library.ask("hlml_device_get_handle_by_index", Long.BYTES, index)
                            .flatMap(handle -> board(place, handle.i64(0)));
                    board.ifPresent(boards::add);
                    return board.isPresent()
                            ? Optional.empty()
                            : Optional.of("it does not answer; see what hl-smi says");
                },
                Optional::of);
        absence.ifPresent(why -> notes.add("Gaudi card " + index + " is left out: " + why));
    }

    private Optional<Board> board(String place, long device) {
        Optional<String> uuid = text("hlml_device_get_uuid", device);
        if (uuid.isEmpty()) {
            return Optional.empty();
        }
        handles.put(uuid.get(), new Handle(place, device, new Counter(Long.SIZE)));
        var properties = new LinkedHashMap<String, String>();
        text("hlml_device_get_serial", device).ifPresent(serial -> properties.put("Serial number", serial));
        text("hlml_get_firmware_fit_version", device).ifPresent(firmware -> properties.put("Firmware", firmware));
        number("hlml_device_get_max_clock_info", device, SOC_CLOCK)
                .ifPresent(clock -> properties.put("Highest clock (MHz)", clock.toString()));
        List<Integer> ports = innerPorts(device);
        long up = ports.stream()
                .filter(port -> number("hlml_nic_get_link", device, port).orElse(0L) != 0)
                .count();
        if (!ports.isEmpty()) {
            properties.put("Ports to other cards", up + " of " + ports.size() + " up");
        }
        return Optional.of(new Board(
                uuid.get(),
                text("hlml_device_get_name", device).orElse("Gaudi"),
                library.ask("hlml_device_get_pci_info", ROOM, device)
                        .flatMap(info -> KernelFiles.busId(info.string(4, 15)))
                        .orElse(null),
                number("hlml_device_get_module_id", device).map(Long::intValue).orElse(null),
                library.ask("hlml_device_get_memory_info", ROOM, device)
                        .map(memory -> memory.i64(8))
                        .orElse(null),
                text("hlml_get_driver_version").orElse(null),
                up > 0 && up == ports.size(),
                properties));
    }

    /** Those that do not lead out of the machine. */
    private List<Integer> innerPorts(long device) {
        Buffer all = library.buffer(ROOM);
        Buffer outer = library.buffer(ROOM);
        long inner = library.call("hlml_get_mac_addr_info", device, all.address(), outer.address()) == 0
                ? all.i64(0) & ~outer.i64(0)
                : 0;
        return BitSet.valueOf(new long[] {inner}).stream().boxed().toList();
    }

    @Override
    public List<Reading> read(List<String> uuids, Set<Metric> wanted) {
        return uuids.stream()
                .map(uuid -> {
                    Handle handle = Objects.requireNonNull(handles.get(uuid));
                    return deviceCalls.about(
                            handle.place, () -> read(uuid, handle, wanted), reason -> Reading.faulty(uuid, reason));
                })
                .toList();
    }

    /** Most calls go to the card's firmware, so only what is wanted is asked. */
    private Reading read(String uuid, Handle handle, Set<Metric> wanted) {
        library.reuseBuffers();
        Buffer memory = library.buffer(ROOM);
        int status = library.call("hlml_device_get_memory_info", handle.device, memory.address());
        if (status == LOST || status == NO_DRIVER) {
            return Reading.faulty(uuid, status == LOST ? "it is lost" : "the habanalabs driver is no longer loaded");
        }
        var values = new EnumMap<Metric, Double>(Metric.class);
        if (status == 0 && memory.i64(8) > 0) {
            values.put(Metric.MEMORY_TOTAL, (double) memory.i64(8));
            values.put(Metric.MEMORY_USED, (double) memory.i64(16));
        }
        wanted.forEach(metric -> measure(metric, handle).ifPresent(value -> values.put(metric, value)));
        boolean awaitsRepair = number("hlml_device_get_replaced_rows_pending_status", handle.device)
                        .orElse(0L)
                == 1;
        return Reading.of(uuid, values)
                .withFaults(awaitsRepair ? List.of("it needs a power cycle to repair its memory") : List.of());
    }

    private Optional<Double> measure(Metric metric, Handle handle) {
        long device = handle.device;
        return switch (metric) {
            case UTILISATION ->
                number("hlml_device_get_utilization_rates", device).map(Long::doubleValue);
            case POWER -> number("hlml_device_get_power_usage", device).map(milliwatts -> milliwatts / 1e3);
            case POWER_CAP ->
                number("hlml_device_get_power_management_limit", device)
                        .filter(milliwatts -> milliwatts > 0)
                        .or(() -> number("hlml_device_get_power_management_default_limit", device))
                        .map(milliwatts -> milliwatts / 1e3);
            case ENERGY ->
                wide("hlml_device_get_total_energy_consumption", device).map(millijoules -> {
                    handle.energy.advance(millijoules);
                    return handle.energy.total() / 1e3;
                });
            case FREQUENCY ->
                number("hlml_device_get_clock_info", device, SOC_CLOCK).map(Long::doubleValue);
            case TEMPERATURE ->
                number("hlml_device_get_temperature", device, ON_CHIP).map(Long::doubleValue);
            case TEMPERATURE_LIMIT ->
                number("hlml_device_get_temperature_threshold", device, SLOWDOWN)
                        .filter(limit -> limit > 0)
                        .map(Long::doubleValue);
            case PCIE_WIDTH ->
                number("hlml_device_get_curr_pcie_link_width", device).map(Long::doubleValue);
            case MEMORY_ERRORS_CORRECTED -> errors(device, CORRECTED);
            case MEMORY_ERRORS_UNCORRECTED -> errors(device, UNCORRECTED);
            case THROTTLE ->
                wide("hlml_device_get_current_clocks_throttle_reasons", device).map(Hlml::throttle);
            default -> Optional.empty();
        };
    }

    private Optional<Double> errors(long device, int type) {
        return wide("hlml_device_get_total_ecc_errors", device, type, SINCE_DRIVER_LOAD)
                .map(Long::doubleValue);
    }

    private static double throttle(long bits) {
        var reasons = EnumSet.noneOf(Throttle.class);
        if ((bits & 1) != 0) {
            reasons.add(Throttle.POWER);
        }
        if ((bits & 2) != 0) {
            reasons.add(Throttle.HEAT);
        }
        return Throttle.flags(reasons);
    }

    private Optional<Long> number(String function, long... arguments) {
        return library.ask(function, ROOM, arguments)
                .filter(answer -> answer.i32(0) != -1)
                .map(answer -> answer.u32(0));
    }

    private Optional<Long> wide(String function, long... arguments) {
        return library.ask(function, ROOM, arguments).map(answer -> answer.i64(0));
    }

    private Optional<String> text(String function, long... device) {
        Buffer text = library.buffer(ROOM);
        long[] arguments = LongStream.concat(LongStream.of(device), LongStream.of(text.address(), ROOM))
                .toArray();
        return library.call(function, arguments) == 0 ? PrintedValues.text(text.string(0, ROOM)) : Optional.empty();
    }
}
