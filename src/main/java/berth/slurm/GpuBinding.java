package berth.slurm;

import static java.util.Objects.requireNonNullElse;

import berth.model.Text;
import berth.slurm.option.BadOption;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The value of {@code --gpu-bind}: which of a step's GPUs on a node each task there sees. */
public record GpuBinding(Rule rule, boolean verbose) {
    public sealed interface Rule {}

    /** Every task sees them all. */
    public record None() implements Rule {}

    /** Those nearest to the task's cores. */
    public record Closest() implements Rule {}

    /** One GPU, which this many neighbouring tasks share. */
    public record Single(int tasks) implements Rule {}

    public record PerTask(int gpus) implements Rule {}

    /** From map_gpu or mask_gpu: the indices for each task on a node, starting over when they run out. */
    public record Listed(List<List<Integer>> indices) implements Rule {
        public Listed {
            indices = List.copyOf(indices);
        }
    }

    private static final int LONGEST_LIST = 10_000;
    private static final Pattern COUNTED = Pattern.compile("(single|per_task):([1-9]\\d{0,5})");
    private static final Pattern INDEX = Pattern.compile("(\\d{1,4}|0x\\p{XDigit}{1,3})(?:\\*([1-9]\\d{0,3}))?");
    private static final Pattern MASK = Pattern.compile("(?:0x)?(\\p{XDigit}{1,32})(?:\\*([1-9]\\d{0,3}))?");

    public static GpuBinding parse(String value) {
        String text = value.toLowerCase(Locale.ROOT);
        boolean verbose = text.startsWith("verbose,");
        return rule(verbose ? text.substring("verbose,".length()) : text)
                .map(rule -> new GpuBinding(rule, verbose))
                .orElseThrow(() -> new BadOption(
                        BadOption.Kind.VALUE,
                        "Invalid --gpu-bind argument: gpu:" + Text.printable(value)
                                + "\ngive none, closest, single:N, per_task:N, map_gpu:LIST or mask_gpu:LIST"));
    }

    private static Optional<Rule> rule(String text) {
        Matcher counted = COUNTED.matcher(text);
        if (counted.matches()) {
            int count = Integer.parseInt(counted.group(2));
            return Optional.of(counted.group(1).equals("single") ? new Single(count) : new PerTask(count));
        }
        String list = text.substring(text.indexOf(':') + 1);
        if (text.startsWith("map_gpu:")) {
            return listed(list, INDEX, GpuBinding::index);
        }
        if (text.startsWith("mask_gpu:")) {
            return listed(list, MASK, GpuBinding::bits);
        }
        return switch (text) {
            case "none" -> Optional.of(new None());
            case "closest" -> Optional.of(new Closest());
            default -> Optional.empty();
        };
    }

    private static Optional<Rule> listed(String list, Pattern form, Function<String, List<Integer>> indices) {
        var tasks = new ArrayList<List<Integer>>();
        for (String text : Text.split(list, ',')) {
            Matcher item = form.matcher(text);
            if (!item.matches() || tasks.size() > LONGEST_LIST) {
                return Optional.empty();
            }
            int repeats = Integer.parseInt(requireNonNullElse(item.group(2), "1"));
            tasks.addAll(Collections.nCopies(repeats, indices.apply(item.group(1))));
        }
        return Optional.of(new Listed(tasks));
    }

    private static List<Integer> index(String number) {
        return List.of(number.startsWith("0x") ? Integer.decode(number) : Integer.valueOf(number));
    }

    private static List<Integer> bits(String hexadecimal) {
        var mask = new BigInteger(hexadecimal, 16);
        return IntStream.range(0, mask.bitLength())
                .filter(mask::testBit)
                .boxed()
                .toList();
    }
}
