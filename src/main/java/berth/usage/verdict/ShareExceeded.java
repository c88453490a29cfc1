package berth.usage.verdict;

import berth.device.Quantities;
import berth.usage.GpuUse;
import berth.usage.JobUse;
import berth.usage.Measure;
import java.util.Comparator;
import java.util.Optional;

/** A job that held shards took far more of the GPU's memory than they stand for. Nothing enforces that share. */
final class ShareExceeded implements Rule {
    private static final double TOLERANCE = 1.25;

    @Override
    public String code() {
        return "share-exceeded";
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        JobUse job = evidence.job();
        if (job.grant().shards() == 0 || job.grant().shardsPerGpu() == 0 || evidence.tooShort()) {
            return Optional.empty();
        }
        return job.gpus().stream()
                .flatMap(gpu -> judge(gpu, evidence).stream())
                .max(Comparator.comparingLong(
                        found -> found.need() == null ? 0 : found.need().amount()));
    }

    private Optional<Finding> judge(GpuUse gpu, Evidence evidence) {
        JobUse job = evidence.job();
        Long total = gpu.memoryTotalBytes();
        Optional<Measure> memory = Evidence.sound(gpu.gauges().memory(), job.elapsed());
        if (total == null || memory.isEmpty()) {
            return Optional.empty();
        }
        int parts = job.grant().shardsPerGpu();
        int held = Math.ceilDiv(job.grant().shards(), job.gpus().size());
        double shard = (double) total / parts;
        double peak = memory.get().peak();
        if (peak <= held * shard * TOLERANCE) {
            return Optional.empty();
        }
        String message = "the job used %s of the memory of %s, and its share, %d of %d shards, is %s"
                .formatted(
                        Quantities.bytes(peak, " of ", total),
                        GpuNames.of(job, gpu),
                        held,
                        parts,
                        Quantities.bytes(held * shard));
        int needed = (int) Math.min(parts, Math.ceil(peak * Need.HEADROOM / shard));
        return Optional.of(Finding.of(this, Verdict.Level.WARNING, message)
                .withHelp(
                        "other jobs on that GPU may run out of memory; if the framework only reserves this much, limit it")
                .withNeed(job.gpus().size() == evidence.nodes() ? new Need.Shards(needed) : null));
    }
}
