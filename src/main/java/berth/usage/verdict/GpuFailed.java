package berth.usage.verdict;

import berth.device.Quantities;
import berth.usage.GpuUse;
import berth.usage.JobUse;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A GPU failed its health check while the job held it. */
final class GpuFailed implements Rule {
    @Override
    public String code() {
        return "gpu-failed";
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        JobUse job = evidence.job();
        List<GpuUse> failed =
                job.gpus().stream().filter(gpu -> gpu.failure() != null).toList();
        return failed.stream()
                .flatMap(gpu -> Stream.ofNullable(gpu.failure()))
                .min(Comparator.comparing(GpuUse.Failure::at))
                .map(first -> "%s failed%s %s into the run: %s"
                        .formatted(
                                GpuNames.of(job, failed),
                                failed.size() == 1 ? "" : ", the first",
                                Quantities.duration(
                                        Duration.ofSeconds(first.at().toSeconds())),
                                first.reason()))
                .map(
                        message -> Finding.of(this, Verdict.Level.WARNING, message)
                                .withHelp(
                                        "check what the job computed from then on; `berth device health` shows each GPU's state now"));
    }
}
