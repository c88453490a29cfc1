package berth.slurm.binding;

import berth.model.Binding;
import berth.model.Device;
import berth.model.Node;
import berth.model.Step;
import berth.model.Text;
import berth.slurm.GpuText;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a task says of its binding before its program starts, for each rule that has "verbose". The words are Slurm's. */
public final class VerboseLines {
    /** Stands for the task's process id, which only its shepherd will know. */
    private static final char PID = '\0';

    private final CpuBinding cpus;
    private final MemoryBinding memory;
    private final GpuBinding gpus;
    private final boolean simulated;

    public VerboseLines(@Nullable Binding binding, boolean simulated) {
        this.cpus = CpuBinding.parse(binding == null ? "" : binding.cpus());
        this.memory = MemoryBinding.parse(binding == null ? "" : binding.memory());
        this.gpus = GpuBinding.parse(binding == null ? "none" : binding.gpus());
        this.simulated = simulated;
    }

    /** The text in pieces, between which the task's process id belongs. */
    public List<String> of(Step.Task task, Node node, TaskBinding bound) {
        var text = new StringBuilder();
        if (cpus.verbose()) {
            boolean set = cpus.type() != CpuBinding.Type.NONE;
            text.append(line("cpu-bind=" + cpuType(), task, set ? bound.cpus() : List.of(), set));
        }
        if (memory.verbose()) {
            List<Integer> ids = bound.memory().ids();
            text.append(line(
                    "mem-bind" + (!ids.isEmpty() && !bound.memory().strict() ? " PREFER " : "=") + memoryType(ids),
                    task,
                    ids.isEmpty() ? MemoryBinder.domainsWithMemory(node.topology()) : ids,
                    !ids.isEmpty()));
        }
        if (gpus.verbose() && !bound.devices().isEmpty()) {
            text.append(gpuLine(task, bound));
        }
        return text.isEmpty() ? List.of() : Text.split(text.toString(), PID);
    }

    private String cpuType() {
        return switch (cpus.type()) {
            case NONE -> "NONE";
            case RANK -> "RANK";
            case MAP_CPU -> "MAP ";
            case RANK_LDOM -> "LDRANK";
            case MAP_LDOM -> "LDMAP ";
            case MASK_LDOM -> "LDMASK";
            case UNSAID, THREADS, CORES, SOCKETS, LDOMS, MASK_CPU -> "MASK";
        };
    }

    private String memoryType(List<Integer> ids) {
        return switch (memory.type()) {
            case UNSAID -> ids.isEmpty() ? "NULL" : "LOC";
            case NONE -> "NONE";
            case LOCAL -> "LOC";
            case RANK -> "RANK";
            case MAP_MEM -> "MAP";
            case MASK_MEM -> "MASK";
        };
    }

    private String line(String rule, Step.Task task, List<Integer> members, boolean set) {
        String state = simulated ? " (simulated, not set)" : set ? " set" : "";
        return "%s - %s, task %2d %2d [%c]: mask %s%s\n"
                .formatted(rule, task.share().node(), task.number(), task.local(), PID, TaskList.mask(members), state);
    }

    private String gpuLine(Step.Task task, TaskBinding bound) {
        return "gpu-bind: usable_gres=%s; bit_alloc=%s; local_inx=0; global_list=%s; local_list=%3$s%4$s%5$s\n"
                .formatted(
                        mask(bound.devices()),
                        mask(task.share().devices()),
                        GpuText.indices(bound.devices()),
                        bound.tile() == null ? "" : "; tile=" + bound.tile(),
                        simulated ? " (simulated)" : "");
    }

    private static String mask(List<Device> devices) {
        String mask = TaskList.mask(devices.stream().map(Device::index).toList());
        return mask.toUpperCase(Locale.ROOT).replace('X', 'x');
    }
}
