package berth.slurm.binding;

import berth.model.Binding;
import berth.model.Device;
import berth.model.Node;
import berth.model.Share;
import berth.schedule.StepCores;
import berth.slurm.binding.TaskBinding.Domains;
import java.util.Collections;
import java.util.List;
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
public record NodeBinding(List<TaskBinding> tasks, Remarks remarks) {
    public static NodeBinding of(@Nullable Binding binding, Node node, Share share) {
        var remarks = new Remarks();
        if (binding == null) {
            var whole = new TaskBinding(share.cpus(), share.devices(), null, Domains.ANY);
            return new NodeBinding(Collections.nCopies(share.tasks(), whole), remarks);
        }
        StepCores cores = StepCores.of(node, share.cpus(), share.devices());
        var gpuBinder = new GpuBinder(GpuBinding.parse(binding.gpus()).rule(), cores, share, remarks);
        var cpuBinder = new CpuBinder(binding, gpuBinder.binds(), cores, share, remarks);
        var memoryBinder = new MemoryBinder(MemoryBinding.parse(binding.memory()), cores.topology(), share, remarks);

        boolean nearGpus = cpuBinder.isFreeToChoose() && !share.devices().isEmpty();
        List<List<Integer>> cpus = nearGpus ? cpuBinder.near(gpuBinder.homes()) : cpuBinder.asTold();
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
}
