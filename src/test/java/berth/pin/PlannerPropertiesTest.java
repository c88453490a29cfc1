package berth.pin;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Core;
import berth.model.Device;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Topology;
import berth.model.Topology.Domain;
import berth.model.Topology.Slot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** On nodes of every awkward shape: domains without cores or memory, devices nowhere, and holes in the CPU set. */
class PlannerPropertiesTest {
    private record Case(Planner planner, List<Device> devices, List<Cell> cells, int ranks) {
        Plan plan() {
            return planner.plan(cells, ranks);
        }
    }

    @Property(seed = "1", tries = 1500, shrinking = ShrinkingMode.OFF)
    void everyRankGetsACellAndLoadsDifferByAtMostOne(@ForAll long seed) {
        Case given = anyCase(seed);
        for (Plan plan : List.of(given.plan(), given.planner.planByRank(given.cells, given.ranks))) {
            List<Cell> chosen = plan.seats().stream().map(Seat::cell).toList();
            assertThat(chosen).hasSize(given.ranks).isSubsetOf(given.cells);
            assertThat(spread(given.cells, cell -> Collections.frequency(chosen, cell)))
                    .isLessThanOrEqualTo(1);
            assertThat(plan.notes().stream().anyMatch(note -> note.matches("\\d+ ranks? on \\d+ (tile|device).*")))
                    .isEqualTo(given.ranks != given.cells.size());
        }
    }

    @Property(seed = "2", tries = 1500, shrinking = ShrinkingMode.OFF)
    void noCoreIsSharedWhileAnotherIsFree(@ForAll long seed) {
        Case given = anyCase(seed);
        List<List<Integer>> shares =
                given.plan().seats().stream().map(Seat::cpus).toList();
        assertThat(shares)
                .allSatisfy(cpus -> assertThat(cpus).isNotEmpty().isSubsetOf(Core.cpusOf(given.planner.cores())));
        assertThat(spread(given.planner.cores(), core -> users(core, shares))).isLessThanOrEqualTo(1);
    }

    @Property(seed = "3", tries = 1500, shrinking = ShrinkingMode.OFF)
    void aRankIsFarOnlyWhereThatIsSaidAndItsMemoryExists(@ForAll long seed) {
        Case given = anyCase(seed);
        Plan plan = given.plan();
        Topology topology = given.planner.topology();
        for (Seat seat : plan.seats()) {
            assertThat(seat.memory())
                    .isNotEmpty()
                    .allMatch(id -> topology.domain(id).orElseThrow().hasMemory());
            Optional<Domain> home =
                    topology.domain(topology.slot(seat.cell().device().index()).domain());
            if (home.isPresent() && !home.get().cpus().containsAll(seat.cpus())) {
                assertThat(plan.notes()).anyMatch(note -> note.startsWith("Too few") || note.contains("no cores"));
                // It is never sent away from a domain that could give each of its ranks an even share.
                long wanting = plan.seats().stream()
                        .filter(other -> Objects.equals(
                                topology.slot(other.cell().device().index()).domain(),
                                home.get().id()))
                        .count();
                long near = given.planner.cores().stream()
                        .filter(core -> home.get().cpus().containsAll(core.cpus()))
                        .count();
                assertThat(near * given.ranks)
                        .isLessThan(wanting
                                * Math.max(
                                        given.ranks, 2 * given.planner.cores().size()));
            }
        }
    }

    @Property(seed = "4", tries = 1000, shrinking = ShrinkingMode.OFF)
    void ranksThatAskForCpusGetExactlyThoseAndShareLast(@ForAll long seed) {
        Case given = anyCase(seed);
        var random = new Random(seed);
        List<Core> cores = given.planner.cores();
        int each = 1 + random.nextInt(Math.min(5, Core.cpuCount(cores)));
        List<List<Integer>> shares = given.planner.take(
                IntStream.range(0, given.ranks)
                        .mapToObj(_ -> given.devices.stream()
                                .filter(_ -> random.nextInt(3) == 0)
                                .toList())
                        .toList(),
                each);
        assertThat(shares)
                .allSatisfy(cpus ->
                        assertThat(cpus).hasSize(each).doesNotHaveDuplicates().isSubsetOf(Core.cpusOf(cores)));
        if (cores.stream().anyMatch(core -> users(core, shares) == 0)) {
            assertThat(cores).allMatch(core -> users(core, shares) <= 1);
        }
        if (each * given.ranks <= Core.cpuCount(cores)) {
            assertThat(shares.stream().flatMap(List::stream)).doesNotHaveDuplicates();
        }
    }

    @Property(seed = "5", tries = 200, shrinking = ShrinkingMode.OFF)
    void aSimulatedNodeIsPlannedAsItsDescriptionIs(@ForAll long seed) {
        Case given = anyCase(seed);
        Node node = Node.of("n1", List.of(new Core(List.of(0, 1))), Memory.NONE, given.devices)
                .withTopology(given.planner.topology());
        NodeView read =
                SimulatedNode.read(SimulatedNode.describe(node, given.devices, Core.cpusOf(given.planner.cores())));
        assertThat(read)
                .isEqualTo(new NodeView("n1", true, node.topology(), given.devices, given.planner.cores(), null));
    }

    private static int users(Core core, List<List<Integer>> shares) {
        return (int) shares.stream()
                .filter(cpus -> !Collections.disjoint(cpus, core.cpus()))
                .count();
    }

    private static <T> int spread(List<T> things, ToIntFunction<T> load) {
        IntSummaryStatistics loads = things.stream().mapToInt(load).summaryStatistics();
        return loads.getMax() - loads.getMin();
    }

    private static Case anyCase(long seed) {
        var random = new Random(seed);
        int threads = 1 + random.nextInt(2);
        double allowed = random.nextBoolean() ? 1 : random.nextDouble();
        var domains = new ArrayList<Domain>();
        var cores = new ArrayList<Core>();
        for (int id = 0, count = 1 + random.nextInt(8), next = 0; id < count; id++) {
            var cpus = new ArrayList<Integer>();
            for (int left = id > 0 && random.nextInt(5) == 0 ? 0 : 1 + random.nextInt(12);
                    left > 0;
                    left--, next += 2) {
                cpus.addAll(List.of(next, next + 1).subList(0, threads));
                if (cores.isEmpty() || random.nextDouble() < allowed) {
                    cores.add(new Core(List.of(next, next + 1).subList(0, random.nextInt(8) == 0 ? 1 : threads)));
                }
            }
            int own = id;
            List<Integer> distances = IntStream.range(0, count)
                    .mapToObj(other -> other == own ? 10 : other / 2 == own / 2 ? 12 : 32)
                    .toList();
            domains.add(new Domain(id, cpus, id == 0 || random.nextInt(5) > 0, distances));
        }
        int tiles = 1 + random.nextInt(2);
        List<Device> devices = IntStream.range(0, 1 + random.nextInt(8))
                .mapToObj(index ->
                        Device.of("d" + index, index, null, Device.Maker.INTEL).withTiles(tiles))
                .toList();
        List<Slot> slots = devices.stream()
                .map(_ ->
                        new Slot(random.nextInt(6) == 0 ? null : random.nextInt(domains.size()), List.of(), List.of()))
                .toList();
        return new Case(
                new Planner(new Topology(domains, List.of(), slots), cores),
                devices,
                Cell.of(devices, random.nextBoolean() ? Cell.Kind.TILE : Cell.Kind.DEVICE),
                1 + random.nextInt(random.nextBoolean() ? 8 : 70));
    }
}
