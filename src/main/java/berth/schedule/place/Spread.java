package berth.schedule.place;

import berth.model.Demand;
import berth.model.Resources;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** How many of a job's tasks and GPUs each of its nodes takes. */
record Spread(List<Part> parts) {
    record Part(Offer offer, int tasks, int gpus) {}

    /** Empty if the nodes have enough, but not in groups that add up to it. */
    static Optional<Spread> of(Demand demand, List<Offer> chosen) {
        List<Offer> offers =
                chosen.stream().sorted(Comparator.comparingInt(Offer::position)).toList();
        Resources wanted = demand.resources();
        return wanted.tasksPerGpu() != null && Offer.leastGpus(wanted) > 0
                ? gpusFirst(demand, offers, wanted.tasksPerGpu())
                : tasksFirst(demand, offers);
    }

    private static Optional<Spread> gpusFirst(Demand demand, List<Offer> offers, int perGpu) {
        Resources wanted = demand.resources();
        int count = offers.size();
        return new Division(
                        wanted.gpusOn(count),
                        count,
                        _ -> Offer.leastGpus(wanted),
                        i -> offers.get(i).gpus())
                .obeying((i, gpus) -> offers.get(i).gives(demand, gpus * perGpu, gpus))
                .map(gpus -> of(
                        offers,
                        new Division(wanted.tasksOn(count), count, _ -> Offer.leastTasks(wanted), i -> gpus[i] * perGpu)
                                .filled(),
                        gpus));
    }

    private static Optional<Spread> tasksFirst(Demand demand, List<Offer> offers) {
        Resources wanted = demand.resources();
        int count = offers.size();
        int leastTasks = Offer.leastTasks(wanted);
        int leastGpus = Offer.leastGpus(wanted);
        long allTasks = wanted.tasksOn(count);
        int perTask = wanted.gpusForEachTask();
        IntUnaryOperator even = i -> Math.clamp(
                Math.ceilDiv(allTasks - i, count), leastTasks, offers.get(i).tasks());
        return new Division(
                        allTasks,
                        count,
                        cpusAreSettled(wanted) ? even : _ -> leastTasks,
                        i -> offers.get(i).tasks())
                .obeying((i, tasks) ->
                        perTask == 0 || offers.get(i).gives(demand, tasks, Math.max(leastGpus, tasks * perTask)))
                .flatMap(tasks -> new Division(
                                wanted.gpusOn(count),
                                count,
                                i -> Math.max(leastGpus, tasks[i] * perTask),
                                i -> offers.get(i).gpus())
                        .obeying((i, gpus) -> offers.get(i).gives(demand, tasks[i], gpus))
                        .map(gpus -> of(offers, tasks, gpus)));
    }

    private static Spread of(List<Offer> offers, int[] tasks, int[] gpus) {
        return new Spread(IntStream.range(0, offers.size())
                .mapToObj(i -> new Part(offers.get(i), tasks[i], gpus[i]))
                .toList());
    }

    /** Where a node's CPUs do not follow from its tasks, packing would gain nothing, so the tasks are shared evenly. */
    private static boolean cpusAreSettled(Resources wanted) {
        return wanted.exclusive()
                || wanted.overcommit()
                || (wanted.cpusPerGpu() != null && wanted.gpusPerNode() != null);
    }
}
