package berth.replay;

import berth.replay.Simulation.Discipline;
import berth.replay.Simulation.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** How one discipline served a workload, over the periods of several seeds together. */
record Figures(Workload workload, int seeds, List<Run> runs) {
    /** In hours. */
    record Waits(int jobs, double mean, double median, double p95, double max) {}

    static Figures of(Workload workload, int seeds, Discipline discipline) {
        return new Figures(
                workload,
                seeds,
                LongStream.rangeClosed(1, seeds)
                        .mapToObj(seed -> Simulation.play(workload.site(), workload.arrivals(seed), discipline))
                        .flatMap(List::stream)
                        .toList());
    }

    /** The part of the period's GPU time that jobs held. What was left over for later does not count. */
    double utilisation() {
        Instant end = Workload.BEGINNING.plus(workload.period());
        long held = runs.stream()
                .mapToLong(run -> run.arrival().gpus()
                        * Math.clamp(
                                Duration.between(run.started(), end).toSeconds(),
                                0,
                                run.arrival().length().toSeconds()))
                .sum();
        return (double) held / seeds / workload.gpuSeconds();
    }

    /** Of some jobs, of which there must be one at least. Those that started after the period count too. */
    Waits waits(Predicate<Workload.Arrival> which) {
        List<Double> hours = runs.stream()
                .filter(run -> which.test(run.arrival()))
                .map(run -> run.waited().toSeconds() / 3600.0)
                .sorted()
                .toList();
        return new Waits(
                hours.size(),
                hours.stream().mapToDouble(Double::doubleValue).average().orElseThrow(),
                percentile(hours, 50),
                percentile(hours, 95),
                hours.getLast());
    }

    private static double percentile(List<Double> sorted, int percent) {
        return sorted.get(Math.ceilDiv(sorted.size() * percent, 100) - 1);
    }
}
