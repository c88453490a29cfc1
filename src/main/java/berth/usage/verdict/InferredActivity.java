package berth.usage.verdict;

import berth.model.Device;
import berth.usage.GpuUse;
import java.util.List;
import java.util.Optional;

/** Says that the other verdicts rest on power and memory. */
final class InferredActivity implements Rule {
    @Override
    public String code() {
        return "no-utilisation";
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        List<GpuUse> gpus = evidence.gpus().stream()
                .filter(gpu -> gpu.utilisation() == null)
                .map(GpuWork::use)
                .toList();
        if (gpus.isEmpty()) {
            return Optional.empty();
        }
        String message = "%s, so %s %s judged by %s"
                .formatted(
                        unknownUtilisation(gpus.getFirst()),
                        GpuNames.of(evidence.job(), gpus),
                        gpus.size() == 1 ? "is" : "are",
                        gpus.stream().allMatch(gpu -> gpu.gauges().power() == null)
                                ? "memory alone"
                                : "power and memory");
        return Optional.of(Finding.of(this, Verdict.Level.NOTE, message));
    }

    static String unknownUtilisation(GpuUse gpu) {
        if (gpu.device().isMigInstance()) {
            return "utilisation is unknown (MIG instances report none)";
        }
        return "utilisation is unknown" + (gpu.device().maker() == Device.Maker.INTEL ? " (Intel's needs root)" : "");
    }
}
