package berth.pin;

import berth.model.Core;
import berth.model.CpuLists;
import berth.model.Device;
import berth.model.Text;
import berth.model.Topology;
import berth.model.Topology.Domain;
import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Explains each way in which some seats are uneven, or rest on something unknown. */
record PlanNotes(Nearness nearness, List<Core> cores, List<Cell> cells, List<Seat> seats) {
    List<String> all() {
        return Stream.of(
                        load(),
                        restriction(),
                        unknownHomes(),
                        homesWithoutCores(),
                        farRanks(),
                        unusedCores(),
                        coreCounts(),
                        siblings(),
                        borrowedMemory())
                .flatMap(Optional::stream)
                .toList();
    }

    private Optional<String> load() {
        if (cells.isEmpty()) {
            return Optional.of("There is no device, so the cores are divided evenly.");
        }
        String noun = cells.stream().anyMatch(cell -> cell.tile() != null) ? "tile" : "device";
        String counts = Text.count(seats.size(), "rank") + " on " + Text.count(cells.size(), noun) + ": ";
        int each = seats.size() / cells.size();
        Map<Cell, Long> loads = seats.stream()
                .flatMap(seat -> Stream.ofNullable(seat.cell()))
                .collect(Collectors.groupingBy(cell -> cell, Collectors.counting()));
        Map<Boolean, List<Integer>> numbers = cells.stream()
                .collect(Collectors.partitioningBy(
                        cell -> loads.getOrDefault(cell, 0L) > each,
                        Collectors.mapping(Cell::number, Collectors.toList())));
        List<Integer> busier = numbers.getOrDefault(true, List.of());
        List<Integer> others = numbers.getOrDefault(false, List.of());
        if (each == 0) {
            return Optional.of(counts + named(noun, others) + " will be idle.");
        }
        if (busier.isEmpty()) {
            return when(each > 1, () -> counts + "each is shared by " + each + " ranks.");
        }
        return Optional.of(counts + "they do not divide, so there are " + (each + 1) + " on " + named(noun, busier)
                + " and " + each + " on each other one.");
    }

    private Optional<String> restriction() {
        int all = nearness.topology().domains().stream()
                .mapToInt(domain -> domain.cpus().size())
                .sum();
        return when(
                Core.cpuCount(cores) < all,
                () -> "Of the node's " + all + " CPUs, the ranks may use only " + CpuLists.format(Core.cpusOf(cores))
                        + ".");
    }

    private Optional<String> unknownHomes() {
        if (nearness.topology().domains().isEmpty()) {
            return Optional.of(
                    "The NUMA nodes are not known, so the cores are divided in order and memory is not bound.");
        }
        List<Integer> lost = devices()
                .filter(device -> nearness.homeOf(device).isEmpty())
                .map(Device::index)
                .toList();
        return when(
                !lost.isEmpty() && nearness.topology().domains().size() > 1,
                () -> "The NUMA node of " + named("device", lost) + " is not known, so any cores may serve.");
    }

    private Optional<String> homesWithoutCores() {
        List<Integer> empty =
                homes().filter(home -> home.cpus().isEmpty()).map(Domain::id).toList();
        return when(
                !empty.isEmpty(),
                () -> "There are devices but no cores on " + named("NUMA node", empty)
                        + ", so the nearest cores serve.");
    }

    private Optional<String> farRanks() {
        List<Integer> far =
                ranks(seat -> seat.cell() != null && nearness.isFar(seat.cell().device(), seat.cpus()));
        return when(
                !far.isEmpty(),
                () -> "Too few of the allowed cores are near the device of " + named("rank", far)
                        + ", so the cores and memory are on another NUMA node.");
    }

    private Optional<String> unusedCores() {
        Set<Integer> used = seats.stream().flatMap(seat -> seat.cpus().stream()).collect(Collectors.toSet());
        List<Core> unused = cores.stream()
                .filter(core -> Collections.disjoint(used, core.cpus()))
                .toList();
        if (unused.isEmpty()) {
            return Optional.empty();
        }
        List<Integer> sockets = homes().flatMap(home -> home.cpus().stream().limit(1))
                .flatMap(cpu -> nearness.topology().socketOfCpu(cpu).stream())
                .map(Topology.Socket::id)
                .distinct()
                .toList();
        List<Integer> domains =
                nearness.domainsOf(Core.cpusOf(unused)).stream().map(Domain::id).toList();
        String cause = sockets.size() == 1 && nearness.topology().sockets().size() > 1
                ? "The ranks' devices are all on socket " + sockets.getFirst()
                : "Each rank stays within one NUMA node";
        return Optional.of(cause + ", which leaves " + Text.count(unused.size(), "core") + " unused"
                + (domains.isEmpty() ? "" : " on " + named("NUMA node", domains)) + ".");
    }

    private Optional<String> coreCounts() {
        if (seats.size() > cores.size()) {
            return Optional.of(Text.count(seats.size(), "rank") + " on " + Text.count(cores.size(), "core") + ": up to "
                    + Math.ceilDiv(seats.size(), cores.size()) + " share a core"
                    + (isThreaded() ? ", each on hardware threads of its own while those last." : "."));
        }
        IntSummaryStatistics counts =
                seats.stream().mapToInt(seat -> seat.cores().size()).summaryStatistics();
        return when(
                counts.getMin() < counts.getMax(),
                () -> "Ranks have from " + counts.getMin() + " to " + counts.getMax() + " cores, since "
                        + (counts.getMax() - counts.getMin() == 1
                                ? "the cores do not divide evenly."
                                : "each NUMA node's cores are divided among its own ranks."));
    }

    private Optional<String> siblings() {
        return when(
                isThreaded() && seats.size() <= cores.size(),
                () -> "A core's hardware threads (SMT siblings) all go to one rank, and count as one OpenMP thread.");
    }

    private Optional<String> borrowedMemory() {
        List<Integer> without =
                nearness
                        .domainsOf(seats.stream()
                                .flatMap(seat -> seat.cpus().stream())
                                .toList())
                        .stream()
                        .filter(domain -> !domain.hasMemory())
                        .map(Domain::id)
                        .toList();
        return when(
                !without.isEmpty(),
                () -> "There is no memory that the ranks may use on " + named("NUMA node", without)
                        + ", so the nearest serves.");
    }

    private boolean isThreaded() {
        return Core.cpuCount(cores) > cores.size();
    }

    private Stream<Device> devices() {
        return seats.stream()
                .flatMap(seat -> Stream.ofNullable(seat.cell()))
                .map(Cell::device)
                .distinct();
    }

    private Stream<Domain> homes() {
        return devices().flatMap(device -> nearness.homeOf(device).stream());
    }

    private List<Integer> ranks(Predicate<Seat> wanted) {
        return seats.stream().filter(wanted).map(Seat::rank).toList();
    }

    /** "rank 3", "ranks 0-3". */
    static String named(String noun, List<Integer> numbers) {
        return noun + (Set.copyOf(numbers).size() > 1 ? "s " : " ") + CpuLists.format(numbers);
    }

    private static Optional<String> when(boolean applies, Supplier<String> note) {
        return applies ? Optional.of(note.get()) : Optional.empty();
    }
}
