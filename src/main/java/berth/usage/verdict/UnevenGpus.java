package berth.usage.verdict;

import berth.usage.GpuUse;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** One GPU in use worked far less than another. */
final class UnevenGpus implements Rule {
    private static final double LEAST_GAP = 40;

    @Override
    public String code() {
        return "uneven-gpus";
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        List<GpuWork> gpus = evidence.working().stream()
                .sorted(Comparator.comparingDouble(GpuWork::load))
                .toList();
        if (gpus.size() < 2) {
            return Optional.empty();
        }
        GpuWork least = gpus.getFirst();
        GpuWork most = gpus.getLast();
        if (most.load() - least.load() < LEAST_GAP || least.load() > most.load() / 2) {
            return Optional.empty();
        }
        String message = "the GPUs' work was uneven: %s %s, and %s %s"
                .formatted(
                        GpuNames.of(evidence.job(), most.use()),
                        GpuWork.pace(List.of(most)),
                        GpuNames.of(evidence.job(), least.use()),
                        GpuWork.pace(List.of(least)));
        List<GpuUse> onlyHeld = gpus.stream()
                .map(GpuWork::use)
                .filter(gpu -> gpu.occupancy().busy().isZero())
                .toList();
        String help = onlyHeld.isEmpty()
                ? "check how the work is divided among them, and that each rank picks its own GPU"
                : GpuNames.of(evidence.job(), onlyHeld) + " held memory and computed nothing; TensorFlow and JAX"
                        + " reserve memory on every GPU that they see, so fewer GPUs may do";
        return Optional.of(Finding.of(this, Verdict.Level.WARNING, message).withHelp(help));
    }
}
