package berth.usage.verdict;

import berth.device.Quantities;
import berth.model.JobState;
import berth.usage.GpuUse;
import berth.usage.JobUse;
import berth.usage.Measure;
import java.util.Optional;
import java.util.stream.LongStream;

/** A GPU's memory was nearly full. Some frameworks fill it on purpose, so only a job that failed is warned. */
final class GpuMemoryFull implements Rule {
    private static final double FULL = 0.95;

    @Override
    public String code() {
        return "gpu-memory-full";
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        JobUse job = evidence.job();
        for (GpuUse gpu : job.gpus()) {
            Long total = gpu.memoryTotalBytes();
            Optional<Measure> memory = Evidence.sound(gpu.gauges().memory(), job.elapsed());
            if (total != null && memory.isPresent() && memory.get().peak() >= total * FULL && !evidence.tooShort()) {
                String message = "the memory of %s was nearly full: %s"
                        .formatted(
                                GpuNames.of(job, gpu),
                                Quantities.bytes(memory.get().peak(), " of ", total));
                return Optional.of(
                        job.state() == JobState.FAILED || job.stepFailed()
                                ? Finding.of(this, Verdict.Level.WARNING, message)
                                        .withHelp(
                                                "that may be why it failed; use smaller batches, or a GPU with more memory,"
                                                        + " which a constraint such as vram" + larger(total)
                                                        + "g picks")
                                : Finding.of(this, Verdict.Level.NOTE, message)
                                        .withHelp(
                                                "a larger input may not fit, unless the framework only reserves this much"));
            }
        }
        return Optional.empty();
    }

    /** The next size that GPUs commonly come in, in gigabytes. */
    private static long larger(long bytes) {
        return LongStream.of(16, 24, 32, 40, 48, 80, 128)
                .filter(size -> size << 30 > bytes * 1.1)
                .findFirst()
                .orElse(192);
    }
}
