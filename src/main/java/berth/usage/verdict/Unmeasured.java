package berth.usage.verdict;

import berth.usage.Gauges;
import berth.usage.GpuUse;
import berth.usage.JobUse;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The run was long enough, and still some of it cannot be judged. */
final class Unmeasured implements Rule {
    @Override
    public String code() {
        return "not-measured";
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        JobUse job = evidence.job();
        if (evidence.tooShort() || job.grant().simulated()) {
            return Optional.empty();
        }
        List<GpuUse> judged = evidence.gpus().stream().map(GpuWork::use).toList();
        List<GpuUse> others = job.gpus().stream()
                .filter(gpu -> !judged.contains(gpu) && gpu.failure() == null)
                .toList();
        var gaps = new ArrayList<String>();
        if (!others.isEmpty()) {
            gaps.add(GpuNames.of(job, others) + " cannot be judged: " + cause(others.getFirst(), job));
        }
        if (evidence.cores().isEmpty()) {
            gaps.add("CPU and memory cannot be judged: too little of the run was sampled");
        }
        return gaps.isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.of(this, Verdict.Level.NOTE, String.join("; ", gaps))
                        .withHelp(job.whyUnsampled()));
    }

    private static String cause(GpuUse gpu, JobUse job) {
        if (gpu.shared()) {
            return "readings of a shared GPU count only while no other job is on it";
        }
        Gauges gauges = gpu.gauges();
        if (gauges.utilisation() == null
                && Evidence.sound(gauges.memory(), job.elapsed()).isPresent()) {
            return InferredActivity.unknownUtilisation(gpu) + ", and power and memory do not show whether it was busy";
        }
        return gauges.equals(Gauges.UNKNOWN) ? "there are no readings" : "too little of the run was sampled";
    }
}
