package berth.schedule.step;

import static java.util.Objects.requireNonNullElse;

import berth.model.Allocation;
import berth.model.Job;
import berth.model.Memory;
import berth.model.Resources;
import berth.model.Share;
import berth.model.Site;
import berth.model.Step;
import berth.model.StepRequest;
import berth.model.StepRequest.Claim;
import berth.model.StepRequest.Order;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One try at laying a step out: which nodes, how many tasks on each, and which CPUs and GPUs there. */
final class StepFit {
    record Layout(Allocation allocation, List<Integer> taskNodes) {}

    private final StepRequest wanted;
    private final Resources asked;

    private final Resources jobs;
    private final Allocation allocation;
    private final List<StepRoom> rooms;
    private final boolean namesGpus;

    StepFit(Site site, StepRequest wanted, Job.Run run, List<Step> rivals) {
        this.wanted = wanted;
        this.asked = wanted.resources().resolved();

        this.jobs = run.demand().resources();
        this.allocation = run.allocation();
        this.namesGpus = Stream.of(asked.gpusPerNode(), asked.gpusInAll(), asked.gpusPerTask(), asked.shards())
                .anyMatch(Objects::nonNull);
        this.rooms = StepRoom.of(site, allocation, rivals, asked).stream()
                .skip(wanted.skippedNodes())
                .filter(room -> !wanted.excluded().contains(room.node()))
                .toList();
    }

    /** Takes the first nodes that will do, or else those with the most room. */
    Optional<Layout> layout() {
        Comparator<StepRoom> roomiest = Comparator.comparingInt(this::mostTasks)
                .thenComparingInt(room -> room.devices().size())
                .reversed();
        return layoutOn(choose((_, _) -> 0)).or(() -> layoutOn(choose(roomiest)));
    }

    /** Whether the nodes that it may use are enough, whatever they hold. */
    boolean hasItsNodes() {
        return rooms.size() >= leastNodes()
                && rooms.stream().map(StepRoom::node).toList().containsAll(wanted.required());
    }

    private int leastNodes() {
        return asked.nodes() != null ? Math.min(asked.nodes().least(), mostNodes()) : mostNodes();
    }

    private int mostNodes() {
        int required = Set.copyOf(wanted.required()).size();
        int most = asked.nodes() != null ? asked.nodes().most() : required > 0 ? required : rooms.size();
        most = asked.gpusInAll() != null && asked.nodes() == null
                ? Math.min(most, asked.gpusInAll().count())
                : most;
        return Math.max(required, asked.tasks() == null ? most : Math.min(most, asked.tasks()));
    }

    /** In the job's order, whichever are preferred. */
    private List<StepRoom> choose(Comparator<StepRoom> preference) {
        Set<String> required = Set.copyOf(wanted.required());
        Set<String> chosen = rooms.stream()
                .filter(room -> mostTasks(room) > 0)
                .sorted(Comparator.comparing((StepRoom room) -> !required.contains(room.node()))
                        .thenComparing(preference))
                .limit(mostNodes())
                .map(StepRoom::node)
                .collect(Collectors.toSet());
        boolean enough = chosen.size() >= leastNodes() && chosen.containsAll(required);
        return rooms.stream()
                .filter(room -> enough && chosen.contains(room.node()))
                .toList();
    }

    private Optional<Layout> layoutOn(List<StepRoom> chosen) {
        int[] most = chosen.stream().mapToInt(this::mostTasks).toArray();
        int total = taskCount(chosen);
        List<String> nodes = chosen.stream().map(StepRoom::node).toList();
        StepRequest.Dealing dealing = wanted.dealing();
        int[] tasks = dealing.order() == Order.AS_REQUIRED
                ? nodes.stream()
                        .mapToInt(node -> Collections.frequency(wanted.required(), node))
                        .toArray()
                : dealing.pack() ? Dealer.packed(total, most) : Dealer.inTurns(total, most, dealing.hand());
        int[] gpus = gpuCounts(chosen, tasks);
        var shares = new ArrayList<Share>();
        for (int i = 0; i < tasks.length; i++) {
            if (tasks[i] > 0 && tasks[i] <= most[i]) {
                take(chosen.get(i), tasks[i], gpus[i]).ifPresent(shares::add);
            }
        }
        if (shares.isEmpty()) {
            return Optional.empty();
        }
        var taken = new Allocation(shares);
        boolean hasItsGpus = asked.gpusInAll() == null
                || (taken.deviceCount() >= asked.gpusInAll().count()
                        && shares.stream().noneMatch(share -> share.devices().isEmpty()));
        if (taken.taskCount() != total || !hasItsGpus) {
            return Optional.empty();
        }
        return Optional.of(new Layout(taken, taskNodes(taken)));
    }

    private List<Integer> taskNodes(Allocation taken) {
        return switch (wanted.dealing().order()) {
            case BLOCK -> List.of();
            case CYCLIC ->
                Dealer.turns(
                        taken.taskCount(),
                        taken.shares().stream().mapToInt(Share::tasks).toArray(),
                        wanted.dealing().hand());
            case AS_REQUIRED ->
                wanted.required().stream().map(taken.nodes()::indexOf).toList();
        };
    }

