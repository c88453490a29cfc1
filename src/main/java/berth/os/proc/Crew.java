package berth.os.proc;

import java.util.Comparator;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/**
 * Follows the processes that pass a test, with their descendants, where no subreaper of ours heads them and their
 * parents may be hidden. For one thread at a time.
 */
public final class Crew {
    /** A process may pass only some time after it has started, as when another user's daemon sets it up. */
    private static final int READS_BETWEEN_SEARCHES = 20;

    private static final long NO_HEAD = -1;

    private final LongPredicate belongs;
    private final Family family = new Family(NO_HEAD);
    private final Newcomers newcomers = new Newcomers();
    private final WeighingBudget budget = new WeighingBudget();
    private List<Long> strangers = List.of();
    private long reads;

    public Crew(LongPredicate belongs) {
        this.belongs = belongs;
    }

    /** Of a process whose parent is not one of them, the CPU time after it was last read is missed. */
    public Families.Use read() {
        if (++reads % READS_BETWEEN_SEARCHES == 0) {
            newcomers.forget();
        }
        List<Long> arrivals = newcomers.list();
        Stream.concat(arrivals.stream(), strangers.stream())
                .distinct()
                .flatMap(pid -> ProcessStat.of(pid).stream())
                .sorted(Comparator.comparingLong(ProcessStat::startTick).thenComparingLong(ProcessStat::pid))
                .forEach(process -> {
                    if (family.has(process.parent()) || belongs.test(process.pid())) {
                        family.admit(process);
                    }
                });
        strangers = arrivals.stream().filter(pid -> !family.has(pid)).toList();
        var _ = budget.weigh(family);
        return family.readWithoutHead();
    }

    /** Their resident size without the files that they have mapped, which the kernel can take back. */
    public static long heldBytes(Families.Use use) {
        long apart = use.pids().stream().mapToLong(KeptMemory::withSharedPages).sum();
        return Math.min(apart, use.residentBytes());
    }
}
