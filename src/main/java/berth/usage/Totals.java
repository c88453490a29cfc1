package berth.usage;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What some runs used, in seconds and joules. A shard counts as its part of a GPU.
 *
 * @param gpuHeld includes the time in which it is not known what the GPUs did
 * @param gpuInferred the busy and idle time that was judged without a reading of utilisation
 * @param gpuMetered the time for which the energy is known
 * @param cpuHeldWhenMeasured by the runs whose CPU time is known
 */
public record Totals(
        double gpuHeld,
        double gpuBusy,
        double gpuIdle,
        double gpuInferred,
        double gpuMetered,
        double joules,
        double cpuHeld,
        double cpuHeldWhenMeasured,
        double cpuUsed) {
    public static final Totals NONE = new Totals(0, 0, 0, 0, 0, 0, 0, 0, 0);

    public static Totals of(JobUse job) {
        double part = partOfEachGpu(job);
        double cpuHeld = job.grant().cpus() * seconds(job.elapsed());
        Duration cpuUsed = job.host().cpuTime();
        List<GpuUse.Energy> energies = job.gpus().stream()
                .flatMap(gpu -> Stream.ofNullable(gpu.energy()))
                .toList();
        return new Totals(
                gpus(job) * seconds(job.elapsed()),
                part * sum(job.gpus(), gpu -> gpu.occupancy().busy()),
                part * sum(job.gpus(), gpu -> gpu.occupancy().idle()),
                part * sum(job.gpus(), gpu -> gpu.occupancy().inferred()),
                part * sum(energies, GpuUse.Energy::covered),
                energies.stream().mapToDouble(GpuUse.Energy::joules).sum(),
                cpuHeld,
                cpuUsed == null ? 0 : cpuHeld,
                cpuUsed == null ? 0 : seconds(cpuUsed));
    }

    /** Where only what was held is known. */
    public static Totals unmeasured(long gpus, long cpus, Duration time) {
        return new Totals(gpus * seconds(time), 0, 0, 0, 0, 0, cpus * seconds(time), 0, 0);
    }

    public static double gpus(JobUse job) {
        return job.gpus().size() * partOfEachGpu(job);
    }

    public static double seconds(Duration time) {
        return time.toMillis() / 1000.0;
    }

    public Totals plus(Totals other) {
        return new Totals(
                gpuHeld + other.gpuHeld,
                gpuBusy + other.gpuBusy,
                gpuIdle + other.gpuIdle,
                gpuInferred + other.gpuInferred,
                gpuMetered + other.gpuMetered,
                joules + other.joules,
                cpuHeld + other.cpuHeld,
                cpuHeldWhenMeasured + other.cpuHeldWhenMeasured,
                cpuUsed + other.cpuUsed);
    }

    public double gpuUnmeasured() {
        return Math.max(0, gpuHeld - gpuBusy - gpuIdle);
    }

    /** Of the time that was measured. */
    public Optional<Double> idlePercent() {
        return gpuBusy + gpuIdle > 0 ? Optional.of(100 * gpuIdle / (gpuBusy + gpuIdle)) : Optional.empty();
    }

    public Optional<Double> energy() {
        return gpuMetered > 0 ? Optional.of(joules) : Optional.empty();
    }

    public Optional<Double> cpuPercent() {
        return cpuHeldWhenMeasured > 0 ? Optional.of(100 * cpuUsed / cpuHeldWhenMeasured) : Optional.empty();
    }

    public double cpuIdle() {
        return Math.max(0, cpuHeldWhenMeasured - cpuUsed);
    }

    private static double partOfEachGpu(JobUse job) {
        JobUse.Grant grant = job.grant();
        return grant.shards() == 0 || grant.shardsPerGpu() == 0 || job.gpus().isEmpty()
                ? 1
                : (double) grant.shards() / grant.shardsPerGpu() / job.gpus().size();
    }

    private static <T> double sum(List<T> items, Function<T, Duration> time) {
        return items.stream().map(time).mapToDouble(Totals::seconds).sum();
    }
}
