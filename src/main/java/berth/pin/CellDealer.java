package berth.pin;

import static java.util.Objects.requireNonNull;

import berth.model.Core;
import berth.model.Device;
import berth.model.Topology.Domain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Gives each rank a cell. All cells get the same number of ranks, and those that are left over go one each to cells
 * that lie as far apart as can be: on other devices first, and then on other sockets and domains.
 */
final class CellDealer {
    /** A socket or a domain. */
    private record Region(Set<Integer> domains, int cores) {}

    private final Nearness nearness;
    private final List<Nearness.Group> groups;

    CellDealer(Nearness nearness, List<Core> cores) {
        this.nearness = nearness;
        this.groups = nearness.groups(cores);
    }

    /** By rank, in the cells' order, so that neighbouring ranks are neighbours on the node. Empty with no cell. */
    List<Cell> deal(List<Cell> cells, int ranks) {
        if (cells.isEmpty()) {
            return List.of();
        }
        int each = ranks / cells.size();
        List<Cell> extra = spread(cells, ranks % cells.size(), each);
        return cells.stream()
                .flatMap(cell -> Collections.nCopies(each + (extra.contains(cell) ? 1 : 0), cell).stream())
                .toList();
    }

    /** As programs do that choose for themselves. */
    static List<Cell> byRank(List<Cell> cells, int ranks) {
        return IntStream.range(0, cells.isEmpty() ? 0 : ranks)
                .mapToObj(rank -> cells.get(rank % cells.size()))
                .toList();
    }

    private List<Cell> spread(List<Cell> cells, int count, int each) {
        // Gaudi's collectives work only between certain neighbouring modules.
        if (count == 0 || cells.getFirst().device().maker() == Device.Maker.GAUDI) {
            return cells.subList(0, count);
        }
        var sockets = new HashMap<Integer, Region>();
        var domains = new HashMap<Integer, Region>();
        for (Cell cell : cells) {
            Optional<Domain> home = nearness.homeOf(cell.device());
            sockets.computeIfAbsent(
                    cell.device().index(),
                    _ -> region(home.map(this::sameSocket).orElse(List.of())));
            domains.computeIfAbsent(
                    cell.device().index(), _ -> region(home.stream().toList()));
        }
        var chosen = new ArrayList<Cell>();
        var left = new ArrayList<>(cells);
        while (chosen.size() < count) {
            ToDoubleFunction<Cell> inSocket = crowding(sockets, cells, chosen, each);
            ToDoubleFunction<Cell> inDomain = crowding(domains, cells, chosen, each);
            Map<Integer, Long> onDevice = chosen.stream()
                    .collect(Collectors.groupingBy(cell -> cell.device().index(), Collectors.counting()));
            Cell next = Collections.min(
                    left,
                    Comparator.<Cell>comparingLong(
                                    cell -> onDevice.getOrDefault(cell.device().index(), 0L))
                            .thenComparingDouble(inSocket)
                            .thenComparingDouble(inDomain));
            left.remove(next);
            chosen.add(next);
        }
        return chosen;
    }

    /** How many ranks each core of a cell's region would have, with one more. Infinite where there is no core. */
    private static ToDoubleFunction<Cell> crowding(
            Map<Integer, Region> byDevice, List<Cell> cells, List<Cell> chosen, int each) {
        Function<Cell, Region> regionOf =
                cell -> requireNonNull(byDevice.get(cell.device().index()));
        var ranks = new HashMap<Region, Integer>();
        cells.forEach(cell -> ranks.merge(regionOf.apply(cell), each, Integer::sum));
        chosen.forEach(cell -> ranks.merge(regionOf.apply(cell), 1, Integer::sum));
        return cell -> (ranks.getOrDefault(regionOf.apply(cell), 0) + 1.0) / regionOf.apply(cell).cores;
    }

    private List<Domain> sameSocket(Domain domain) {
        return domain.cpus().stream()
                .findFirst()
                .flatMap(nearness.topology()::socketOfCpu)
                .map(socket -> nearness.domainsOf(socket.cpus()))
                .orElse(List.of(domain));
    }

    private Region region(List<Domain> domains) {
        Set<Integer> ids = domains.stream().map(Domain::id).collect(Collectors.toSet());
        int cores = groups.stream()
                .filter(group ->
                        group.domain() != null && ids.contains(group.domain().id()))
                .mapToInt(group -> group.cores().size())
                .sum();
        return new Region(ids, cores);
    }
}
