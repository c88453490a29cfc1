package berth.device.amd;

import berth.device.Counter;
import berth.device.DeviceCalls;
import berth.device.Library;
import berth.device.Library.Buffer;
import berth.device.Metric;
import berth.device.MetricValues;
import berth.device.PrintedValues;
import berth.device.Reading;
import berth.os.Native;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads GPUs through ROCm SMI. The tests check each call against AMD's header. */
final class RsmiSource implements Source {
    private static final int TEXT_SIZE = 256;
    private static final int VRAM = 0;
    private static final int EDGE = 0;
    private static final int JUNCTION = 1;
    private static final int IN_MEMORY = 2;
    private static final int CURRENT = 0;
    private static final int CRITICAL = 5;
    private static final int MEMORY_BLOCK = 0x1;
    private static final int GRAPHICS_BLOCK = 0x4;
    private static final int XGMI = 2;
    private static final int DRIVER = 0;

    private final Library library;
    private final DeviceCalls deviceCalls;
    private final Map<String, CardFiles> files;
    private final Map<String, Integer> indices = new LinkedHashMap<>();
    private final Map<Integer, Counter> energies = new HashMap<>();

    RsmiSource(Library library, Map<String, CardFiles> files, DeviceCalls deviceCalls) {
        this.library = library;
        this.deviceCalls = deviceCalls;
        this.files = files;
    }

    @Override
    public String name() {
        return "ROCm SMI";
    }

    @Override
    public Listing list() throws Failure {
        Buffer count = library.buffer(Integer.BYTES);
        require(library.call("rsmi_init", 0));
        require(library.call("rsmi_num_monitor_devices", count.address()));
        for (int index = 0; index < count.i32(0); index++) {
            Optional<String> busId = wide("pci_id", index).map(packed -> Gpu.busIdAt(packed >>> 32, packed));
            if (busId.isPresent()) {
                indices.putIfAbsent(busId.get(), index);
            }
        }
        return new Listing(
                text("rsmi_version_str_get", DRIVER).orElse(null),
                indices.entrySet().stream()
                        .map(gpu -> describe(gpu.getKey(), gpu.getValue()))
                        .toList());
    }

    @Override
    public Map<String, Reading> read(Set<Metric> wanted) {
        library.reuseBuffers();
        var readings = new HashMap<String, Reading>();
        indices.forEach((busId, index) -> readings.put(
                busId,
                deviceCalls.about(
                        busId,
                        () -> Reading.of(busId, read(busId, index, wanted)),
                        reason -> Reading.faulty(busId, reason))));
        return readings;
    }

    private void require(int status) throws Failure {
        if (status != 0) {
            String words = library.ask("rsmi_status_string", Long.BYTES, status)
                    .map(text -> Native.stringAt(text.i64(0)))
                    .orElse("error " + status);
            throw new Failure("ROCm SMI says \"" + words + "\"");
        }
    }

    private Gpu describe(String busId, int index) {
        return Gpu.of(
                        busId,
                        wide("unique_id", index),
                        text("rsmi_dev_name_get", index),
                        wide("memory_total", index, VRAM),
                        text("rsmi_dev_serial_number_get", index),
                        text("rsmi_dev_vbios_version_get", index))
                .withXgmiPeers(indices.entrySet().stream()
                        .filter(peer -> peer.getValue() != index && isLinked(index, peer.getValue()))
                        .map(Map.Entry::getKey)
                        .toList());
    }

    /** A GPU that is reached through another counts as more hops. */
    private boolean isLinked(int from, int to) {
        Buffer hops = library.buffer(Long.BYTES);
        return library.ask("rsmi_topo_get_link_type", Integer.BYTES, from, to, hops.address())
                .filter(type -> type.i32(0) == XGMI && hops.i64(0) == 1)
                .isPresent();
    }

