package berth.usage.verdict;

import berth.device.Quantities;
import berth.usage.JobUse;
import java.util.List;
import java.util.Optional;

/** No other rule found a fault, and the job kept its GPUs busy, or else its CPUs. */
final class WellUsed implements Rule {
    private static final double LEAST_LOAD = 50;

    @Override
    public String code() {
        return "well-used";
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        JobUse job = evidence.job();
        List<GpuWork> gpus = evidence.working();
        Optional<String> praise;
        if (job.gpus().isEmpty()) {
            int cpus = job.grant().cpus();
            praise = evidence.cores()
                    .map(cores -> Math.min(100, 100 * cores.mean() / cpus))
                    .filter(load -> load >= LEAST_LOAD && !evidence.endedEarly())
                    .map(load -> (cpus == 1 ? "the CPU was " : "the " + cpus + " CPUs were ") + Quantities.percent(load)
                            + " busy");
        } else if (gpus.size() == job.gpus().size() && GpuWork.mean(gpus, GpuWork::load) >= LEAST_LOAD) {
            praise = Optional.of(GpuNames.the(gpus.size()) + " " + GpuWork.pace(gpus));
        } else {
            praise = Optional.empty();
        }
        String opening = evidence.running() ? "well used so far: " : "well used: ";
        return praise.map(text -> Finding.of(this, Verdict.Level.GOOD, opening + text));
    }
}
