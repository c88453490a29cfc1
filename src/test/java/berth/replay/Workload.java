package berth.replay;

import berth.model.Core;
import berth.model.Device;
import berth.model.Gpus;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Policy;
import berth.model.Request;
import berth.model.Resources;
import berth.model.Site;
import berth.model.TimeLimit;
import berth.model.User;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Made-up jobs for nodes of 8 GPUs. The figures are a guess at a lab's habits, and come from no trace.
 *
 * @param load the GPU time that the jobs need, over what the nodes have in the period
 */
record Workload(int nodes, int users, Duration period, double load) {
    static final Instant BEGINNING = Instant.parse("2030-01-01T00:00:00Z");

    private static final int GPUS_PER_NODE = 8;
    private static final int CORES_PER_GPU = 8;
    private static final Memory MEMORY_PER_GPU = new Memory(64 << 10);

    /** One in so many submits of a 1-GPU job is a sweep of them. */
    private static final int SWEEP_ODDS = 10;

    private static final int LARGEST_SWEEP = 16;
    private static final int BUSIEST_HOUR = 14;
    private static final List<Integer> USUAL_LIMITS_IN_HOURS = List.of(1, 2, 4, 8, 12, 24, 48);

    /** {@code weight} is its part of the submits. Run times are spread evenly over the logarithm. */
    enum Size {
        ONE_GPU("1 GPU", 60, Duration.ofMinutes(2), Duration.ofHours(12)),
        PART_OF_A_NODE("2 or 4 GPUs", 27, Duration.ofMinutes(5), Duration.ofHours(16)),
        WHOLE_NODE("a whole node", 9, Duration.ofMinutes(10), Duration.ofHours(24)),
        SEVERAL_NODES("2 or 4 nodes", 4, Duration.ofMinutes(10), Duration.ofHours(24));

        final String title;
        private final int weight;
        private final Duration shortest;
        private final Duration longest;

        Size(String title, int weight, Duration shortest, Duration longest) {
            this.title = title;
            this.weight = weight;
            this.shortest = shortest;
            this.longest = longest;
        }
    }

    /** {@code length} is how long it will run, which the scheduler is not told. */
    record Arrival(Instant at, User user, Size size, Request request, Duration length) {
        long gpus() {
            return request.resources().gpusOn(request.resources().leastNodes());
        }
    }

    /** One partition, with the default policy. */
    Site site() {
        List<Node> all = IntStream.range(0, nodes).mapToObj(i -> node("n" + i)).toList();
        Partition partition = Partition.of("main", all.stream().map(Node::name).toList(), true);
        return new Site(
                "replay", true, all, List.of(partition), new Memory(1024), Duration.ZERO, Policy.DEFAULT, List.of());
    }

    long gpuSeconds() {
        return (long) nodes * GPUS_PER_NODE * period.toSeconds();
    }

    /** In the order of their times. */
    List<Arrival> arrivals(long seed) {
        var random = new Random(seed);
        List<Size> sizes = Stream.of(Size.values())
                .filter(size -> nodes > 1 || size != Size.SEVERAL_NODES)
                .toList();
        List<User> everyone = IntStream.rangeClosed(1, users)
                .mapToObj(rank -> new User("user" + rank, rank, "lab", 1))
                .toList();
        var arrivals = new ArrayList<Arrival>();
        for (double missing = load * gpuSeconds(); missing > 0; ) {
            Size size = pick(sizes, each -> each.weight, random);
            // The nth busiest user submits an nth as often as the busiest.
            Arrival arrival = arrival(size, pick(everyone, user -> 1.0 / user.uid(), random), random);
            int copies =
                    size == Size.ONE_GPU && random.nextInt(SWEEP_ODDS) == 0 ? random.nextInt(2, LARGEST_SWEEP + 1) : 1;
            arrivals.addAll(Collections.nCopies(copies, arrival));
            missing -= copies * arrival.gpus() * arrival.length.toSeconds();
        }
        arrivals.sort(Comparator.comparing(Arrival::at));
        return arrivals;
    }

    private Arrival arrival(Size size, User user, Random random) {
        double spread = (double) size.longest.toSeconds() / size.shortest.toSeconds();
        Duration length =
                Duration.ofSeconds(Math.round(size.shortest.toSeconds() * Math.pow(spread, random.nextDouble())));
        Request request = Request.of(Request.Kind.SBATCH, "job", "/")
                .withResources(resources(size, random))
                .withTimeLimit(overestimate(length, random));
        return new Arrival(timeOfSubmit(random), user, size, request, length);
    }

    private Resources resources(Size size, Random random) {
        int twoOrFour = 2 << random.nextInt(2);
        int count = size == Size.SEVERAL_NODES ? Math.min(nodes, twoOrFour) : 1;
        int gpus = switch (size) {
            case ONE_GPU -> 1;
            case PART_OF_A_NODE -> twoOrFour;
            case WHOLE_NODE, SEVERAL_NODES -> GPUS_PER_NODE;
        };
        return Resources.UNSAID
                .withNodes(new Resources.NodeCount(count, count))
                .withGpusPerNode(new Gpus(gpus, null))
                .withCpusPerGpu(CORES_PER_GPU >> random.nextInt(3))
                .withMemoryPerGpu(MEMORY_PER_GPU.dividedBy(1L << random.nextInt(3)));
    }

    /** From 1.2 to 4 times the length, and then up to a round figure. */
    private static TimeLimit overestimate(Duration length, Random random) {
        double hours = length.toSeconds() * random.nextDouble(1.2, 4) / 3600;
        return new TimeLimit(60L
                * USUAL_LIMITS_IN_HOURS.stream()
                        .filter(limit -> limit >= hours)
                        .findFirst()
                        .orElse(USUAL_LIMITS_IN_HOURS.getLast()));
    }

    /** The busiest hour of each day has four times the submits of the quietest. */
    private Instant timeOfSubmit(Random random) {
        while (true) {
            long second = random.nextLong(period.toSeconds());
            double phase = 2 * Math.PI * (second / 3600.0 - BUSIEST_HOUR) / 24;
            if (random.nextDouble(4) < 2.5 + 1.5 * Math.cos(phase)) {
                return BEGINNING.plusSeconds(second);
            }
        }
    }

    private static <T> T pick(List<T> choices, ToDoubleFunction<T> weight, Random random) {
        double left = random.nextDouble(choices.stream().mapToDouble(weight).sum());
        for (T choice : choices) {
            left -= weight.applyAsDouble(choice);
            if (left < 0) {
                return choice;
            }
        }
        return choices.getLast();
    }

    private static Node node(String name) {
        return Node.of(
                name,
                IntStream.range(0, GPUS_PER_NODE * CORES_PER_GPU)
                        .mapToObj(cpu -> new Core(List.of(cpu)))
                        .toList(),
                MEMORY_PER_GPU.times(GPUS_PER_NODE),
                IntStream.range(0, GPUS_PER_NODE)
                        .mapToObj(gpu -> Device.of(name + "-" + gpu, gpu, null, Device.Maker.NVIDIA))
                        .toList());
    }
}
