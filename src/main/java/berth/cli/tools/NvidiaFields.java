package berth.cli.tools;

import berth.cli.tools.Query.Family;
import berth.cli.tools.Query.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What nvidia-smi can be asked for. */
final class NvidiaFields {
    private static final String TIME = "yyyy/MM/dd HH:mm:ss.SSS";

    private static final Map<String, String> GPU_ALIASES = Map.of(
            "gpu_name", "name",
            "gpu_uuid", "uuid",
            "gpu_serial", "serial",
            "gpu_bus_id", "pci.bus_id",
            "clocks.gr", "clocks.current.graphics",
            "clocks.sm", "clocks.current.sm",
            "clocks.mem", "clocks.current.memory",
            "clocks.video", "clocks.current.video");

    private static final List<Family> OF_REAL_GPUS = List.of(
            new Family("MiB", "memory\\.(used|free|reserved)"),
            new Family("%", "utilization\\.(gpu|memory|encoder|decoder|jpeg|ofa) | fan\\.speed"),
            new Family(
                    "W",
                    "power\\.(draw(\\.average|\\.instant)?|(default_|min_|max_)?limit) | enforced\\.power\\.limit"),
            new Family("MHz", "clocks\\.(current|max|(default_)?applications)\\.(graphics|gr|sm|memory|mem|video)"),
            new Family("", """
                    driver_version | vbios_version | serial | pstate | compute_mode | persistence_mode
                    | display_(mode|active) | power\\.management | temperature\\.(gpu|gpu\\.tlimit|memory)
                    | (ecc|mig)\\.mode\\.(current|pending) | pci\\.(domain|bus|device|device_id|sub_device_id)
                    | pcie\\.link\\.(gen|width)\\.(current|max)
                    | (ecc\\.errors|clocks_(throttle|event)_reasons|retired_pages|remapped_rows|inforom)\\.[\\w.]+
                    """));

    private static final List<Family> OF_PROCESSES = List.of(
            new Family("MiB", "used_gpu_memory"),
            new Family("", "timestamp | gpu_(name|bus_id|serial|uuid) | pid | process_name"));

    private NvidiaFields() {}

    /** {@code count} is of the task's GPUs. */
    static Optional<Field> ofGpus(String asked, CallingTask task, int count) {
        String name = GPU_ALIASES.getOrDefault(asked, asked);
        return switch (name) {
            case "timestamp" -> Optional.of(Field.of(name, _ -> task.now(TIME)));
            case "count" -> Optional.of(Field.of(name, _ -> count));
            case "index" -> Optional.of(Field.of(name, Gpu::position));
            case "name" -> Optional.of(Field.of(name, Gpu::model));
            case "uuid" -> Optional.of(Field.of(name, gpu -> "GPU-" + gpu.uuid()));
            case "pci.bus_id" -> Optional.of(Field.of(name, Gpu::longBusId));
            case "memory.total" -> Optional.of(new Field(name, "MiB", Gpu::mebibytes));
            case "compute_cap" -> Optional.of(new Field(name, "", NvidiaFields::capability));
            default -> Family.find(OF_REAL_GPUS, name);
        };
    }

    static Optional<Field> ofProcesses(String asked) {
        return Family.find(
                OF_PROCESSES,
                switch (asked) {
                    case "used_memory" -> "used_gpu_memory";
                    case "name" -> "process_name";
                    default -> asked;
                });
    }

    private static Optional<String> capability(Gpu gpu) {
        return Optional.ofNullable(gpu.device().capability()).map(number -> number / 10 + "." + number % 10);
    }
}
