package berth.usage.verdict;

import berth.usage.GpuUse;
import berth.usage.JobUse;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Some GPUs worked, and others were never busy and held no data. */
final class SomeGpusUnused implements Rule {
    @Override
    public String code() {
        return "some-gpus-unused";
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        JobUse job = evidence.job();
        List<GpuUse> unused = evidence.gpus().stream()
                .filter(GpuWork::unused)
                .map(GpuWork::use)
                .toList();
        if (unused.isEmpty()
                || unused.size() == evidence.gpus().size()
                || !job.gpusNotGiven().isEmpty()) {
            return Optional.empty();
        }
        String message = "%d of %d GPUs %s %s (%s)"
                .formatted(
                        unused.size(),
                        job.gpus().size(),
                        unused.size() == 1 ? "was" : "were",
                        evidence.running() ? "not used so far" : "never used",
                        GpuNames.of(job, unused));
        if (evidence.endedEarly()) {
            return Optional.of(Finding.of(this, Verdict.Level.NOTE, message));
        }
        // One that could not be judged may have been in use.
        Map<String, Long> needed = job.gpus().stream()
                .filter(gpu -> !unused.contains(gpu))
                .collect(Collectors.groupingBy(GpuUse::node, Collectors.counting()));
        int inAll = job.gpus().size() - unused.size();
        return Optional.of(Finding.of(this, Verdict.Level.WARNING, message)
                .withHelp("a program uses more GPUs only if it is told to, as by torchrun or a task for each")
                .withNeed(
                        new Need.Devices(inAll, Collections.max(needed.values()).intValue(), needed.size())));
    }
}
