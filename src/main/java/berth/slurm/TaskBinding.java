package berth.slurm;

import static java.util.Objects.requireNonNullElse;

import berth.model.Device;
import berth.model.Launch;
import berth.model.Step;
import java.util.List;

/** What each of a step's tasks may use of the step's CPUs and GPUs on its node. */
public record TaskBinding(CpuBinding cpuBinding, int cpusPerTask, GpuBinding gpuBinding) {
    public static TaskBinding of(Launch launch) {
        return new TaskBinding(
                CpuBinding.parse(requireNonNullElse(launch.cpuBinding(), "")),
                launch.cpusPerTask(),
                GpuBinding.parse(requireNonNullElse(launch.gpuBinding(), "none")));
    }

    /** Never outside the step, whatever a list names. */
    public List<Integer> cpus(Step.Task task) {
        List<Integer> inside =
                askedCpus(task).stream().filter(task.share().cpus()::contains).toList();
        return inside.isEmpty() ? task.share().cpus() : inside;
    }

    public List<Integer> askedCpus(Step.Task task) {
        return cpuBinding.cpusOf(task, cpusPerTask);
    }

    /** As on Slurm, a task whose binding names none of the step's GPUs gets the first. */
    public List<Device> devices(Step.Task task) {
        List<Device> bound = askedDevices(task);
        return bound.isEmpty() ? task.share().devices().stream().limit(1).toList() : bound;
    }

    /** A list counts the step's GPUs from 0, as it does where cgroups hide the others. */
    public List<Device> askedDevices(Step.Task task) {
        List<Device> all = task.share().devices();
        int local = task.local();
        return all.isEmpty()
                ? all
                : switch (gpuBinding.rule()) {
                    case GpuBinding.None _, GpuBinding.Closest _ -> all;
                    case GpuBinding.Single(int tasks) -> List.of(all.get(local / tasks % all.size()));
                    case GpuBinding.PerTask(int gpus) ->
                        all.stream().skip((long) local * gpus).limit(gpus).toList();
                    case GpuBinding.Listed(var lists) ->
                        lists.get(local % lists.size()).stream()
                                .filter(place -> place < all.size())
                                .map(all::get)
                                .toList();
                };
    }
}
