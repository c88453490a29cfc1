package berth.cli.pin;

import berth.model.Caller;
import berth.pin.Cell;
import berth.pin.Launcher;
import berth.pin.Pinning;
import berth.pin.Seat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code berth pin --json} prints. */
record PlanJson(
        String node,
        boolean simulated,
        @Nullable String launcher,
        int rankCount,
        @Nullable String cell,
        boolean masked,
        List<RankJson> ranks,
        List<String> notes,
        List<String> warnings,
        List<SettingJson> mpiSettings) {
    /** {@code tile} counts across the node's devices, and {@code numaNode} is the device's. */
    record RankJson(
            int rank,
            @Nullable Integer device,
            @Nullable Integer tile,
            @Nullable Integer tileInDevice,
            @Nullable Integer numaNode,
            List<Integer> cpus,
            List<Integer> memoryNumaNodes,
            Map<String, String> environment) {}

    record SettingJson(String name, String value, @Nullable String current, String reason) {}

    static PlanJson of(Pinning pinning, MemoryPolicy memory, Caller caller) {
        Launcher launcher = pinning.rank().launcher();
        Cell cell = pinning.own().seat().cell();
        return new PlanJson(
                pinning.view().node(),
                pinning.view().simulated(),
                launcher == null ? null : launcher.name().toLowerCase(Locale.ROOT),
                pinning.ranks(),
                cell == null ? null : cell.tile() == null ? "device" : "tile",
                pinning.masked(),
                pinning.places().stream()
                        .map(place -> rank(place, memory, caller))
                        .toList(),
                pinning.notes(),
                pinning.warnings(),
                pinning.mpiSettings().stream()
                        .map(each -> new SettingJson(
                                each.name(),
                                each.value(),
                                caller.variable(each.name()).orElse(null),
                                each.reason()))
                        .toList());
    }

    private static RankJson rank(Pinning.Place place, MemoryPolicy memory, Caller caller) {
        Seat seat = place.seat();
        Cell cell = seat.cell();
        var environment = new LinkedHashMap<>(place.masks());
        environment.put(Pinning.THREADS, caller.variable(Pinning.THREADS).orElse(Integer.toString(place.threads())));
        return new RankJson(
                seat.rank(),
                cell == null ? null : cell.device().index(),
                cell == null || cell.tile() == null ? null : cell.number(),
                cell == null ? null : cell.tile(),
                place.home(),
                seat.cpus().stream().sorted().toList(),
                memory.domains(seat),
                environment);
    }
}
