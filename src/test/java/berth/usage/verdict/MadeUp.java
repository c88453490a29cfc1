package berth.usage.verdict;

import static java.util.Objects.requireNonNullElse;

import berth.device.Metric;
import berth.device.Reading;
import berth.model.Demand;
import berth.model.Device;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Memory;
import berth.model.Placement;
import berth.model.Request;
import berth.model.Resources;
import berth.model.Text;
import berth.model.TimeLimit;
import berth.slurm.Times;
import berth.slurm.option.Arguments;
import berth.slurm.option.JobOptions;
import berth.slurm.option.LenientOptions;
import berth.slurm.option.ResourceOptions;
import berth.usage.Activity;
import berth.usage.Gauges;
import berth.usage.GpuUse;
import berth.usage.HostUse;
import berth.usage.JobUse;
import berth.usage.JobUseBuilder;
import berth.usage.Measure;
import berth.usage.Series;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A job with made-up series, sampled once a second. Unless told otherwise it completed after ten minutes. */
public final class MadeUp {
    /** A value for each second of the run; NaN where there is no reading. */
    public interface Curve {
        Curve UNKNOWN = _ -> Double.NaN;

        double at(int second);

        static Curve flat(double value) {
            return _ -> value;
        }
    }

    private record Gpu(Curve percent, Curve gigabytes, Curve watts) {}

    private static final double GIGABYTE = 1 << 30;
    private static final double POWER_CAP = 400;

    private final Resources asked;
    private final TimeLimit limit;
    private final List<Gpu> gpus = new ArrayList<>();
    private int seconds = 600;
    private Curve cores = Curve.flat(0.6);
    private Curve memory = Curve.flat(0.3);
    private Device.Maker maker = Device.Maker.NVIDIA;
    private String idPrefix = "GPU-";
    private int shardsPerGpu;
    private boolean simulated;
    private JobState state = JobState.COMPLETED;

    private MadeUp(String options) {
        Arguments arguments = parse(options);
        asked = ResourceOptions.read(arguments, _ -> {});
        limit = arguments.value("time").flatMap(Times::tryParseLimit).orElse(null);
    }

    public static MadeUp job(String options) {
        return new MadeUp(options);
    }

    static Arguments parse(String options) {
        return LenientOptions.ofCommandLine(JobOptions.SBATCH, Text.words(options, ' '));
    }

    /** A GPU of 40 GB and 400 W, whose power follows its utilisation. */
    public MadeUp gpu(double percent, double gigabytes) {
        return gpu(Curve.flat(percent), gigabytes);
    }

    public MadeUp gpu(Curve percent, double gigabytes) {
        return gpu(percent, Curve.flat(gigabytes), second -> 55 + 3.2 * percent.at(second));
    }

    public MadeUp gpu(Curve percent, Curve gigabytes, Curve watts) {
        gpus.add(new Gpu(percent, gigabytes, watts));
        return this;
    }

    public MadeUp unusedGpus(int count) {
        IntStream.range(0, count).forEach(_ -> gpu(0, 0));
        return this;
    }

    public MadeUp cores(double busy) {
        return cores(Curve.flat(busy));
    }

    public MadeUp cores(Curve busy) {
        cores = busy;
        return this;
    }

    public MadeUp memory(double gigabytes) {
        return memory(Curve.flat(gigabytes));
    }

    public MadeUp memory(Curve gigabytes) {
        memory = gigabytes;
        return this;
    }

    public MadeUp lasting(int length) {
        seconds = length;
        return this;
    }

    public MadeUp state(JobState other) {
        state = other;
        return this;
    }

    public MadeUp by(Device.Maker other) {
        maker = other;
        return this;
    }

    public MadeUp onMig() {
        idPrefix = "MIG-";
        return this;
    }

    public MadeUp shardsPerGpu(int count) {
        shardsPerGpu = count;
        return this;
    }

    public MadeUp simulated() {
        simulated = true;
        return this;
    }

    public JobUse task(int index) {
        return use().withJob("12_" + index);
    }

