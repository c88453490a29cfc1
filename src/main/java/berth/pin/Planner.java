package berth.pin;

import berth.model.Core;
import berth.model.Device;
import berth.model.Topology;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Seats ranks on one node. Each rank runs it by itself, so the same input must always give the same plan.
 *
 * <p>Every rank gets a cell, the cells' loads differ by at most one, and no core is shared while another is free.
 *
 * @param cores those that the ranks may use; at least one
 */
public record Planner(Topology topology, List<Core> cores) {
    public Planner {
        cores = List.copyOf(cores);
        if (cores.isEmpty()) {
            throw new IllegalArgumentException("there is no core to plan with");
        }
    }

    /** For ranks that are each shown their own cell alone. */
    public Plan plan(List<Cell> cells, int ranks) {
        return seat(cells, new CellDealer(new Nearness(topology), cores).deal(cells, ranks), ranks);
    }

    /** For ranks that see all the cells, and take the one at their local rank, starting over when they run out. */
    public Plan planByRank(List<Cell> cells, int ranks) {
        return seat(cells, CellDealer.byRank(cells, ranks), ranks);
    }

    /**
     * For ranks that each asked for some CPUs: exactly that many, nearest to the rank's devices, of which it may have
     * several or none. Ranks share a CPU only when all are taken.
     */
    public List<List<Integer>> take(List<List<Device>> devicesByRank, int cpusEach) {
        return new CpuTaker(new Nearness(topology), cores).take(devicesByRank, cpusEach);
    }

    /** For ranks whose devices are already chosen: even shares of the cores near those devices. */
    public List<List<Core>> divide(List<List<Device>> devicesByRank) {
        return new CoreDealer(new Nearness(topology), cores).deal(devicesByRank);
    }

    private Plan seat(List<Cell> cells, List<Cell> chosen, int ranks) {
        var nearness = new Nearness(topology);
        List<List<Core>> shares = divide(
                chosen.isEmpty()
                        ? Collections.nCopies(ranks, List.of())
                        : chosen.stream().map(cell -> List.of(cell.device())).toList());
        List<Seat> seats = IntStream.range(0, ranks)
                .mapToObj(rank -> new Seat(
                        rank,
                        chosen.isEmpty() ? null : chosen.get(rank),
                        shares.get(rank),
                        nearness.memoryFor(Core.cpusOf(shares.get(rank)))))
                .toList();
        return new Plan(seats, new PlanNotes(nearness, cores, cells, seats).all());
    }
}
