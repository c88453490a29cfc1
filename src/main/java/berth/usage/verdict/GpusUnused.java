package berth.usage.verdict;

import java.util.Optional;

/** No GPU was ever busy or held data. */
final class GpusUnused implements Rule {
    @Override
    public String code() {
        return "gpus-unused";
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        int count = evidence.job().gpus().size();
        if (count == 0
                || !evidence.allGpusJudged()
                || evidence.endedEarly()
                || !evidence.gpus().stream().allMatch(GpuWork::unused)) {
            return Optional.empty();
        }
        String cpus = evidence.cores()
                .filter(cores -> CpuBound.saturates(cores, evidence.job()))
                .map(cores -> ", while " + CpuBound.saturation(cores, evidence.job()))
                .orElse("");
        String message = (count == 1 ? "the GPU was" : count + " of " + count + " GPUs were")
                + (evidence.running() ? " not used so far" : " never used")
                + cpus;
        if (!evidence.settled()) {
            return Optional.of(Finding.of(this, Verdict.Level.NOTE, message + "; the job may still be starting"));
        }
        return Optional.of(Finding.of(this, Verdict.Level.WARNING, message)
                .withHelp("check that the program is built for the GPU and finds it; if it needs none, ask for none")
                .withNeed(new Need.Devices(0, 0, evidence.nodes())));
    }
}
