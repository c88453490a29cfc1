package berth.usage.verdict;

import berth.device.Quantities;
import berth.model.Device;
import berth.usage.GpuUse;
import berth.usage.JobUse;
import berth.usage.Measure;
import java.util.List;
import java.util.Optional;

/** One GPU, of which half would do, on a node that has shards. */
final class FitsAShard implements Rule {
    @Override
    public String code() {
        return "could-share-gpu";
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        JobUse job = evidence.job();
        if (job.gpus().size() != 1
                || evidence.working().isEmpty()
                || !evidence.completed()
                || job.demand().resources().exclusive()) {
            return Optional.empty();
        }
        GpuWork gpu = evidence.working().getFirst();
        Long total = gpu.use().memoryTotalBytes();
        Optional<Measure> memory = Evidence.sound(gpu.use().gauges().memory(), job.elapsed());
        if (total == null
                || memory.isEmpty()
                || !canBeShared(gpu.use())
                || gpu.use().occupancy().busy().isZero()) {
            return Optional.empty();
        }
        int parts = job.grant().shardsPerGpu();
        double part = Math.max(memory.get().peak() / total, gpu.load() / 100) * Need.HEADROOM;
        int shards = (int) Math.max(1, Math.ceil(part * parts));
        if (shards * 2 > parts) {
            return Optional.empty();
        }
        String message = "the job is small enough to share a GPU: it used %s of its memory, and %s"
                .formatted(Quantities.bytes(memory.get().peak(), " of ", total), GpuWork.pace(List.of(gpu)));
        return Optional.of(Finding.of(this, Verdict.Level.ADVICE, message)
                .withHelp("a GPU here has %d shards, so %d such jobs can run on one".formatted(parts, parts / shards))
                .withNeed(new Need.Shards(shards)));
    }

    /** Only one process at a time can open a Gaudi card. */
    private static boolean canBeShared(GpuUse gpu) {
        return gpu.device().maker() != Device.Maker.GAUDI && !gpu.device().isMigInstance();
    }
}
