package berth.dialect.accounting;

import berth.embedded.Steps;
import berth.model.Outcome;
import berth.model.Step;
import berth.os.proc.Footprint;
import berth.slurm.StepText;
import berth.usage.StepTotals;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What a step has used, as far as that is known. A measure that nothing has read is absent. */
record StepUse(Step step, Map<Measure, Spread> measures) {
    /** CPU time is in milliseconds, energy in joules, utilisation in percent, pages are major faults, and the rest is in bytes. */
    enum Measure {
        CPU,
        ENERGY,
        READ,
        GPU_MEMORY,
        GPU_UTILISATION,
        MEMORY,
        PAGES,
        VIRTUAL,
        WRITTEN
    }

    /** One task's amount. The task and its node are null where the record does not say which it was. */
    record Amount(
            long value, @Nullable String node, @Nullable Integer task) {}

    /** One measure over a step's tasks. */
    record Spread(Optional<Amount> most, Optional<Amount> least, Optional<Long> total) {
        static Spread of(List<Amount> tasks) {
            Comparator<Amount> byValue = Comparator.comparingLong(Amount::value);
            return new Spread(
                    tasks.stream().max(byValue),
                    tasks.stream().min(byValue),
                    tasks.stream().map(Amount::value).reduce(Long::sum));
        }
    }

    /**
     * The record of a step's end has its CPU time in all, and the peak of its largest process. The samples have the peak of all its processes together.
     */
    static StepUse recorded(Step step, StepTotals sampled) {
        Outcome.Usage usage = step.outcome() == null ? null : step.outcome().usage();
        if (usage == null) {
            return new StepUse(step, Map.of());
        }
        Map<Measure, Spread> measures = ofGpus(step, sampled);
        measures.put(Measure.CPU, inAll(step, usage.cpu().toMillis()));
        long largest = usage.peakKibibytes() << 10;
        Optional<Long> together = Optional.ofNullable(sampled.peakBytes()).map(bytes -> Math.max(bytes, largest));
        measures.put(
                Measure.MEMORY,
                StepText.tasks(step) == 1
                        ? inAll(step, together.orElse(largest))
                        : new Spread(
                                Optional.of(new Amount(largest, onlyNode(step), null)), Optional.empty(), together));
        return new StepUse(step, measures);
    }

    /** Memory's extremes are of the tasks' peaks, and its total is of what they hold now. */
    static StepUse live(Step step, List<Steps.Reading> readings, StepTotals sampled) {
        Function<ToLongFunction<Footprint>, Spread> spread = measure -> Spread.of(readings.stream()
                .map(it -> new Amount(
                        measure.applyAsLong(it.use()),
                        it.task().share().node(),
                        it.task().number()))
                .toList());
        Spread peaks = spread.apply(use -> use.peakKibibytes() << 10);
        Map<Measure, Spread> measures = ofGpus(step, sampled);
        measures.put(Measure.CPU, spread.apply(use -> use.cpu().toMillis()));
        measures.put(
                Measure.MEMORY,
                new Spread(peaks.most, peaks.least, spread.apply(use -> use.residentKibibytes() << 10).total));
        measures.put(Measure.VIRTUAL, spread.apply(use -> use.virtualKibibytes() << 10));
        measures.put(Measure.PAGES, spread.apply(Footprint::majorFaults));
        measures.put(Measure.READ, spread.apply(Footprint::readBytes));
        measures.put(Measure.WRITTEN, spread.apply(Footprint::writtenBytes));
        return new StepUse(step, measures);
    }

    Optional<Amount> most(Measure measure) {
        return spread(measure).flatMap(Spread::most);
    }

    Optional<Amount> least(Measure measure) {
        return spread(measure).flatMap(Spread::least);
    }

    Optional<Long> total(Measure measure) {
        return spread(measure).flatMap(Spread::total);
    }

    Optional<Long> average(Measure measure) {
        return total(measure).map(total -> total / Math.max(1, StepText.tasks(step)));
    }

    private Optional<Spread> spread(Measure measure) {
        return Optional.ofNullable(measures.get(measure));
    }

    private static Map<Measure, Spread> ofGpus(Step step, StepTotals sampled) {
        var measures = new EnumMap<Measure, Spread>(Measure.class);
        Map.of(
                        Measure.ENERGY,
                        sampled.joules(),
                        Measure.GPU_MEMORY,
                        sampled.gpuMemoryBytes(),
                        Measure.GPU_UTILISATION,
                        sampled.utilisationPercent())
                .forEach((measure, total) -> total.ifPresent(it -> measures.put(measure, inAll(step, Math.round(it)))));
        return measures;
    }

    /** A total tells the most and the least only where there is one task. */
    private static Spread inAll(Step step, long total) {
        return StepText.tasks(step) == 1
                ? Spread.of(List.of(new Amount(total, onlyNode(step), 0)))
                : new Spread(Optional.empty(), Optional.empty(), Optional.of(total));
    }

    private static @Nullable String onlyNode(Step step) {
        List<String> nodes = step.allocation().nodes();
        return nodes.size() == 1 ? nodes.getFirst() : null;
    }
}
