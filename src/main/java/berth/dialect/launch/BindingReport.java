package berth.dialect.launch;

import berth.dialect.Call;
import berth.model.Device;
import berth.model.Problem;
import berth.model.Step;
import berth.model.Text;
import berth.slurm.TaskBinding;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;

/** Holds {@code --cpu-bind} and {@code --gpu-bind} against what a step was given, before its tasks start. */
record BindingReport(Call call, TaskBinding binding, Step step) {
    /** Throws a {@link Problem} if a task is to have CPUs that are not the step's. */
    void give() {
        List<Step.Task> tasks = step.tasks();
        for (Step.Task task : tasks) {
            if (!new HashSet<>(task.share().cpus()).containsAll(binding.askedCpus(task))) {
                throw new Problem(
                        "CPU binding outside of job step allocation, allocated CPUs are: %s.\nname only those CPUs, or use --cpu-bind=cores"
                                .formatted(mask(task.share().cpus().stream())));
            }
        }
        tasks.stream()
                .filter(task -> binding.askedDevices(task).isEmpty()
                        && !task.share().devices().isEmpty())
                .findFirst()
                .ifPresent(task -> call.warn(
                        "--gpu-bind names none of the step's %s on %s for task %d, so each such task gets the first"
                                .formatted(
                                        Text.count(task.share().devices().size(), "GPU"),
                                        task.share().node(),
                                        task.number())));
        tasks.forEach(this::describe);
    }

    private void describe(Step.Task task) {
        String subject = " - %s, task %2d %2d: mask ".formatted(task.share().node(), task.number(), task.local());
        if (binding.cpuBinding().verbose()) {
            call.relay().err("cpu-bind=MASK" + subject + mask(binding.cpus(task).stream()) + " set\n");
        }
        if (binding.gpuBinding().verbose()) {
            call.relay()
                    .err("gpu-bind" + subject
                            + mask(binding.devices(task).stream().map(Device::index)) + " set\n");
        }
    }

    private static String mask(Stream<Integer> members) {
        return "0x"
                + members.map(BigInteger.ONE::shiftLeft)
                        .reduce(BigInteger.ZERO, BigInteger::or)
                        .toString(16);
    }
}
