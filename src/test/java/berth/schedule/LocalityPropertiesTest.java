package berth.schedule;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Allocation;
import berth.model.Core;
import berth.model.Demand;
import berth.model.Device;
import berth.model.Node;
import berth.model.Pcie;
import berth.model.Problem;
import berth.model.Request;
import berth.model.Share;
import berth.model.Topology;
import berth.model.Upkeep;
import berth.model.User;
import berth.schedule.place.Locality;
import berth.schedule.place.Placer;
import berth.schedule.place.Vacancy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** The scheduler's choices against trying every group of GPUs, with the manual's rules counted out one by one. */
class LocalityPropertiesTest {
    private static final List<String> SHAPES = List.of(
            "-N#",
            "-N1-#",
            "-n#",
            "-c#",
            "--gpus=#",
            "--gres=gpu:#",
            "--gres=shard:#",
            "--gpus-per-task=#",
            "--cpus-per-gpu=#",
            "--ntasks-per-gpu=#",
            "--hint=nomultithread",
            "--gres-flags=enforce-binding");

    @Property(seed = "1", shrinking = ShrinkingMode.OFF, tries = 400)
    void noOtherGroupIsBetterAndNoEqualOneComesEarlier(@ForAll long seed) {
        var random = new Random(seed);
        var nodes = new RandomNodes(random);
        int gpus = random.nextInt(40) == 0 ? 16 : 2 + random.nextInt(9);
        Vacancy vacancy = nodes.partlyTaken(nodes.node("n", gpus, Device.Maker.NVIDIA));
        Assume.that(!vacancy.devices().isEmpty() && !vacancy.cores().isEmpty());
        int count = 1 + random.nextInt(vacancy.devices().size());
        int cpus = 1 + random.nextInt(vacancy.cpuCount());
        boolean bound = random.nextInt(4) == 0;
        Demand loose = demand("--gpus=%d -c%d".formatted(count, cpus), vacancy.node());
        Demand demand = loose.withPlacement(loose.placement().withOnlyNearCores(bound));

        Optional<List<Device>> best = groups(vacancy.devices(), count)
                .filter(group -> !bound || near(vacancy, group).size() >= cpus)
                .map(group -> Map.entry(group, faults(vacancy, group, cpus)))
                .min(Map.Entry.comparingByValue(Arrays::compare))
                .map(Map.Entry::getKey);
        Optional<Share> got = place(demand, List.of(vacancy)).map(Allocation::first);

        assertThat(got.map(Share::devices)).isEqualTo(best);
        got.ifPresent(share -> {
            List<Integer> near = near(vacancy, share.devices());
            assertThat(share.cpus()).hasSizeBetween(cpus, cpus + vacancy.node().threadsPerCore() - 1);
            assertThat(near.containsAll(share.cpus()) || share.cpus().containsAll(near))
                    .as("%s are as near as can be to %s", share.cpus(), near)
                    .isTrue();
        });
    }

    @Property(seed = "1", shrinking = ShrinkingMode.OFF, tries = 200)
    void aJobWithoutGpusLeavesThePoorestFreeGpuAsManyCoresAsCanBe(@ForAll long seed) {
        var random = new Random(seed);
        var nodes = new RandomNodes(random);
        Vacancy vacancy = nodes.partlyTaken(nodes.node("n", 1 + random.nextInt(6), Device.Maker.NVIDIA));
        Assume.that(!vacancy.devices().isEmpty() && !vacancy.cores().isEmpty());
        int cores = 1 + random.nextInt(vacancy.cores().size());
        Share share = place(demand("--hint=nomultithread -n" + cores, vacancy.node()), List.of(vacancy))
                .orElseThrow()
                .first();

        assertThat(poorest(vacancy, coresByDomain(vacancy.minus(List.of(share))), 0, 0))
                .isEqualTo(poorest(vacancy, coresByDomain(vacancy), 0, cores));
    }

    @Property(seed = "1", shrinking = ShrinkingMode.OFF, tries = 600)
    void localityNeverDecidesWhetherAJobStartsAndItsChoiceRepeats(@ForAll long seed) {
        var random = new Random(seed);
        var nodes = new RandomNodes(random);
        Device.Maker maker = random.nextInt(4) == 0 ? Device.Maker.GAUDI : Device.Maker.NVIDIA;
        List<Vacancy> vacancies = Stream.of("a", "b", "c", "d")
                .map(name -> nodes.partlyTaken(nodes.node(name, random.nextInt(9), maker)))
                .toList();
        String options = SHAPES.stream()
                .filter(_ -> random.nextInt(4) == 0)
                .map(option -> option.replace("#", Integer.toString(1 + random.nextInt(4))))
                .collect(joining(" "));
        Demand demand;
        try {
            demand = demand(options, vacancies.stream().map(Vacancy::node).toArray(Node[]::new));
        } catch (Problem refused) {
            return;
        }
        boolean bound = demand.placement().onlyNearCores();
        List<Vacancy> shapeless =
                vacancies.stream().map(each -> bound ? each : shapeless(each)).toList();

        Optional<Allocation> got = place(demand, vacancies);

        assertThat(got).isEqualTo(place(demand, vacancies));
        assertThat(got.map(LocalityPropertiesTest::amounts))
                .isEqualTo(Placer.place(demand, shapeless).map(LocalityPropertiesTest::amounts));
        for (Share share : got.map(Allocation::shares).orElse(List.of())) {
            Vacancy vacancy = vacancies.get(share.node().charAt(0) - 'a');
            assertThat(vacancy.devices().containsAll(share.devices())).isTrue();
            assertThat(share.cpus())
                    .doesNotHaveDuplicates()
                    .hasSizeGreaterThanOrEqualTo((int)
                            demand.cpusFor(share.tasks(), share.wholeDevices().size()))
                    .isSubsetOf(
                            bound && !share.devices().isEmpty()
                                    ? near(vacancy, share.devices())
                                    : Core.cpusOf(vacancy.cores()));
            if (maker == Device.Maker.GAUDI && !share.devices().isEmpty()) {
                int size = share.devices().size();
                assertThat(size).isIn(1, 2, 4, 8);
                assertThat(share.devices().stream()
                                .map(card -> card.number() / size)
                                .distinct())
                        .hasSize(1);
            }
        }
    }

