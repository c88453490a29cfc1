package berth.schedule.step;

import static java.util.Objects.requireNonNullElse;

import berth.model.Allocation;
import berth.model.Core;
import berth.model.CpuOrder;
import berth.model.Device;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Resources;
import berth.model.Share;
import berth.model.Site;
import berth.model.Step;
import berth.pin.Nearness;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a step could have on one of its job's nodes, beside the steps that already run there.
 *
 * @param free the job's CPUs there that no other step holds
 * @param countsCores whether each CPU that the step asks for is a whole core
 */
record StepRoom(Share whole, StepCores free, boolean countsCores, List<Device> devices, int shards) {
    /** One for each of the job's nodes, with only the devices of the type that is asked for. */
    static List<StepRoom> of(Site site, Allocation job, List<Step> rivals, Resources asked) {
        Map<String, List<Share>> taken = rivals.stream()
                .flatMap(step -> step.allocation().shares().stream())
                .collect(Collectors.groupingBy(Share::node));
        List<Node> nodes = job.nodesIn(site);
        return IntStream.range(0, nodes.size())
                .mapToObj(i -> of(
                        nodes.get(i),
                        job.shares().get(i),
                        taken.getOrDefault(nodes.get(i).name(), List.of()),
                        asked))
                .toList();
    }

    private static StepRoom of(Node node, Share whole, List<Share> taken, Resources asked) {
        var cpus = new LinkedHashSet<>(whole.cpus());
        var devices = new ArrayList<>(whole.wholeDevices());
        devices.removeIf(device -> !device.isOfType(asked.gpuType()));
        int shards = whole.shards();
        for (Share other : taken) {
            other.cpus().forEach(cpus::remove);
            devices.removeAll(other.devices());
            shards -= other.shards();
        }
        return new StepRoom(
                whole,
                StepCores.of(node, List.copyOf(cpus), whole.devices()),
                asked.oneThreadPerCore(),
                devices,
                shards);
    }

    String node() {
        return whole.node();
    }

    /** As the step counts them. */
    int cpuCount() {
        return countsCores ? free.cores().size() : Core.cpuCount(free.cores());
    }

    /** How many of the step's CPUs so many of the job's are. */
    int counted(int jobsCpus, boolean jobCountsCores) {
        int threads =
                free.cores().stream().mapToInt(core -> core.cpus().size()).max().orElse(1);
        return jobCountsCores == countsCores ? jobsCpus : countsCores ? jobsCpus / threads : jobsCpus * threads;
    }

    boolean hasAllItsCpus() {
        return Core.cpuCount(free.cores()) == whole.cpus().size();
    }

    Share take(int tasks, int cpuCount, @Nullable CpuOrder order, Memory memory, int gpuCount, int shardCount) {
        List<Device> taken = shardCount > 0 ? whole.devices() : devices.subList(0, gpuCount);
        List<Integer> cpus = cpuCount == cpuCount() ? free.cpus() : choose(tasks, cpuCount, order, taken);
        return new Share(node(), tasks, cpus, memory, taken, shardCount);
    }

    /** Near the step's GPUs, unless it names an order. Cores that other steps have begun come last. */
    private List<Integer> choose(int tasks, int count, @Nullable CpuOrder order, List<Device> gpus) {
        var wholeFirst = new StepCores(
                free.topology(),
                free.cores().stream()
                        .sorted(Comparator.comparingInt(core -> -core.cpus().size()))
                        .toList());
        StepCores pool = countsCores ? wholeFirst.firstThreads() : wholeFirst;
        int each = count / tasks;
        List<List<Integer>> dealt = order == null && !gpus.isEmpty()
                ? pool.planner().take(StepCores.evenly(gpus, tasks), each)
                : pool.deal(requireNonNullElse(order, CpuOrder.USUAL), tasks, each, false);
        // With --cpus-per-gpu, the tasks may not divide the count.
        List<Integer> spare = Core.cpusOf(new Nearness(pool.topology()).nearestFirst(pool.cores(), gpus));
        Set<Integer> chosen = Stream.concat(dealt.stream().flatMap(List::stream), spare.stream())
                .distinct()
                .limit(count)
                .collect(Collectors.toSet());
        return countsCores
                ? free.wholeCores(chosen)
                : free.cpus().stream().filter(chosen::contains).toList();
    }
}
