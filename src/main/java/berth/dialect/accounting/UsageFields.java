package berth.dialect.accounting;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import berth.dialect.accounting.StepUse.Amount;
import berth.dialect.accounting.StepUse.Measure;
import berth.slurm.StepText;
import berth.slurm.Times;
import berth.slurm.Units;
import berth.slurm.table.Field;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** The columns of what a step has used, which sacct and sstat share. Without a reading they are blank. */
final class UsageFields {
    static final int HELP_WIDTH = 19;

    /** Runs of fields in the long tables of both commands. */
    static final String MEMORY_AND_CPU = "MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,MaxRSS,MaxRSSNode,MaxRSSTask,"
            + "AveRSS,MaxPages,MaxPagesNode,MaxPagesTask,AvePages,MinCPU,MinCPUNode,MinCPUTask,AveCPU,NTasks";

    static final String DISK = "MaxDiskRead,MaxDiskReadNode,MaxDiskReadTask,AveDiskRead,MaxDiskWrite,MaxDiskWriteNode,"
            + "MaxDiskWriteTask,AveDiskWrite";
    static final String USAGE_IN = "TRESUsageInAve,TRESUsageInMax,TRESUsageInMaxNode,TRESUsageInMaxTask,TRESUsageInMin,"
            + "TRESUsageInMinNode,TRESUsageInMinTask,TRESUsageInTot";

    private static final String PREFIXES = "KMGTP";
    private static final List<Measure> TAKEN_IN = List.of(
            Measure.CPU,
            Measure.ENERGY,
            Measure.READ,
            Measure.GPU_MEMORY,
            Measure.GPU_UTILISATION,
            Measure.MEMORY,
            Measure.PAGES,
            Measure.VIRTUAL);
    private static final List<Measure> PUT_OUT = List.of(Measure.WRITTEN);

    private interface Reading<T> extends BiFunction<StepUse, Measure, Optional<T>> {}

    private final List<Field<StepUse>> fields = new ArrayList<>();
    private final Units units;

    private UsageFields(Units units) {
        this.units = units;
    }

    /** The two commands differ in how wide the averages of disk use are. */
    static List<Field<StepUse>> of(Units units, int diskWidth) {
        var all = new UsageFields(units);
        all.addMeasure("MinCPU", Measure.CPU, 10, 10, 10, 10);
        all.addMeasure("MaxRSS", Measure.MEMORY, 10, 10, 10, 10);
        all.addMeasure("MaxVMSize", Measure.VIRTUAL, 10, 14, 14, 10);
        all.addMeasure("MaxPages", Measure.PAGES, 8, 12, 14, 10);
        all.addMeasure("MaxDiskRead", Measure.READ, 12, 15, 15, diskWidth);
        all.addMeasure("MaxDiskWrite", Measure.WRITTEN, 12, 16, 16, diskWidth);
        all.addLists("TRESUsageIn", TAKEN_IN, 14);
        all.addLists("TRESUsageOut", PUT_OUT, 15);
        all.fields.add(Field.number("NTasks", 8, use -> StepText.tasks(use.step())));
        all.fields.add(Field.blank("AveCPUFreq", 10));
        return all.fields;
    }

    /** Of the GPUs, in joules. */
    static <R> List<Field<R>> energy(Units units, Function<R, Optional<Long>> joules) {
        return List.of(
                Field.text(
                        "ConsumedEnergy",
                        14,
                        row -> joules.apply(row)
                                .map(it -> inThousands(it, units))
                                .orElse("")),
                Field.number(
                        "ConsumedEnergyRaw",
                        17,
                        row -> joules.apply(row).<Object>map(Long::longValue).orElse("")));
    }

    /** berth sets no clock, so no job asks for one. */
    static <R> List<Field<R>> frequencies() {
        return Stream.of("", "Min", "Max", "Gov")
                .map(kind -> Field.<R>text("ReqCPUFreq" + kind, kind.isEmpty() ? 10 : 13, _ -> "Unknown"))
                .toList();
    }

