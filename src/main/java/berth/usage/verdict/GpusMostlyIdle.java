package berth.usage.verdict;

import berth.device.Quantities;
import java.util.List;
import java.util.Optional;

/** The GPUs in use did little, and the CPUs were not the cause. */
final class GpusMostlyIdle implements Rule {
    private static final double LEAST_IDLE = 0.5;
    private static final double MOST_LOAD = 25;

    @Override
    public String code() {
        return "gpus-mostly-idle";
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        List<GpuWork> gpus = evidence.working();
        if (gpus.isEmpty()) {
            return Optional.empty();
        }
        String subject =
                GpuNames.the(gpus.size()) + (gpus.size() < evidence.gpus().size() ? " in use" : "");
        if (GpuWork.mean(gpus, GpuWork::idle) >= LEAST_IDLE) {
            String message = "%s did nothing for %s of the run"
                    .formatted(subject, Quantities.percent(GpuWork.mean(gpus, GpuWork::idlePercent)));
            return Optional.of(Finding.of(this, Verdict.Level.WARNING, message)
                    .withHelp(oneThread(evidence)
                            .orElse("look for waits on files or the network, and move stages that need no GPU to a job"
                                    + " of their own")));
        }
        if (GpuWork.mean(gpus, GpuWork::load) < MOST_LOAD) {
            return Optional.of(Finding.of(this, Verdict.Level.WARNING, subject + " " + GpuWork.pace(gpus))
                    .withHelp(oneThread(evidence).orElse("try larger batches, or load the data ahead of its use")));
        }
        return Optional.empty();
    }

    private static Optional<String> oneThread(Evidence evidence) {
        int cpus = evidence.job().grant().cpus();
        return evidence.cores()
                .filter(cores -> cpus > 1 && Math.abs(cores.mean() - 1) < 0.2)
                .map(_ -> "about 1 of " + cpus + " CPUs was busy, so one thread may set the pace; load data with more"
                        + " workers");
    }
}