    private int taskCount(List<StepRoom> chosen) {
        if (wanted.dealing().order() == Order.AS_REQUIRED) {
            return wanted.required().size();
        }
        long count = asked.tasks() != null || asked.tasksPerNode() != null || !wanted.fillsCpus()
                ? asked.tasksOn(chosen.size())
                : chosen.stream()
                        .mapToInt(room -> Math.max(1, cpusAskedFor(room) / asked.cpusForEachTask()))
                        .sum();
        return (int) Math.min(count, StepRequest.MOST_TASKS);
    }

    /** A job may be given more, such as a core's other thread, and that is no reason to start more tasks. */
    private int cpusAskedFor(StepRoom room) {
        int all = room.counted(room.whole().cpus().size(), false);
        return jobs.exclusive()
                ? all
                : Math.min(all, room.counted(room.whole().tasks() * jobs.cpusForEachTask(), jobs.oneThreadPerCore()));
    }

    private int mostTasks(StepRoom room) {
        if (wanted.claim() == Claim.LAUNCHER) {
            return requireNonNullElse(asked.tasksPerNode(), StepRequest.MOST_TASKS);
        }
        boolean usable = (wanted.claim() == Claim.EXACT || room.hasAllItsCpus())
                && room.devices().size() >= leastGpus(room)
                && room.shards() >= shardCount(room);
        int most = usable ? room.cpuCount() / asked.cpusForEachTask() : 0;
        if (most > 0 && (asked.overcommit() || jobs.overcommit())) {
            most = StepRequest.MOST_TASKS;
        }
        if (asked.gpusForEachTask() > 0) {
            most = Math.min(most, room.devices().size() / asked.gpusForEachTask());
        }
        if (asked.tasksPerGpu() != null) {
            most = (int) Math.min(most, (long) room.devices().size() * asked.tasksPerGpu());
        }
        return Math.min(most, requireNonNullElse(asked.tasksPerNode(), most));
    }

    private int leastGpus(StepRoom room) {
        if (namesGpus) {
            return Math.max(asked.gpusOnEachNode(), asked.gpusInAll() == null ? 0 : 1);
        }
        int held = room.whole().wholeDevices().size();
        // A job with whole nodes holds more GPUs than it asked for, and its steps do not wait for those.
        return jobs.exclusive()
                ? (int) Math.min(
                        held,
                        jobs.gpusPerNode() != null
                                ? jobs.gpusOnEachNode()
                                : jobs.gpusOn(allocation.shares().size()))
                : held;
    }

    private int[] gpuCounts(List<StepRoom> chosen, int[] tasks) {
        if (asked.gpusInAll() != null
                && asked.gpusPerNode() == null
                && asked.gpusPerTask() == null
                && asked.tasksPerGpu() == null) {
            return Dealer.inTurns(
                    asked.gpusInAll().count(),
                    chosen.stream().mapToInt(room -> room.devices().size()).toArray(),
                    1);
        }
        return IntStream.range(0, tasks.length)
                .map(i -> Math.max(
                        leastGpus(chosen.get(i)),
                        asked.tasksPerGpu() != null
                                ? Math.ceilDiv(tasks[i], asked.tasksPerGpu())
                                : tasks[i] * asked.gpusForEachTask()))
                .toArray();
    }

    private int shardCount(StepRoom room) {
        return asked.shards() != null
                ? asked.shards().count()
                : namesGpus ? 0 : room.whole().shards();
    }

    /** Memory is checked against the job's, but not counted between steps. */
    private Optional<Share> take(StepRoom room, int tasks, int gpus) {
        Share whole = room.whole();
        if (wanted.claim() == Claim.LAUNCHER) {
            return Optional.of(room.take(
                    tasks, room.cpuCount(), null, whole.memory(), room.devices().size(), whole.shards()));
        }
        int forTasks = Math.min(room.cpuCount(), tasks * asked.cpusForEachTask());
        long needed = Math.max(forTasks, (long) gpus * requireNonNullElse(asked.cpusPerGpu(), 0));
        long cpus = wanted.claim() == Claim.EXACT ? needed : room.cpuCount();
        Memory memory = asked.memoryPerGpu() != null
                ? asked.memoryPerGpu().times(gpus)
                : asked.memoryPerCpu() != null
                        ? asked.memoryPerCpu().times(needed)
                        : requireNonNullElse(asked.memoryPerNode(), Memory.NONE);
        if (needed > room.cpuCount() || gpus > room.devices().size() || memory.exceeds(whole.memory())) {
            return Optional.empty();
        }
        return Optional.of(room.take(
                tasks,
                (int) cpus,
                wanted.dealing().cpus(),
                memory.equals(Memory.NONE) ? whole.memory() : memory,
                gpus,
                shardCount(room)));
    }
}
