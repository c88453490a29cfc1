package berth.schedule;

import berth.model.Allocation;
import berth.model.Demand;
import berth.model.JobId;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Site;
import berth.schedule.place.Vacancy;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Makes room for jobs by choosing victims in partitions of a lower tier: the youngest, and no more than are needed. */
final class Preemption {
    private final Site site;
    private final Occupancy occupancy;
    private final Instant now;
    private final Set<JobId> victims = new LinkedHashSet<>();

    Preemption(Site site, Occupancy occupancy, Instant now) {
        this.site = site;
        this.occupancy = occupancy;
        this.now = now;
    }

    List<JobId> victims() {
        return List.copyOf(victims);
    }

    /**
     * The room that the job will have once the victims, old and new, have gone. It is then kept for the job. Nobody is
     * preempted for room that the job would not be allowed to take.
     */
    Optional<Allocation> makeRoom(
            JobId job, Demand demand, Partition partition, List<Node> nodes, Predicate<Allocation> allowed) {
        Set<String> weaker = site.partitions().stream()
                .filter(other -> other.tier() < partition.tier() && other.preemption() != Partition.Preemption.OFF)
                .map(Partition::name)
                .collect(Collectors.toSet());
        List<Tenant> candidates = weaker.isEmpty()
                ? List.of()
                : occupancy.tenants(nodes).stream()
                        .filter(tenant -> weaker.contains(tenant.partition()))
                        .sorted(Comparator.comparing(Tenant::started)
                                .thenComparing(Tenant::job)
                                .reversed())
                        .toList();
        if (candidates.isEmpty()) {
            return Optional.empty();
        }
        Optional<Opening> opening = Opening.first(demand, nodes, candidates, this::free)
                .map(first -> spareTheNeedless(first, demand, nodes))
                .filter(room -> allowed.test(room.allocation()));
        opening.ifPresent(room -> {
            room.gone().stream().filter(tenant -> !tenant.leaving()).forEach(tenant -> victims.add(tenant.job()));
            occupancy.claim(job, now, room.allocation(), room.vacancies());
        });
        return opening.map(Opening::allocation);
    }

    /** Leaves out each victim without whose room the job still fits, the oldest first. */
    private Opening spareTheNeedless(Opening opening, Demand demand, List<Node> all) {
        Set<String> chosen = Set.copyOf(opening.allocation().nodes());
        List<Node> nodes =
                all.stream().filter(node -> chosen.contains(node.name())).toList();
        List<Tenant> there = opening.gone().stream()
                .filter(tenant ->
                        !Collections.disjoint(chosen, tenant.allocation().nodes()))
                .toList();
        Opening least = new Opening(there, opening.allocation(), opening.vacancies());
        for (Tenant spared : there.reversed()) {
            List<Tenant> others = least.gone().stream()
                    .filter(tenant -> !tenant.job().equals(spared.job()))
                    .toList();
            least = Opening.without(others, demand, nodes, this::free).orElse(least);
        }
        return least;
    }

    private Vacancy free(Node node, Set<JobId> more) {
        return occupancy.unclaimed(
                occupancy.freeWithout(
                        node,
                        tenant -> tenant.leaving() || victims.contains(tenant.job()) || more.contains(tenant.job())),
                Instant.MAX);
    }
}
