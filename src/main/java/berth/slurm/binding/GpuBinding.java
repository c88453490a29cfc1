package berth.slurm.binding;

import berth.model.Text;
import berth.slurm.option.BadOption;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The value of {@code --gpu-bind}: which of a step's GPUs on a node each task there sees. */
public record GpuBinding(Rule rule, boolean verbose) {
    public static final String FORMS = "none, closest, single:N, per_task:N, map_gpu:LIST, mask_gpu:LIST or tile";
    private static final Pattern COUNTED = Pattern.compile("(single|per_task):([1-9]\\d{0,5})");
    private static final Pattern LISTED = Pattern.compile("(map_gpu|mask_gpu):(.*)");

    public sealed interface Rule {}

    /** Every task sees them all. */
    public record None() implements Rule {}

    /** Those nearest to the task's cores. */
    public record Closest() implements Rule {}

    /** One GPU, which this many neighbouring tasks share. */
    public record Single(int tasks) implements Rule {}

    public record PerTask(int gpus) implements Rule {}

    /** From map_gpu or mask_gpu. It counts the step's GPUs from 0, as Slurm does where cgroups hide the others. */
    public record Listed(TaskList places) implements Rule {}

    /** berth's own: the tile that {@code berth pin --cell tile} would give the task. */
    public record Tile() implements Rule {}

    public static GpuBinding parse(String value) {
        String text = value.toLowerCase(Locale.ROOT);
        boolean verbose = text.startsWith("verbose,");
        return rule(verbose ? text.substring("verbose,".length()) : text)
                .map(rule -> new GpuBinding(rule, verbose))
                .orElseThrow(() -> new BadOption(
                        BadOption.Kind.VALUE,
                        "Invalid --gpu-bind argument: gpu:" + Text.printable(value) + "\ngive " + FORMS));
    }

    private static Optional<Rule> rule(String text) {
        Matcher counted = COUNTED.matcher(text);
        if (counted.matches()) {
            int count = Integer.parseInt(counted.group(2));
            return Optional.of(counted.group(1).equals("single") ? new Single(count) : new PerTask(count));
        }
        Matcher listed = LISTED.matcher(text);
        if (listed.matches()) {
            return TaskList.parse(listed.group(1), listed.group(2)).map(Listed::new);
        }
        return switch (text) {
            case "none" -> Optional.of(new None());
            case "closest" -> Optional.of(new Closest());
            case "tile" -> Optional.of(new Tile());
            default -> Optional.empty();
        };
    }
}
