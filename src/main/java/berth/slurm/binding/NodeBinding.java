package berth.slurm.binding;

import static java.util.stream.Collectors.joining;

import berth.model.Binding;
import berth.model.Device;
import berth.model.Node;
import berth.model.Share;
import berth.schedule.step.StepCores;
import berth.slurm.binding.TaskBinding.Domains;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a step's tasks on one node are bound. Whatever the rules name, no task gets what is not the step's.
 *
 * <p>Tasks are bound to CPUs near their GPUs, by the planner that {@code berth pin} uses. Where the user places the CPUs
 * instead, by a list or an order, they are dealt as Slurm deals them and the GPUs follow.
 *
 * @param tasks by their local numbers
 */
public record NodeBinding(List<TaskBinding> tasks, BindingRemarks remarks) {
    /** Well under the kernel's limit for one variable. */
    private static final int LONGEST_LIST = 64 * 1024;

    public static NodeBinding of(@Nullable Binding binding, Node node, Share share) {
        var remarks = new BindingRemarks();
        if (binding == null) {
            var whole = new TaskBinding(share.cpus(), share.devices(), null, Domains.ANY);
            return new NodeBinding(Collections.nCopies(share.tasks(), whole), remarks);
        }
        StepCores cores = StepCores.of(node, share.cpus(), share.devices());
        var gpuBinder = new GpuBinder(GpuBinding.parse(binding.gpus()).rule(), cores, share, remarks);
        var cpuBinder = new CpuBinder(binding, gpuBinder.binds(), cores, share, remarks);
        var memoryBinder = new MemoryBinder(MemoryBinding.parse(binding.memory()), cores.topology(), share, remarks);

        boolean nearGpus = cpuBinder.isFreeToChoose() && !share.devices().isEmpty();
        List<List<Integer>> cpus = nearGpus ? cpuBinder.near(gpuBinder.preferredGpus()) : cpuBinder.asTold();
        List<List<Device>> devices = gpuBinder.seenFrom(cpus, nearGpus);
        List<TaskBinding> tasks = IntStream.range(0, share.tasks())
                .mapToObj(task -> new TaskBinding(
                        cpus.get(task),
                        devices.get(task),
                        gpuBinder.tileOf(task),
                        memoryBinder.of(task, cpus.get(task))))
                .toList();
        return new NodeBinding(tasks, remarks);
    }

    /**
     * Every task's mask, as Slurm's affinity plug-in tells it, where tasks have CPUs of their own and a GPU still to choose.
     * By these {@code berth pin} gives each the GPU that is near its CPUs. SLURM_CPU_BIND itself is left alone, since an srun
     * that inherited the masks would fail.
     */
    public Map<String, String> variables() {
        boolean differ = tasks.stream()
                .anyMatch(task -> !task.cpus().equals(tasks.getFirst().cpus()));
        if (!differ || tasks.stream().noneMatch(task -> task.devices().size() > 1)) {
            return Map.of();
        }
        String masks = tasks.stream().map(task -> TaskList.mask(task.cpus())).collect(joining(","));
        return masks.length() > LONGEST_LIST
                ? Map.of()
                : Map.of("SLURM_CPU_BIND_TYPE", "mask_cpu:", "SLURM_CPU_BIND_LIST", masks);
    }
}
