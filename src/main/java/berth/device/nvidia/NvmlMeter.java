package berth.device.nvidia;

import berth.device.Counter;
import berth.device.Library;
import berth.device.Metric;
import berth.device.MetricValues;
import berth.device.Reading;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads one GPU through NVML. On an H100 most calls take microseconds; the others are made only when wanted. */
final class NvmlMeter {
    static final int COMPUTE_PROHIBITED = 2;
    private static final int SLOWDOWN_THRESHOLD = 1;
    static final int PROCESSOR_CLOCK = 1;
    private static final int VIDEO_CLOCK = 3;
    private static final int SENT = 0;
    private static final int RECEIVED = 1;
    private static final int CORRECTED = 0;
    private static final int UNCORRECTED = 1;
    private static final int SINCE_DRIVER_LOAD = 0;
    private static final int IN_SRAM = 7;
    private static final int MEMORY_TEMPERATURE_FIELD = 82;
    private static final int NVLINK_SENT_FIELD = 138;
    private static final int NVLINK_RECEIVED_FIELD = 139;
    private static final int RECOVERY_FIELD = 230;
    private static final int RECOVER_BY_REBOOT = 2;

    private final NvmlDevice gpu;
    private final MetricValues constants = new MetricValues();
    private final Counter energy = new Counter(Long.SIZE);
    private final Counter linkSent = new Counter(Long.SIZE);
    private final Counter linkReceived = new Counter(Long.SIZE);

    NvmlMeter(NvmlDevice gpu) {
        this.gpu = gpu;
        constants.put(Metric.TEMPERATURE_LIMIT, gpu.number("TemperatureThreshold", SLOWDOWN_THRESHOLD));
        constants.put(Metric.PCIE_FULL_WIDTH, gpu.number("MaxPcieLinkWidth"));
    }

    static Reading readInstance(String uuid, NvmlDevice instance) {
        var values = new MetricValues();
        putMemory(instance, values);
        // A handle may outlive its instance, and then stand for the next that is made in its place.
        return instance.text("UUID").filter(uuid::equals).isPresent()
                ? withClients(Reading.of(uuid, values.map()), instance)
                : Reading.faulty(uuid, Conditions.INSTANCE_GONE);
    }

    Reading read(String uuid, Set<Metric> wanted) {
        var values = new MetricValues();
        putMemory(gpu, values);
        putLoad(values);
        putState(values);
        if (values.map().isEmpty() && gpu.lastStatus() != NvmlDevice.NOT_SUPPORTED) {
            // Some drivers have only "unknown error" to say of a GPU that has fallen off the bus.
            String lastWords = Conditions.silent(gpu.lastFailure());
            return Reading.faulty(uuid, gpu.takeFault().orElse(lastWords));
        }
        putErrors(values, CORRECTED, Metric.MEMORY_ERRORS_CORRECTED, Metric.CACHE_ERRORS_CORRECTED);
        putErrors(values, UNCORRECTED, Metric.MEMORY_ERRORS_UNCORRECTED, Metric.CACHE_ERRORS_UNCORRECTED);
        wanted.forEach(metric -> values.put(metric, onRequest(metric)));
        values.map().putAll(constants.map());
        return withClients(Reading.of(uuid, values.map()), gpu).withFaults(faults());
    }

    private static void putMemory(NvmlDevice device, MetricValues values) {
        Optional<NvmlDevice.MemoryUse> memory = device.memory();
        values.put(Metric.MEMORY_TOTAL, memory.map(NvmlDevice.MemoryUse::total));
        values.put(Metric.MEMORY_USED, memory.map(NvmlDevice.MemoryUse::used));
    }

    private void putLoad(MetricValues values) {
        Optional<Library.Buffer> rates = gpu.ask("UtilizationRates", 8);
        values.put(Metric.UTILISATION, rates.map(both -> both.u32(0)));
        values.put(Metric.MEMORY_BANDWIDTH, rates.map(both -> both.u32(4)));
        values.putParts(Metric.POWER, gpu.number("PowerUsage"), 1000);
        values.putParts(Metric.POWER_CAP, gpu.number("EnforcedPowerLimit"), 1000);
    }

    private void putState(MetricValues values) {
        values.put(Metric.TEMPERATURE, gpu.temperature());
        values.put(
                Metric.THROTTLE,
                gpu.wideNumber("CurrentClocksEventReasons")
                        .or(() -> gpu.wideNumber("CurrentClocksThrottleReasons"))
                        .map(Conditions::throttle));
        values.put(Metric.FREQUENCY, gpu.number("ClockInfo", PROCESSOR_CLOCK));
        values.put(Metric.PCIE_WIDTH, gpu.number("CurrPcieLinkWidth"));
    }

