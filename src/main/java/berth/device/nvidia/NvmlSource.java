package berth.device.nvidia;

import berth.device.DeviceCalls;
import berth.device.Library;
import berth.device.Library.Buffer;
import berth.device.Metric;
import berth.device.Reading;
import berth.model.Memory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lists GPUs through NVML. */
final class NvmlSource implements Source {
    /** More than any GPU has. */
    private static final int MOST_NVLINKS = 64;

    private static final int REMOTE_IS_A_SWITCH = 2;
    private static final int MEMORY_CLOCK = 2;
    private static final Pattern PROFILE = Pattern.compile(" MIG (\\S+)$");

    /** A GPU that has answered, with its MIG instances by UUID. */
    private record Listed(String place, String uuid, NvmlMeter meter, Map<String, NvmlDevice> instances) {
        Map<String, Reading> read(Set<Metric> wanted) {
            var readings = new HashMap<>(Map.of(uuid, meter.read(uuid, wanted)));
            instances.forEach((id, instance) -> readings.put(id, NvmlMeter.readInstance(id, instance)));
            return readings;
        }

        Map<String, Reading> faulty(String reason) {
            return Stream.concat(Stream.of(uuid), instances.keySet().stream())
                    .collect(Collectors.toMap(id -> id, id -> Reading.faulty(id, reason)));
        }
    }

    private final Library library;
    private final DeviceCalls deviceCalls;
    private final List<Listed> listed = new ArrayList<>();

    NvmlSource(Library library, DeviceCalls deviceCalls) {
        this.library = library;
        this.deviceCalls = deviceCalls;
    }

    @Override
    public String name() {
        return "NVML";
    }

    @Override
    public Listing list() throws Failure {
        Buffer count = library.buffer(Integer.BYTES);
        require(library.call("nvmlInit_v2"));
        require(library.call("nvmlDeviceGetCount_v2", count.address()));
        Buffer version = library.buffer(80);
        boolean hasVersion = library.call("nvmlSystemGetDriverVersion", version.address(), 80) == 0;
        return new Listing(
                hasVersion ? version.string(0, 80) : null,
                IntStream.range(0, count.i32(0))
                        .mapToObj(index -> deviceCalls.<Slot>about(
                                Integer.toString(index), () -> slot(index), Slot.Unreadable::new))
                        .toList());
    }

    @Override
    public Map<String, Reading> read(Set<Metric> wanted) {
        library.reuseBuffers();
        var readings = new HashMap<String, Reading>();
        listed.forEach(gpu -> readings.putAll(deviceCalls.about(gpu.place, () -> gpu.read(wanted), gpu::faulty)));
        return readings;
    }

    private void require(int status) throws Failure {
        if (status != 0) {
            throw new Failure(NvmlDevice.explain(library, status), status == NvmlDevice.DRIVER_NOT_LOADED);
        }
    }

    private Slot slot(int index) {
        Buffer handle = library.buffer(Long.BYTES);
        int status = library.call("nvmlDeviceGetHandleByIndex_v2", index, handle.address());
        if (status != 0) {
            return failed(status);
        }
        var device = new NvmlDevice(library, handle.i64(0));
        return device.text("UUID")
                .flatMap(uuid -> device.busId("PciInfo_v3").<Slot>map(busId -> gpu(index, device, uuid, busId)))
                .orElseGet(() -> failed(device.lastStatus()));
    }

    private Slot failed(int status) {
        return status == NvmlDevice.NO_PERMISSION
                ? new Slot.Denied()
                : new Slot.Unreadable(Conditions.silent(NvmlDevice.explain(library, status)));
    }

    private Gpu gpu(int index, NvmlDevice device, String uuid, String busId) {
        var parts = new HashMap<String, NvmlDevice>();
        listed.add(new Listed(Integer.toString(index), uuid, new NvmlMeter(device), parts));
        boolean split =
                device.numbers("MigMode", 2).filter(modes -> modes[0] != 0).isPresent();
        Optional<Memory> memory = memory(device);
        boolean sharesHostMemory = memory.isEmpty() && device.lastStatus() == NvmlDevice.NOT_SUPPORTED && !split;
        return new Gpu(
                uuid,
                device.text("Name").orElse("NVIDIA GPU"),
                busId,
                device.number("MinorNumber").orElse(null),
                device.numbers("CudaComputeCapability", 2)
                        .map(version -> version[0] * 10 + version[1])
                        .orElse(null),
                memory.orElse(null),
                sharesHostMemory,
                split ? instances(device, parts) : null,
                nvlinks(device),
                properties(device));
    }

