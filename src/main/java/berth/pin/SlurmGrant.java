package berth.pin;

import berth.model.CpuLists;
import berth.model.Device;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The GPUs that Slurm says a task has, which hold even if a script unsets or overwrites its mask.
 *
 * @param indices on the whole node, or among the job's where berth has confined it; none outside a job
 * @param isUnenforced whether other GPUs can be opened too, which shows that no cgroup hides them and renumbers these
 */
record SlurmGrant(List<Integer> indices, boolean isUnenforced) {
    static SlurmGrant of(List<Device> openable, Map<String, String> environment) {
        // A step on any node inherits SLURM_JOB_GPUS, which is of the first.
        String name = environment.containsKey("SLURM_STEP_GPUS") || environment.containsKey("SLURM_STEP_ID")
                ? "SLURM_STEP_GPUS"
                : "SLURM_JOB_GPUS";
        List<Integer> indices = OpenDevices.placesOf(
                CpuLists.parse(environment.getOrDefault(name, "")).orElse(List.of()), environment);
        return new SlurmGrant(
                indices,
                !indices.isEmpty()
                        && indices.size() < openable.size()
                        && openable.stream().map(Device::index).toList().containsAll(indices));
    }

    /** Those of the devices that are the task's. A mask that shows no more than were granted is believed. */
    List<Device> within(List<Device> shown) {
        return isUnenforced && shown.size() > indices.size()
                ? shown.stream()
                        .filter(device -> indices.contains(device.index()))
                        .toList()
                : shown;
    }

    /** Whether Slurm would write this mask: the GPUs' indices, or under a cgroup as many numbers from 0. */
    boolean isSpelledBy(List<String> entries) {
        Stream<Integer> fromZero = IntStream.range(0, indices.size()).boxed();
        return entries.equals(indices.stream().map(String::valueOf).toList())
                || (!isUnenforced
                        && entries.equals(fromZero.map(String::valueOf).toList()));
    }
}
