package berth.schedule;

import berth.model.Allocation;
import berth.model.Demand;
import berth.model.JobId;
import berth.model.Node;
import berth.schedule.place.Placer;
import berth.schedule.place.Vacancy;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * Where a job will fit once some tenants have gone.
 *
 * @param gone those that must go, in the order given
 * @param vacancies what is then free
 */
record Opening(List<Tenant> gone, Allocation allocation, List<Vacancy> vacancies) {
    /** Finds how few of the tenants, taken in order, must go. {@code free} says what a node has without some of them. */
    static Optional<Opening> first(
            Demand demand, List<Node> nodes, List<Tenant> tenants, BiFunction<Node, Set<JobId>, Vacancy> free) {
        Optional<Opening> best = Optional.empty();
        for (int low = 0, high = tenants.size(); low <= high; ) {
            int count = (low + high) >>> 1;
            Optional<Opening> opening = without(tenants.subList(0, count), demand, nodes, free);
            if (opening.isPresent()) {
                best = opening;
                high = count - 1;
            } else {
                low = count + 1;
            }
        }
        return best;
    }

    /** A job with a range of nodes needs no more kept for it than the fewest, if those will do by the same time. */
    Opening onFewestNodes(Demand demand) {
        return allocation.nodes().size() == demand.leastNodes()
                ? this
                : new Opening(
                        gone,
                        Placer.place(Placer.onFewestNodes(demand), vacancies).orElse(allocation),
                        vacancies);
    }

    static Optional<Opening> without(
            List<Tenant> gone, Demand demand, List<Node> nodes, BiFunction<Node, Set<JobId>, Vacancy> free) {
        Set<JobId> ids = gone.stream().map(Tenant::job).collect(Collectors.toSet());
        List<Vacancy> vacancies =
                nodes.stream().map(node -> free.apply(node, ids)).toList();
        return Placer.place(demand, vacancies).map(allocation -> new Opening(gone, allocation, vacancies));
    }
}
