package berth.slurm.binding;

import static java.util.Objects.requireNonNull;

import berth.model.CpuLists;
import berth.model.Share;
import berth.model.Topology;
import berth.pin.Nearness;
import berth.slurm.binding.TaskBinding.Domains;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Chooses the NUMA domains that each of a step's tasks on one node takes its memory from. */
final class MemoryBinder {
    private final MemoryBinding given;
    private final Nearness nearness;
    private final List<Integer> withMemory;
    private final Share share;
    private final BindingRemarks remarks;

    MemoryBinder(MemoryBinding given, Topology topology, Share share, BindingRemarks remarks) {
        this.given = given;
        this.nearness = new Nearness(topology);
        this.withMemory = domainsWithMemory(topology);
        this.share = share;
        this.remarks = remarks;
    }

    static List<Integer> domainsWithMemory(Topology topology) {
        return topology.domains().stream()
                .filter(Topology.Domain::hasMemory)
                .map(Topology.Domain::id)
                .toList();
    }

    Domains of(int task, List<Integer> cpus) {
        if (withMemory.isEmpty()) {
            if (given.binds()) {
                remarks.warn("--mem-bind has no effect: the NUMA nodes of " + share.node() + " are not known");
            }
            return Domains.ANY;
        }
        return switch (given.type()) {
            case UNSAID -> near(cpus);
            case NONE -> Domains.ANY;
            case LOCAL -> asked(nearness.memoryFor(cpus), task);
            case RANK -> asked(List.of(task), task);
            case MAP_MEM, MASK_MEM -> asked(requireNonNull(given.list()).of(task), task);
        };
    }

    /** Only a preference, so that a task which needs more than one domain has is not killed for it. */
    private Domains near(List<Integer> cpus) {
        List<Integer> near = withMemory.size() > 1 ? nearness.memoryFor(cpus) : List.of();
        return near.size() == 1 ? new Domains(near, false, false) : Domains.ANY;
    }

    private Domains asked(List<Integer> ids, int task) {
        Optional<String> fault = ids.isEmpty()
                ? Optional.of("--mem-bind names no NUMA node for local task " + task)
                : ids.stream()
                        .filter(id -> !withMemory.contains(id))
                        .findFirst()
                        .map(id -> "NUMA node %d does not exist; cannot bind local task %d to it (--mem-bind=%s)"
                                .formatted(id, task, given.type().name().toLowerCase(Locale.ROOT)));
        if (fault.isPresent()) {
            remarks.refuse("%s\n%s has memory on NUMA nodes %s; name only those, or use --mem-bind=local"
                    .formatted(fault.get(), share.node(), CpuLists.format(withMemory)));
            return Domains.ANY;
        }
        return new Domains(given.prefers() ? ids.subList(0, 1) : ids, !given.prefers(), true);
    }
}
