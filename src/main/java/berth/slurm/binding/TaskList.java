package berth.slurm.binding;

import static java.util.Objects.requireNonNullElse;

import berth.model.StepRequest;
import berth.model.Text;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The list of a binding such as {@code map_cpu:0,4*2} or {@code mask_gpu:0x3,0xc}: some numbers for each task on a node,
 * starting over when they run out.
 */
public record TaskList(List<List<Integer>> entries) {
    private static final Pattern NUMBER = Pattern.compile("(\\d{1,5}|0x\\p{XDigit}{1,4})(?:\\*([1-9]\\d{0,3}))?");
    private static final Pattern MASK = Pattern.compile("(?:0x)?(\\p{XDigit}{1,2048})(?:\\*([1-9]\\d{0,3}))?");

    public TaskList {
        entries = List.copyOf(entries);
    }

    /** {@code type} is what stands before the list, and starts with "map" or "mask". Empty if the list is malformed. */
    static Optional<TaskList> parse(String type, String text) {
        boolean masks = type.startsWith("mask");
        var entries = new ArrayList<List<Integer>>();
        for (String entry : Text.split(text, ',')) {
            Matcher parts = (masks ? MASK : NUMBER).matcher(entry);
            if (!parts.matches()) {
                return Optional.empty();
            }
            if (entries.size() < StepRequest.MOST_TASKS) {
                entries.addAll(Collections.nCopies(
                        Integer.parseInt(requireNonNullElse(parts.group(2), "1")),
                        masks ? bits(parts.group(1)) : List.of(number(parts.group(1)))));
            }
        }
        return Optional.of(new TaskList(entries));
    }

    /** "0x5" for 0 and 2. */
    public static String mask(Collection<Integer> members) {
        BigInteger mask = BigInteger.ZERO;
        for (int member : members) {
            mask = mask.setBit(member);
        }
        return "0x" + mask.toString(16);
    }

    List<Integer> of(int localTask) {
        return entries.get(localTask % entries.size());
    }

    private static int number(String text) {
        return text.startsWith("0x") ? Integer.decode(text) : Integer.parseInt(text);
    }

    private static List<Integer> bits(String hexadecimal) {
        var mask = new BigInteger(hexadecimal, 16);
        return IntStream.range(0, mask.bitLength())
                .filter(mask::testBit)
                .boxed()
                .toList();
    }
}
