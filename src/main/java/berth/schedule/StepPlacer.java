package berth.schedule;

import static java.util.Objects.requireNonNullElse;

import berth.model.Job;
import berth.model.Memory;
import berth.model.Problem;
import berth.model.Share;
import berth.model.Step;
import berth.model.StepRequest;
import berth.model.Text;
import java.util.ArrayList;
import java.util.Optional;

/** Chooses a step's part of its job's first node. */
public final class StepPlacer {
    private StepPlacer() {}

    /** Empty while other steps hold what it needs. Throws a {@link Problem} if the job has too little. */
    public static Optional<Share> place(StepRequest wanted, Job job) {
        Share whole = job.allocation().orElseThrow().first();
        String type = wanted.gpus() == null ? null : wanted.gpus().type();
        var devices = new ArrayList<>(whole.devices());
        devices.removeIf(device -> !device.isOfType(type));
        var cpus = new ArrayList<>(whole.cpus());
        int cpuCount = requireNonNullElse(wanted.cpus(), cpus.size());
        int gpuCount = wanted.gpus() == null ? devices.size() : wanted.gpus().count();
        Memory memory = requireNonNullElse(wanted.memory(), whole.memory());
        if (cpuCount > cpus.size() || gpuCount > devices.size() || memory.exceeds(whole.memory())) {
            throw new Problem("the step asks for more than job %s has on %s: %s, %s of memory and %s"
                    .formatted(
                            job.id(),
                            whole.node(),
                            Text.count(cpus.size(), "CPU"),
                            whole.memory(),
                            Text.count(devices.size(), type == null ? "GPU" : "such GPU")));
        }
        for (Step other : job.steps()) {
            if (other.running() && !other.overlaps() && !wanted.overlaps()) {
                cpus.removeAll(other.allocation().first().cpus());
                devices.removeAll(other.allocation().first().devices());
            }
        }
        if (cpuCount > cpus.size() || gpuCount > devices.size()) {
            return Optional.empty();
        }
        return Optional.of(new Share(
                whole.node(), 1, cpus.subList(0, cpuCount), memory, devices.subList(0, gpuCount), whole.shards()));
    }
}