    private static Optional<Memory> memory(NvmlDevice device) {
        return device.memory().map(use -> Memory.ofBytes(use.total()));
    }

    /** Their handles go into {@code parts}. Destroyed instances leave gaps among the indices. */
    private static List<Gpu.Instance> instances(NvmlDevice gpu, Map<String, NvmlDevice> parts) {
        return IntStream.range(0, gpu.number("MaxMigDeviceCount").orElse(0))
                .boxed()
                .flatMap(index -> gpu.instance(index).stream())
                .flatMap(device -> device.text("UUID").map(uuid -> instance(device, uuid, parts)).stream())
                .toList();
    }

    private static Gpu.Instance instance(NvmlDevice device, String uuid, Map<String, NvmlDevice> parts) {
        parts.put(uuid, device);
        Optional<Buffer> attributes = device.ask("Attributes_v2", 40);
        String profile = device.text("Name")
                .flatMap(name -> PROFILE.matcher(name).results().findFirst())
                .map(found -> found.group(1))
                .or(() -> attributes.map(NvmlSource::profile))
                .orElse("mig");
        return new Gpu.Instance(
                uuid,
                profile,
                device.number("GpuInstanceId").orElse(0),
                device.number("ComputeInstanceId").orElse(0),
                memory(device).orElse(null),
                attributes.map(found -> found.i32(0)).orElse(null));
    }

    /** For a driver that does not put the profile in the name. */
    private static String profile(Buffer attributes) {
        int slices = attributes.i32(24);
        int computeSlices = attributes.i32(28);
        return (computeSlices < slices ? computeSlices + "c." : "") + slices + "g."
                + Math.ceilDiv(attributes.i64(32), 1024) + "gb";
    }

    private static Map<String, Integer> nvlinks(NvmlDevice device) {
        var ends = new HashMap<String, Integer>();
        for (int link = 0; link < MOST_NVLINKS; link++) {
            if (device.number("NvLinkState", link).orElse(0) != 0) {
                Optional<String> end =
                        device.number("NvLinkRemoteDeviceType", link).orElse(0) == REMOTE_IS_A_SWITCH
                                ? Optional.of(Gpu.SWITCH)
                                : device.busId("NvLinkRemotePciInfo_v2", link);
                end.ifPresent(found -> ends.merge(found, 1, Integer::sum));
            }
        }
        return ends;
    }

    private Map<String, String> properties(NvmlDevice device) {
        return new Details(
                        device.text("Serial"),
                        device.text("BoardPartNumber"),
                        device.text("VbiosVersion"),
                        library.ask("nvmlSystemGetCudaDriverVersion_v2", Integer.BYTES)
                                .map(version -> version.i32(0) / 1000 + "." + version.i32(0) % 1000 / 10),
                        device.number("ComputeMode").map(NvmlSource::computeMode),
                        device.number("PersistenceMode").map(mode -> mode != 0),
                        device.numbers("EccMode", 2).map(modes -> modes[0] != 0),
                        device.number("MaxPcieLinkGeneration"),
                        device.number("MaxClockInfo", NvmlMeter.PROCESSOR_CLOCK),
                        device.number("MaxClockInfo", MEMORY_CLOCK),
                        device.number("PowerManagementDefaultLimit").map(milliwatts -> milliwatts / 1000),
                        device.numbers("PowerManagementLimitConstraints", 2).map(limits -> limits[0] / 1000),
                        device.numbers("PowerManagementLimitConstraints", 2).map(limits -> limits[1] / 1000))
                .properties();
    }

    private static String computeMode(int mode) {
        return switch (mode) {
            case 0 -> "default";
            case NvmlMeter.COMPUTE_PROHIBITED -> "prohibited";
            default -> "exclusive process";
        };
    }
}
