package berth.dialect.accounting;

import berth.embedded.Steps;
import berth.model.Outcome;
import berth.model.Step;
import berth.os.Footprint;
import berth.slurm.StepText;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What a step has used, as far as that is known. A measure that nothing has read is absent. */
record StepUse(Step step, Map<Measure, Spread> measures) {
    /** CPU time is in milliseconds, pages are major faults, and the rest is in bytes. */
    enum Measure {
        CPU,
        READ,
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

    /** The record of a step's end has its CPU time in all, and the peak of its largest process. */
    static StepUse recorded(Step step) {
        Outcome.Usage usage = step.outcome() == null ? null : step.outcome().usage();
        if (usage == null) {
            return new StepUse(step, Map.of());
        }
        List<String> nodes = step.allocation().nodes();
        String node = nodes.size() == 1 ? nodes.getFirst() : null;
        long cpu = usage.cpu().toMillis();
        long peak = usage.peakKibibytes() << 10;
        if (StepText.tasks(step) == 1) {
            return new StepUse(
                    step,
                    Map.of(
                            Measure.CPU, Spread.of(List.of(new Amount(cpu, node, 0))),
                            Measure.MEMORY, Spread.of(List.of(new Amount(peak, node, 0)))));
        }
        return new StepUse(
                step,
                Map.of(
                        Measure.CPU, new Spread(Optional.empty(), Optional.empty(), Optional.of(cpu)),
                        Measure.MEMORY,
                                new Spread(
                                        Optional.of(new Amount(peak, node, null)),
                                        Optional.empty(),
                                        Optional.empty())));
    }

    /** Memory's extremes are of the tasks' peaks, and its total is of what they hold now. */
    static StepUse live(Step step, List<Steps.Reading> readings) {
        Function<ToLongFunction<Footprint>, Spread> spread = measure -> Spread.of(readings.stream()
                .map(it -> new Amount(
                        measure.applyAsLong(it.use()),
                        it.task().share().node(),
                        it.task().number()))
                .toList());
        Spread peaks = spread.apply(use -> use.peakKibibytes() << 10);
        return new StepUse(
                step,
                Map.of(
                        Measure.CPU, spread.apply(use -> use.cpu().toMillis()),
                        Measure.MEMORY,
                                new Spread(
                                        peaks.most,
                                        peaks.least,
                                        spread.apply(use -> use.residentKibibytes() << 10).total),
                        Measure.VIRTUAL, spread.apply(use -> use.virtualKibibytes() << 10),
                        Measure.PAGES, spread.apply(Footprint::majorFaults),
                        Measure.READ, spread.apply(Footprint::readBytes),
                        Measure.WRITTEN, spread.apply(Footprint::writtenBytes)));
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
}
