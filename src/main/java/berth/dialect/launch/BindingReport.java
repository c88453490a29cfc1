package berth.dialect.launch;

import berth.dialect.Call;
import berth.model.Binding;
import berth.model.Job;
import berth.model.Launch;
import berth.model.Node;
import berth.model.Problem;
import berth.model.Share;
import berth.model.Step;
import berth.slurm.binding.BindingRemarks;
import berth.slurm.binding.GpuBinding;
import berth.slurm.binding.NodeBinding;
import berth.slurm.option.Arguments;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Holds srun's rules of binding against what its step was given, before the tasks start. */
record BindingReport(Call call, Arguments options) {
    private static final List<String> GPU_OPTIONS = List.of("gpu-bind", "tres-bind");
    private static final List<String> OTHER_OPTIONS = List.of("cpu-bind", "mem-bind");

    /** Throws a {@link Problem} if a task is to have CPUs or memory that it cannot. */
    void give(Job job, Step step) {
        if (Stream.concat(GPU_OPTIONS.stream(), OTHER_OPTIONS.stream()).anyMatch(options::has)) {
            call.engine().steps().launchOf(job, step).map(Launch::binding).ifPresent(binding -> give(binding, step));
        }
    }

    private void give(Binding binding, Step step) {
        List<Share> shares = step.allocation().shares();
        List<Node> nodes = step.allocation().nodesIn(call.engine().site());
        List<BindingRemarks> remarks = IntStream.range(0, shares.size())
                .mapToObj(i ->
                        NodeBinding.of(binding, nodes.get(i), shares.get(i)).remarks())
                .toList();
        Optional<String> fault =
                remarks.stream().flatMap(each -> each.fault().stream()).findFirst();
        if (fault.isPresent()) {
            throw new Problem(fault.get());
        }
        remarks.stream().flatMap(each -> each.warning().stream()).limit(1).forEach(call::warn);

        GpuBinding gpus = GpuBinding.parse(binding.gpus());
        if (gpus.verbose()) {
            remarks.stream()
                    .flatMap(each -> each.notes().stream())
                    .distinct()
                    .forEach(note -> call.say("gpu-bind: " + note));
        }
        if (shares.stream().allMatch(share -> share.devices().isEmpty()) && !(gpus.rule() instanceof GpuBinding.None)) {
            GPU_OPTIONS.stream()
                    .filter(options::isWritten)
                    .forEach(name -> call.warn("--" + name + " has no effect, since the step has no GPU"));
        }
    }
}
