package berth.os.proc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Follows the descendants of some subreapers, cheaply enough to be asked every second. It reads only their files and
 * those of processes that are new. For one thread at a time.
 */
public final class Families {
    /**
     * The head itself is left out.
     *
     * @param cpu including that of the descendants that have ended
     * @param residentBytes with a page that they share counted once, as of when they were last weighed
     */
    public record Use(Set<Long> pids, Duration cpu, long residentBytes) {
        public Use {
            pids = Set.copyOf(pids);
        }
    }

    private final Newcomers newcomers = new Newcomers();

    /** The one that was weighed longest ago comes first. */
    private final LinkedHashMap<Long, Family> families = new LinkedHashMap<>();

    /** One whose parent ended just as it was read may have joined a family since, so each gets a second look. */
    private List<Long> strangers = List.of();

    private final WeighingBudget budget = new WeighingBudget();

    /** For each of the heads that is still there. */
    public Map<Long, Use> read(Set<Long> heads) {
        families.keySet().retainAll(heads);
        for (long head : heads) {
            if (!families.containsKey(head)) {
                families.putFirst(head, new Family(head));
                if (newcomers.hasListed(head)) {
                    // Its first children were passed over as strangers.
                    newcomers.forget();
                }
            }
        }
        Set<Long> arrivals = Set.copyOf(newcomers.list());
        strangers = admit(Stream.concat(arrivals.stream(), strangers.stream())
                        .distinct()
                        .toList())
                .filter(arrivals::contains)
                .toList();
        weighSome();
        var uses = new HashMap<Long, Use>();
        families.forEach((head, family) -> family.read().ifPresent(use -> uses.put(head, use)));
        return uses;
    }

    /** Returns those that belong to no family. */
    private Stream<Long> admit(List<Long> pids) {
        var childrenOf = new HashMap<Long, List<ProcessStat>>();
        for (long pid : pids) {

            ProcessStat.of(pid)
                    .ifPresent(stat -> childrenOf
                            .computeIfAbsent(stat.parent(), _ -> new ArrayList<>())
                            .add(stat));
        }
        for (Family family : families.values()) {
            var parents = new ArrayDeque<>(
                    childrenOf.keySet().stream().filter(family::has).toList());
            while (!parents.isEmpty()) {
                for (ProcessStat child :
                        requireNonNullElse(childrenOf.remove(parents.remove()), List.<ProcessStat>of())) {
                    family.admit(child);
                    parents.add(child.pid());
                }
            }
        }
        return childrenOf.values().stream().flatMap(List::stream).map(ProcessStat::pid);
    }

    private void weighSome() {
        for (long head : List.copyOf(families.keySet())) {
            Family family = requireNonNull(families.get(head));
            if (budget.weigh(family)) {
                families.putLast(head, family);
            }
        }
    }
}
