package berth.device.intel;

import static berth.device.Metric.CACHE_ERRORS_CORRECTED;
import static berth.device.Metric.CACHE_ERRORS_UNCORRECTED;
import static berth.device.Metric.DRIVER_ERRORS;
import static berth.device.Metric.MEMORY_ERRORS_CORRECTED;
import static berth.device.Metric.MEMORY_ERRORS_UNCORRECTED;
import static berth.device.Metric.PROGRAMMING_ERRORS;
import static berth.device.Metric.RESETS;

import berth.device.Library.Buffer;
import berth.device.Metric;
import berth.device.intel.Zes.Part;
import berth.device.intel.Zes.Query;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A card's RAS counters. Resets and programming errors count as uncorrectable, but any faulty program causes them. */
final class Errors {
    private static final int UNCORRECTABLE = 1;
    private static final int KEEP_COUNTS = 0;

    /** By {@code zes_ras_error_cat_t}. As in XPU Manager, memory stands for all that is not compute. */
    private static final Map<Integer, Metric> CORRECTED = Map.of(4, MEMORY_ERRORS_CORRECTED, 5, CACHE_ERRORS_CORRECTED);

    private static final Map<Integer, Metric> UNCORRECTED = Map.of(
            0,
            RESETS,
            1,
            PROGRAMMING_ERRORS,
            2,
            DRIVER_ERRORS,
            4,
            MEMORY_ERRORS_UNCORRECTED,
            5,
            CACHE_ERRORS_UNCORRECTED);

    private static final int COMPUTE = 3;

    private final Zes zes;
    private final List<Part> sets;
    private long computeErrors;

    Errors(Zes zes, long device) {
        this.zes = zes;
        sets = zes.parts("zesDeviceEnumRasErrorSets", device, Query.ERRORS);
    }

    /** The counts come from the card's firmware, slowly, so a fault is remembered while they are not wanted. */
    void read(Set<Metric> wanted, Tally tally, Set<String> faults) {
        if (!Collections.disjoint(wanted, UNCORRECTED.values()) || !Collections.disjoint(wanted, CORRECTED.values())) {
            computeErrors = 0;
            for (Part set : sets) {
                zes.ask(Query.ERROR_COUNTS, set.handle(), KEEP_COUNTS).ifPresent(counts -> add(set, counts, tally));
            }
        }
        if (computeErrors > 0) {
            faults.add("its compute units have had uncorrectable errors");
        }
    }

    private void add(Part set, Buffer counts, Tally tally) {
        boolean uncorrectable = set.kind() == UNCORRECTABLE;
        (uncorrectable ? UNCORRECTED : CORRECTED)
                .forEach((category, metric) -> tally.add(set.tile(), metric, (double) count(counts, category)));
        if (uncorrectable) {
            computeErrors += count(counts, COMPUTE);
        }
    }

    private static long count(Buffer counts, int category) {
        return counts.i64(16 + (long) Long.BYTES * category);
    }
}
