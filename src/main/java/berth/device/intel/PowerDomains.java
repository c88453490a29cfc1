package berth.device.intel;

import berth.device.Counter;
import berth.device.Library.Buffer;
import berth.device.Metric;
import berth.device.intel.Zes.Query;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A card's energy, power and cap. Domains contain each other, so only the widest is read for the card and each tile. */
final class PowerDomains {
    private static final int EXTENDED_PROPERTIES = 0x28;
    private static final int LIMIT_DESCRIPTION = 0x27;

    /** Of {@code zes_power_domain_t}: card, package, stack, and unknown. The others cover only a part of a tile. */
    private static final List<Integer> WIDEST_FIRST = List.of(1, 2, 3, 0);

    private record Domain(long handle, int rank, Counter energy) {}

    private final Zes zes;
    private final Map<Integer, Domain> byTile = new HashMap<>();

    PowerDomains(Zes zes, long device) {
        this.zes = zes;
        for (long handle : zes.handles("zesDeviceEnumPowerDomains", device)) {
            Buffer defaultLimit = zes.library().buffer(48).putInt(0, LIMIT_DESCRIPTION);
            Buffer extension =
                    zes.library().buffer(32).putInt(0, EXTENDED_PROPERTIES).putLong(24, defaultLimit.address());
            Buffer properties = zes.blank(Query.POWER).putLong(Zes.EXTENSION, extension.address());
            // A failure over the extension alone leaves it blank, so that the domain counts as unknown.
            Optional<Buffer> answer = zes.fill(Query.POWER, handle, properties) == 0
                    ? Optional.of(properties)
                    : zes.ask(Query.POWER, handle);
            int rank = WIDEST_FIRST.indexOf(extension.i32(16));
            if (answer.isPresent() && rank >= 0 && zes.ask(Query.ENERGY, handle).isPresent()) {
                byTile.merge(
                        Zes.tile(answer.get(), 16),
                        new Domain(handle, rank, new Counter(Long.SIZE)),
                        (first, second) -> second.rank < first.rank ? second : first);
            }
        }
    }

    void read(Set<Metric> wanted, Tally tally) {
        byTile.forEach((tile, domain) -> {
            // Microjoules for each microsecond are watts.
            zes.ask(Query.ENERGY, domain.handle).ifPresent(counter -> {
                domain.energy
                        .rate(counter.i64(0), counter.i64(8))
                        .ifPresent(watts -> tally.add(tile, Metric.POWER, watts));
                tally.add(tile, Metric.ENERGY, domain.energy.total() / 1e6);
            });
            if (wanted.contains(Metric.POWER_CAP)) {
                Buffer sustained = zes.library().buffer(12);
                if (zes.library().call("zesPowerGetLimits", domain.handle, sustained.address(), 0, 0) == 0
                        && Zes.flag(sustained, 0)
                        && sustained.i32(4) > 0) {
                    tally.add(tile, Metric.POWER_CAP, sustained.i32(4) / 1e3);
                }
            }
        });
    }
}
