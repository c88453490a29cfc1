package berth.usage.verdict;

import berth.device.Quantities;
import berth.usage.JobUse;
import berth.usage.Measure;
import java.util.List;
import java.util.Optional;

/** The GPUs waited while the CPUs had no time to spare. */
final class CpuBound implements Rule {
    private static final double SATURATED = 0.85;

    /** A thread that waits for a busy GPU spins, so saturated CPUs alone prove nothing. */
    private static final double MOST_LOAD = 50;

    private static final double LEAST_IDLE = 0.3;

    @Override
    public String code() {
        return "cpu-bound";
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        List<GpuWork> gpus = evidence.working();
        if (gpus.isEmpty() || evidence.cores().isEmpty()) {
            return Optional.empty();
        }
        JobUse job = evidence.job();
        Optional<String> inIdleSpells = Optional.ofNullable(job.host().coresWhileGpusIdle())
                .filter(cores -> cores.samples() >= Evidence.LEAST_SAMPLES && saturates(cores, job))
                .filter(cores -> cores.coverage(job.elapsed()) >= LEAST_IDLE)
                .filter(_ -> GpuWork.mean(gpus, GpuWork::idle) >= LEAST_IDLE)
                .map(cores -> "%s while %s idled, for %s of the run"
                        .formatted(
                                saturation(cores, job),
                                GpuNames.the(gpus.size()),
                                Quantities.percent(100 * cores.coverage(job.elapsed()))));
        Optional<String> throughout = evidence.cores()
                .filter(cores -> saturates(cores, job) && GpuWork.mean(gpus, GpuWork::load) < MOST_LOAD)
                .map(cores ->
                        saturation(cores, job) + " while " + GpuNames.the(gpus.size()) + " " + GpuWork.pace(gpus));
        return inIdleSpells.or(() -> throughout).map(message -> advise(message, evidence));
    }

    private Finding advise(String message, Evidence evidence) {
        JobUse.Grant grant = evidence.job().grant();
        int room = grant.nodeCpus() == 0 ? Integer.MAX_VALUE : grant.nodeCpus() * evidence.nodes();
        int more = Math.min(grant.cpus() * 2, room);
        Finding finding = Finding.of(this, Verdict.Level.WARNING, message);
        return more > grant.cpus()
                ? finding.withHelp("add CPUs, and raise the number of workers that load data to match")
                        .withNeed(new Need.Cpus(more))
                : finding.withHelp(
                        "the node has no more CPUs; prepare the data beforehand, or move that work to the GPU");
    }

    static boolean saturates(Measure cores, JobUse job) {
        return cores.mean() >= job.grant().cpus() * SATURATED;
    }

    static String saturation(Measure cores, JobUse job) {
        int cpus = job.grant().cpus();
        return (cpus == 1 ? "the CPU was" : "the " + cpus + " CPUs were") + " saturated ("
                + Quantities.percent(Math.min(100, 100 * cores.mean() / cpus)) + " busy)";
    }
}
