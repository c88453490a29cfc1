package berth.confine;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where a service may make its jobs' cgroups.
 *
 * @param parents one in each hierarchy, with the controllers that were tried there and work
 * @param obstacles why each other controller cannot be used
 * @param limitsSwap whether the memory controller can also keep a job out of swap
 */
record UsableCgroups(List<Cgroup> parents, Map<CgroupController, String> obstacles, boolean limitsSwap) {
    UsableCgroups {
        parents = List.copyOf(parents);
        obstacles = Map.copyOf(obstacles);
    }

    Optional<Cgroup> parentWith(CgroupController controller) {
        return parents.stream().filter(parent -> parent.has(controller)).findFirst();
    }
}