    /** On nodes of 32 CPUs, where a job that names none gets a CPU for each task and 1 GB for each CPU. */
    public JobUse use() {
        Resources filled =
                asked.namesMemory() ? asked.resolved() : asked.resolved().withMemoryPerCpu(new Memory(1024));
        var demand = new Demand(
                "main", null, "normal", requireNonNullElse(limit, TimeLimit.UNLIMITED), filled, Placement.ANYWHERE);
        List<String> nodes = IntStream.rangeClosed(1, demand.leastNodes())
                .mapToObj(node -> "n" + node)
                .toList();
        int perNode = Math.max(1, gpus.size() / nodes.size());
        int shards = asked.shards() == null ? 0 : asked.shards().count();
        Measure busy = measure(cores, 1);
        Measure resident = measure(memory, GIGABYTE);
        Curve whileIdle = second ->
                gpus.stream().allMatch(gpu -> activity(gpu, second) == Activity.IDLE) ? cores.at(second) : Double.NaN;
        return JobUseBuilder.builder()
                .job("12")
                .id(new JobId(12))
                .user("me")
                .request(Request.of(Request.Kind.SBATCH, "train", "/")
                        .withResources(asked)
                        .withTimeLimit(limit))
                .demand(demand)
                .grant(new JobUse.Grant(
                        nodes, simulated, (int) demand.leastCpus(), demand.leastMemory(), shards, shardsPerGpu, 32))
                .state(state)
                .gpusNotGiven(List.of())
                .started(Instant.parse("2030-01-20T09:00:00Z"))
                .elapsed(Duration.ofSeconds(seconds))
                .host(new HostUse(
                        busy == null ? null : Duration.ofMillis((long) (busy.mean() * seconds * 1000)),
                        resident == null ? null : (long) resident.peak(),
                        busy,
                        resident,
                        measure(whileIdle, 1)))
                .gpus(IntStream.range(0, gpus.size())
                        .mapToObj(
                                index -> use(gpus.get(index), nodes.get(index / perNode), index % perNode, shards > 0))
                        .toList())
                .build();
    }

    private GpuUse use(Gpu gpu, String node, int index, boolean shared) {
        long busy = count(second -> activity(gpu, second) == Activity.BUSY);
        long idle = count(second -> activity(gpu, second) == Activity.IDLE);
        long inferred =
                count(second -> activity(gpu, second) != Activity.UNKNOWN && Double.isNaN(gpu.percent.at(second)));
        Measure power = measure(gpu.watts, 1);
        return new GpuUse(
                node,
                Device.of(idPrefix + node + index, index, "a100", maker),
                "A100-SXM4-40GB",
                40L << 30,
                POWER_CAP,
                shared,
                new Gauges(measure(gpu.percent, 1), measure(gpu.gigabytes, GIGABYTE), power),
                List.of(),
                power == null
                        ? null
                        : new GpuUse.Energy(power.mean() * power.samples(), power.covered(), Duration.ZERO),
                new GpuUse.Occupancy(
                        busy + idle, Duration.ofSeconds(busy), Duration.ofSeconds(idle), Duration.ofSeconds(inferred)),
                null);
    }

    private Activity activity(Gpu gpu, int second) {
        var values = new HashMap<>(Map.of(
                Metric.UTILISATION,
                gpu.percent.at(second),
                Metric.MEMORY_USED,
                gpu.gigabytes.at(second) * GIGABYTE,
                Metric.POWER,
                gpu.watts.at(second),
                Metric.POWER_CAP,
                POWER_CAP));
        values.values().removeIf(value -> value.isNaN());
        return Activity.of(maker, Reading.of("", values));
    }

    private long count(IntPredicate test) {
        return IntStream.range(0, seconds).filter(test).count();
    }

    private Measure measure(Curve curve, double unit) {
        List<Series.Point> points = IntStream.range(0, seconds)
                .mapToObj(second -> new Series.Point(second, 1000, curve.at(second) * unit, curve.at(second) * unit))
                .filter(point -> !Double.isNaN(point.mean()))
                .toList();
        var all = points.stream().mapToDouble(Series.Point::mean).summaryStatistics();
        return points.isEmpty()
                ? null
                : new Measure(
                        points.size(),
                        Duration.ofSeconds(points.size()),
                        all.getAverage(),
                        all.getMin(),
                        all.getMax(),
                        new Series(Duration.ofSeconds(1), points));
    }
}
