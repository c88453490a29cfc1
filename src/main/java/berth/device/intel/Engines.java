package berth.device.intel;

import static berth.device.Metric.COMPUTE_ENGINES;
import static berth.device.Metric.COPY_ENGINES;
import static berth.device.Metric.DECODER_ENGINES;
import static berth.device.Metric.ENCODER_ENGINES;
import static berth.device.Metric.ENHANCEMENT_ENGINES;
import static berth.device.Metric.MEDIA_ENGINES;
import static berth.device.Metric.RENDER_ENGINES;
import static berth.device.Metric.THREE_D_ENGINES;
import static berth.device.Metric.UTILISATION;

import berth.device.Counter;
import berth.device.Metric;
import berth.device.intel.Zes.Part;
import berth.device.intel.Zes.Query;
import java.util.List;
import java.util.Map;

/** How busy a card's engines are. Only root, or on some releases a holder of CAP_PERFMON, is told. */
final class Engines {
    /** By {@code zes_engine_group_t}. */
    private static final Map<Integer, Metric> GROUPS =
            Map.of(1, COMPUTE_ENGINES, 2, MEDIA_ENGINES, 3, COPY_ENGINES, 12, RENDER_ENGINES, 13, THREE_D_ENGINES);

    private static final Map<Integer, List<Metric>> SINGLES = Map.of(
            4, List.of(COMPUTE_ENGINES),
            5, List.of(RENDER_ENGINES),
            6, List.of(DECODER_ENGINES, MEDIA_ENGINES),
            7, List.of(ENCODER_ENGINES, MEDIA_ENGINES),
            8, List.of(COPY_ENGINES),
            9, List.of(ENHANCEMENT_ENGINES, MEDIA_ENGINES),
            10, List.of(THREE_D_ENGINES),
            14, List.of(DECODER_ENGINES, ENCODER_ENGINES, MEDIA_ENGINES));

    private record Engine(Part part, Counter active) {}

    private final Zes zes;
    private final List<Engine> engines;

    Engines(Zes zes, long device) {
        this.zes = zes;
        engines = zes.parts("zesDeviceEnumEngineGroups", device, Query.ENGINE).stream()
                .map(part -> new Engine(part, new Counter(Long.SIZE)))
                .toList();
    }

    /** The mean of single engines goes to {@code fallbacks}, for the groups that the driver does not measure as one. */
    void read(Tally tally, Tally fallbacks) {
        for (Engine engine : engines) {
            zes.ask(Query.ENGINE_ACTIVITY, engine.part.handle())
                    .flatMap(activity -> engine.active.rate(activity.i64(0), activity.i64(8)))
                    .ifPresent(share -> add(engine.part, Math.min(100, 100 * share), tally, fallbacks));
        }
    }

    private static void add(Part engine, double percent, Tally tally, Tally fallbacks) {
        // On some releases the group of all engines is their mean, in which a saturated compute engine looks idle.
        tally.raise(engine.tile(), UTILISATION, percent);
        Metric group = GROUPS.get(engine.kind());
        if (group != null) {
            tally.add(engine.tile(), group, percent);
        }
        SINGLES.getOrDefault(engine.kind(), List.of()).forEach(metric -> fallbacks.add(engine.tile(), metric, percent));
    }
}