    private static Optional<Allocation> place(Demand demand, List<Vacancy> vacancies) {
        return Placer.placeNearby(demand, vacancies, new Locality());
    }

    private static Demand demand(String options, Node... nodes) {
        Request request = Asked.of(options, Story.BEGINNING);
        return Admission.of(request, new User("user", 1, "group", 1), Story.site(nodes), Upkeep.NONE)
                .demands()
                .getFirst();
    }

    private static Vacancy shapeless(Vacancy it) {
        return new Vacancy(
                it.node().withTopology(Topology.UNKNOWN),
                it.cores(),
                it.cpuCount(),
                it.memory(),
                it.devices(),
                it.shardsHeld());
    }

    private static List<Integer> amounts(Allocation allocation) {
        return List.of(allocation.shares().size(), allocation.taskCount(), allocation.deviceCount());
    }

    /** In the order of a dictionary. */
    private static Stream<List<Device>> groups(List<Device> devices, int count) {
        return count == 0
                ? Stream.of(List.of())
                : IntStream.range(0, devices.size())
                        .boxed()
                        .flatMap(first -> groups(devices.subList(first + 1, devices.size()), count - 1)
                                .map(rest -> Stream.concat(Stream.of(devices.get(first)), rest.stream())
                                        .toList()));
    }

    /** The fewer the better, and the earlier ones count first. */
    private static long[] faults(Vacancy vacancy, List<Device> group, int cpus) {
        Topology topology = vacancy.node().topology();
        long[] faults = new long[17];
        for (Device member : group) {
            Topology.Slot own = topology.slot(member.index());
            for (Device other : vacancy.devices()) {
                if (member.index() != other.index()) {
                    Topology.Slot theirs = topology.slot(other.index());
                    Pcie way = Pcie.between(own, theirs);
                    int width =
                            own.linkTo(other.index()).map(Topology.Link::width).orElse(0);
                    int[] link = {Math.min(width, 1), width};
                    int[] pcie = {
                        way.staysBelowTheProcessor() ? 1 : 0,
                        way == Pcie.ONE_SWITCH ? 1 : 0,
                        own.domain().equals(theirs.domain()) ? 1 : 0,
                        own.domain() / 2 == theirs.domain() / 2 ? 1 : 0
                    };
                    if (group.contains(other)) {
                        add(faults, width > 0 ? 0 : 2, width > 0 ? link : pcie, -1);
                        add(faults, 9, pcie, -1);
                    } else {
                        add(faults, 7, link, 1);
                        add(faults, 13, pcie, 1);
                    }
                }
            }
        }
        group.stream()
                .collect(Collectors.groupingBy(gpu -> topology.slot(gpu.index()).domain()))
                .values()
                .forEach(together -> faults[6] += Math.max(
                        0, cpus * together.size() - near(vacancy, together).size() * group.size()));
        return faults;
    }

    private static void add(long[] sums, int from, int[] counts, int sign) {
        for (int i = 0; i < counts.length; i++) {
            sums[from + i] += (long) sign * counts[i];
        }
    }

    private static List<Integer> near(Vacancy vacancy, List<Device> gpus) {
        Topology topology = vacancy.node().topology();
        return gpus.stream()
                .map(gpu -> topology.domains().get(topology.slot(gpu.index()).domain()))
                .distinct()
                .flatMap(domain -> domain.cpus().stream())
                .filter(Set.copyOf(Core.cpusOf(vacancy.cores()))::contains)
                .toList();
    }

    private static int[] coresByDomain(Vacancy vacancy) {
        return vacancy.node().topology().domains().stream()
                .mapToInt(domain -> (int) vacancy.cores().stream()
                        .filter(core -> domain.cpus().contains(core.cpus().getFirst()))
                        .count())
                .toArray();
    }

    /** The most cores that the poorest free GPU can keep, if so many are taken from the domains from this one on. */
    private static double poorest(Vacancy vacancy, int[] free, int domain, int taken) {
        if (domain == free.length) {
            return taken == 0 ? Double.POSITIVE_INFINITY : -1;
        }
        long gpus = vacancy.devices().stream()
                .filter(gpu -> vacancy.node().slotOf(gpu).domain() == domain)
                .count();
        return IntStream.rangeClosed(0, Math.min(taken, free[domain]))
                .mapToDouble(here -> Math.min(
                        gpus == 0 ? Double.POSITIVE_INFINITY : (double) (free[domain] - here) / gpus,
                        poorest(vacancy, free, domain + 1, taken - here)))
                .max()
                .orElseThrow();
    }
}
