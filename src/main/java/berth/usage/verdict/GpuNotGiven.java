package berth.usage.verdict;

import static java.util.stream.Collectors.joining;

import berth.usage.JobUse;
import java.util.List;
import java.util.Optional;

/** The job computed on a GPU that it did not hold. One reading proves that, and it explains why its own were idle. */
final class GpuNotGiven implements Rule {
    @Override
    public String code() {
        return "gpu-not-given";
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        JobUse job = evidence.job();
        List<Integer> taken = job.gpusNotGiven();
        if (taken.isEmpty()) {
            return Optional.empty();
        }
        String message = "the job computed on %s, which it was not given; it held %s"
                .formatted(
                        taken.stream()
                                .map(String::valueOf)
                                .collect(joining(", ", taken.size() == 1 ? "GPU " : "GPUs ", "")),
                        job.gpus().isEmpty() ? "none" : GpuNames.of(job, job.gpus()));
        return Optional.of(
                Finding.of(this, Verdict.Level.WARNING, message)
                        .withHelp(
                                (job.gpus().isEmpty() ? "ask for GPUs with --gpus, and " : "")
                                        + "leave CUDA_VISIBLE_DEVICES and its like as berth sets them: in a job, its own GPUs count from 0"));
    }
}