    private Map<Metric, Double> read(String busId, int index, Set<Metric> wanted) {
        var values = new MetricValues();
        values.put(Metric.UTILISATION, percent("busy_percent", index));
        values.put(Metric.MEMORY_BANDWIDTH, percent("memory_busy_percent", index));
        values.put(Metric.MEMORY_TOTAL, wide("memory_total", index, VRAM));
        values.put(Metric.MEMORY_USED, wide("memory_usage", index, VRAM));
        values.putParts(Metric.POWER, power(index), 1e6);
        values.putParts(Metric.POWER_CAP, wide("power_cap", index, 0), 1e6);
        if (wanted.contains(Metric.ENERGY)) {
            values.putParts(Metric.ENERGY, energy(index), 1e6);
        }
        putTemperatures(values, index);
        putErrors(values, index, MEMORY_BLOCK, Metric.MEMORY_ERRORS_CORRECTED, Metric.MEMORY_ERRORS_UNCORRECTED);
        putErrors(values, index, GRAPHICS_BLOCK, Metric.CACHE_ERRORS_CORRECTED, Metric.CACHE_ERRORS_UNCORRECTED);
        // The library's structs for these changed their layout between releases, and carry no version.
        CardFiles card = files.get(busId);
        if (card != null && !values.map().isEmpty()) {
            card.putClockAndLink(values);
        }
        return values.map();
    }

    /** An MI300 has only its present power, which only ROCm 6 and later can ask for. */
    private Optional<Long> power(int index) {
        Buffer microwatts = library.buffer(Long.BYTES);
        return library.ask("rsmi_dev_power_get", Integer.BYTES, index, microwatts.address())
                .map(_ -> microwatts.i64(0))
                .or(() -> wide("power_ave", index, 0));
    }

    /** In microjoules. */
    private Optional<Double> energy(int index) {
        Buffer count = library.buffer(Long.BYTES);
        Buffer resolution = library.buffer(Float.BYTES);
        return wide("energy_count", index, count.address(), resolution.address())
                .map(_ -> {
                    Counter counter = energies.computeIfAbsent(index, _ -> new Counter(Long.SIZE));
                    counter.advance(count.i64(0));
                    return counter.total() * Float.intBitsToFloat(resolution.i32(0));
                });
    }

    private void putTemperatures(MetricValues values, int index) {
        for (int sensor : List.of(EDGE, JUNCTION)) {
            Optional<Long> now = wide("temp_metric", index, sensor, CURRENT);
            if (now.isPresent()) {
                values.putParts(Metric.TEMPERATURE, now, 1000);
                values.putParts(Metric.TEMPERATURE_LIMIT, wide("temp_metric", index, sensor, CRITICAL), 1000);
                break;
            }
        }
        values.putParts(Metric.MEMORY_TEMPERATURE, wide("temp_metric", index, IN_MEMORY, CURRENT), 1000);
    }

    private void putErrors(MetricValues values, int index, int block, Metric corrected, Metric uncorrected) {
        // Twice the struct's size, in case it grows.
        Optional<Buffer> counts = library.ask("rsmi_dev_ecc_count_get", 32, index, block);
        values.put(corrected, counts.map(both -> both.i64(0)));
        values.put(uncorrected, counts.map(both -> both.i64(8)));
    }

    private Optional<Long> percent(String name, int index) {
        return library.ask("rsmi_dev_" + name + "_get", Integer.BYTES, index).map(answer -> answer.u32(0));
    }

    private Optional<Long> wide(String name, long... arguments) {
        return library.ask("rsmi_dev_" + name + "_get", Long.BYTES, arguments).map(answer -> answer.i64(0));
    }

    private Optional<String> text(String function, int subject) {
        Buffer text = library.buffer(TEXT_SIZE);
        return library.call(function, subject, text.address(), TEXT_SIZE) == 0
                ? PrintedValues.text(text.string(0, TEXT_SIZE))
                : Optional.empty();
    }
}