    /** NVML's total includes the caches' errors, which are told apart where it can. */
    private void putErrors(MetricValues values, int type, Metric inMemory, Metric inCaches) {
        gpu.wideNumber("TotalEccErrors", type, SINCE_DRIVER_LOAD).ifPresent(total -> {
            Optional<Long> cached = total == 0
                    ? Optional.of(0L)
                    : gpu.wideNumber("MemoryErrorCounter", type, SINCE_DRIVER_LOAD, IN_SRAM);
            values.put(inCaches, cached);
            values.put(inMemory, Optional.of(Math.max(0, total - cached.orElse(0L))));
        });
    }

    /** Energy costs 3 ms of CPU, and each way of PCIe is measured for 20 ms. */
    private Optional<? extends Number> onRequest(Metric metric) {
        return switch (metric) {
            case ENERGY ->
                gpu.wideNumber("TotalEnergyConsumption").map(millijoules -> {
                    energy.advance(millijoules);
                    return energy.total() / 1000;
                });
            case PCIE_READ -> gpu.number("PcieThroughput", RECEIVED).map(rate -> rate * 1024.0);
            case PCIE_WRITE -> gpu.number("PcieThroughput", SENT).map(rate -> rate * 1024.0);
            case LINK_THROUGHPUT -> {
                Optional<Double> sent = linkRate(NVLINK_SENT_FIELD, linkSent);
                yield linkRate(NVLINK_RECEIVED_FIELD, linkReceived).flatMap(in -> sent.map(out -> in + out));
            }
            // Those with no sensor in their memory answer 0.
            case MEMORY_TEMPERATURE ->
                gpu.field(MEMORY_TEMPERATURE_FIELD).map(NvmlDevice.Field::value).filter(degrees -> degrees > 0);
            case MEDIA_FREQUENCY -> gpu.number("ClockInfo", VIDEO_CLOCK);
            case ENCODER_ENGINES -> gpu.numbers("EncoderUtilization", 2).map(answer -> answer[0]);
            case DECODER_ENGINES -> gpu.numbers("DecoderUtilization", 2).map(answer -> answer[0]);
            default -> Optional.empty();
        };
    }

    private Optional<Double> linkRate(int field, Counter kibibytes) {
        return gpu.fieldOfAllLinks(field)
                .flatMap(count -> kibibytes.rate(count.value(), count.microseconds()))
                .map(rate -> rate * 1024 * 1e6);
    }

    private List<String> faults() {
        return Stream.of(
                        gpu.numbers("RemappedRows", 4)
                                .flatMap(rows -> Conditions.remapping(rows[1] != 0, rows[2] != 0, rows[3] != 0)),
                        gpu.field(RECOVERY_FIELD)
                                .map(NvmlDevice.Field::value)
                                .filter(action -> action != 0)
                                .map(action ->
                                        action == RECOVER_BY_REBOOT ? Conditions.NEEDS_REBOOT : Conditions.NEEDS_RESET),
                        gpu.number("ComputeMode")
                                .filter(mode -> mode == COMPUTE_PROHIBITED)
                                .map(_ -> Conditions.PROHIBITED),
                        gpu.takeFault())
                .flatMap(Optional::stream)
                .distinct()
                .toList();
    }

    private static Reading withClients(Reading reading, NvmlDevice device) {
        Optional<List<NvmlDevice.Occupant>> computing = device.processes("Compute");
        var clients = new LinkedHashMap<Long, Reading.Client>();
        computing.ifPresent(found -> addClients(clients, found, "compute"));
        device.processes("MPSCompute").ifPresent(found -> addClients(clients, found, "compute"));
        device.processes("Graphics").ifPresent(found -> addClients(clients, found, "graphics"));
        return reading.withClientsKnown(computing.isPresent()).withClients(List.copyOf(clients.values()));
    }

    /** A process that is in two lists has all its memory in each. */
    private static void addClients(Map<Long, Reading.Client> clients, List<NvmlDevice.Occupant> found, String engine) {
        for (NvmlDevice.Occupant process : found) {
            clients.merge(
                    process.pid(),
                    new Reading.Client(process.pid(), process.memoryBytes(), List.of(engine)),
                    (known, _) -> new Reading.Client(
                            known.pid(),
                            known.memoryBytes(),
                            Stream.concat(known.engines().stream(), Stream.of(engine))
                                    .distinct()
                                    .toList()));
        }
    }
}
