package berth.usage.verdict;

import berth.usage.Activity;
import berth.usage.Gauges;
import berth.usage.GpuUse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A card in use had a tile that never worked. */
final class TilesUnused implements Rule {
    @Override
    public String code() {
        return "tiles-unused";
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        int all = 0;
        int unused = 0;
        for (GpuWork gpu : evidence.working()) {
            List<Gauges> tiles = gpu.use().tiles();
            int idle = (int) tiles.stream()
                    .filter(tile -> isUnused(tile, gpu.use(), evidence))
                    .count();
            all += tiles.size();
            unused += idle < tiles.size() ? idle : 0;
        }
        if (unused == 0 || !evidence.settled()) {
            return Optional.empty();
        }
        String message = "%d of %d tiles on the GPUs in use did no work".formatted(unused, all);
        return Optional.of(
                Finding.of(this, Verdict.Level.WARNING, message)
                        .withHelp(
                                "start a rank for each tile, through `berth pin --cell tile -- PROGRAM`; or set"
                                        + " ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE when you submit, so that one process gets the whole card"));
    }

    private static boolean isUnused(Gauges tile, GpuUse card, Evidence evidence) {
        Duration elapsed = evidence.job().elapsed();
        Optional<Boolean> idle = Evidence.sound(tile.utilisation(), elapsed)
                .map(utilisation -> utilisation.peak() < Activity.LEAST_BUSY_PERCENT);
        Optional<Boolean> empty = Evidence.sound(tile.memory(), elapsed)
                .map(memory -> Activity.isEmpty(card.device().maker(), memory.peak()));
        return (idle.isPresent() || empty.isPresent()) && idle.orElse(true) && empty.orElse(true);
    }
}