    /** An extreme, such as MaxRSS, with where it was, and the average to go with it. */
    private void addMeasure(String title, Measure measure, int width, int nodeWidth, int taskWidth, int averageWidth) {
        Function<StepUse, Optional<Amount>> extreme =
                use -> title.startsWith("Min") ? use.least(measure) : use.most(measure);
        fields.add(Field.<Amount>text(title, width, amount -> write(measure, amount.value()))
                .of(extreme));
        fields.add(Field.text(
                title + "Node",
                nodeWidth,
                use -> extreme.apply(use).map(Amount::node).orElse("")));
        fields.add(Field.number(
                title + "Task",
                taskWidth,
                use -> extreme.apply(use).<Object>map(Amount::task).orElse("")));
        fields.add(Field.text(
                "Ave" + title.substring("Max".length()),
                averageWidth,
                use -> use.average(measure).map(value -> write(measure, value)).orElse("")));
    }

    private void addLists(String prefix, List<Measure> measures, int width) {
        addAmounts(prefix + "Ave", width, measures, StepUse::average);
        addAmounts(prefix + "Tot", width, measures, StepUse::total);
        Map.<String, Reading<Amount>>of("Max", StepUse::most, "Min", StepUse::least)
                .forEach((name, extreme) -> {
                    int wider = width + "Node".length();
                    addAmounts(
                            prefix + name,
                            width,
                            measures,
                            (use, measure) -> extreme.apply(use, measure).map(Amount::value));
                    addList(
                            prefix + name + "Node",
                            wider,
                            measures,
                            (use, measure) -> extreme.apply(use, measure).map(Amount::node));
                    addList(
                            prefix + name + "Task",
                            wider,
                            measures,
                            (use, measure) -> extreme.apply(use, measure).map(Amount::task));
                });
    }

    private void addAmounts(String title, int width, List<Measure> measures, Reading<Long> amount) {
        addList(
                title,
                width,
                measures,
                (use, measure) -> amount.apply(use, measure).map(value -> write(measure, value)));
    }

    /** "cpu=00:01:30,mem=3216K". */
    private <T> void addList(String title, int width, List<Measure> measures, Reading<T> reading) {
        fields.add(Field.text(
                title,
                width,
                use -> measures.stream()
                        .flatMap(measure ->
                                reading.apply(use, measure).map(value -> name(measure) + "=" + value).stream())
                        .collect(joining(","))));
    }

    private String write(Measure measure, long value) {
        return switch (measure) {
            case CPU -> Times.full(Duration.ofMillis(value));
            case PAGES, ENERGY, GPU_UTILISATION -> Long.toString(value);
            case READ, WRITTEN -> units.bytes(value);
            case GPU_MEMORY -> units.bytes(value >> 20 << 20);
            // An average need not be a whole number of the kibibytes in which it was measured.
            case MEMORY, VIRTUAL -> units.bytes(value >> 10 << 10);
        };
    }

    /** Unlike a size, energy moves to a larger unit whenever it can: 95240 is "95.24K". */
    private static String inThousands(long joules, Units units) {
        int suitable = units.converts()
                ? Math.min(PREFIXES.length(), (Long.toString(joules).length() - 1) / 3)
                : 0;
        int power = joules == 0 ? 0 : requireNonNullElse(units.chosen(), suitable);
        BigDecimal number = BigDecimal.valueOf(joules, 3 * power).stripTrailingZeros();
        return number.setScale(number.scale() > 0 ? 2 : 0, RoundingMode.HALF_EVEN)
                        .toPlainString()
                + (power == 0 ? "" : PREFIXES.charAt(power - 1));
    }

    private static String name(Measure measure) {
        return switch (measure) {
            case CPU -> "cpu";
            case READ, WRITTEN -> "fs/disk";
            case ENERGY -> "energy";
            case GPU_MEMORY -> "gres/gpumem";
            case GPU_UTILISATION -> "gres/gpuutil";
            case MEMORY -> "mem";
            case PAGES -> "pages";
            case VIRTUAL -> "vmem";
        };
    }
}
