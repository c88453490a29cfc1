package berth.device.intel;

import static berth.device.Metric.MEMORY_BANDWIDTH;
import static berth.device.Metric.MEMORY_READ;
import static berth.device.Metric.MEMORY_TOTAL;
import static berth.device.Metric.MEMORY_USED;
import static berth.device.Metric.MEMORY_WRITE;

import berth.device.Counter;
import berth.device.Metric;
import berth.device.intel.Zes.Query;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A card's own memory: its use, its traffic and its health. */
final class MemoryModules {
    private static final int ON_DEVICE = 1;
    private static final Set<Metric> TRAFFIC = Set.of(MEMORY_READ, MEMORY_WRITE, MEMORY_BANDWIDTH);

    /** By {@code zes_mem_health_t}. Memory that is only degraded has had its errors corrected. */
    private static final Map<Integer, String> FAULTS = Map.of(
            3, "its memory has run out of spare banks", 4, "its memory has failed, and the card must be replaced");

    private record Bank(long handle, int tile, long bytes, Counter read, Counter written) {}

    private final Zes zes;
    private final List<Bank> banks = new ArrayList<>();

    MemoryModules(Zes zes, long device) {
        this.zes = zes;
        for (long handle : zes.handles("zesDeviceEnumMemoryModules", device)) {
            zes.ask(Query.MEMORY, handle)
                    .filter(properties -> properties.i32(28) == ON_DEVICE)
                    .ifPresent(properties -> {
                        long usable = zes.ask(Query.MEMORY_STATE, handle)
                                .map(state -> state.i64(32))
                                .orElse(0L);
                        banks.add(new Bank(
                                handle,
                                Zes.tile(properties, 20),
                                Math.max(properties.i64(32), usable),
                                new Counter(Long.SIZE),
                                new Counter(Long.SIZE)));
                    });
        }
    }

    Optional<Long> bytes() {
        return Optional.of(banks.stream().mapToLong(Bank::bytes).sum()).filter(bytes -> bytes > 0);
    }

    void read(Set<Metric> wanted, Tally tally, Set<String> faults) {
        for (Bank bank : banks) {
            zes.ask(Query.MEMORY_STATE, bank.handle).ifPresent(state -> {
                long free = state.i64(24);
                long size = state.i64(32);
                if (size > 0 && free >= 0 && free <= size) {
                    tally.add(bank.tile, MEMORY_TOTAL, (double) size);
                    tally.add(bank.tile, MEMORY_USED, (double) (size - free));
                }
                Optional.ofNullable(FAULTS.get(state.i32(16))).ifPresent(faults::add);
            });
            if (!Collections.disjoint(wanted, TRAFFIC)) {
                readTraffic(bank, tally);
            }
        }
    }

    private void readTraffic(Bank bank, Tally tally) {
        zes.ask(Query.MEMORY_TRAFFIC, bank.handle).ifPresent(traffic -> {
            long time = traffic.i64(24);
            Optional<Double> read =
                    bank.read.rate(traffic.i64(0), time).map(rate -> rate * Sensors.MICROSECONDS_PER_SECOND);
            Optional<Double> written =
                    bank.written.rate(traffic.i64(8), time).map(rate -> rate * Sensors.MICROSECONDS_PER_SECOND);
            read.ifPresent(rate -> tally.add(bank.tile, MEMORY_READ, rate));
            written.ifPresent(rate -> tally.add(bank.tile, MEMORY_WRITE, rate));
            long most = traffic.i64(16);
            if (read.isPresent() && written.isPresent() && most > 0) {
                tally.add(bank.tile, MEMORY_BANDWIDTH, Math.min(100, 100 * (read.get() + written.get()) / most));
            }
        });
    }
}
