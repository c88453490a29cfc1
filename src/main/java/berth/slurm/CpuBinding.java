package berth.slurm;

import static java.util.Objects.requireNonNullElse;

import berth.model.Problem;
import berth.model.Step;
import berth.model.StepRequest;
import berth.model.Text;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The value of {@code --cpu-bind}: which of a step's CPUs on a node each task there may use.
 *
 * @param type as Slurm writes it in SLURM_CPU_BIND_TYPE; empty if only the verbosity was given
 * @param list what follows a type that ends in a colon
 */
public record CpuBinding(boolean verbose, String type, String list) {
    private static final Pattern FORM = Pattern.compile(
            "(?:(q|quiet|v|verbose)(?:,|$))?(?:(no|none|rank|threads?|cores?|sockets?|ldoms?|boards?|rank_ldom)"
                    + "|(map|mask)_?(cpu|ldom)[:=]([0-9a-fx*,]+?))?(?:,(q|quiet|v|verbose))?");
    private static final Pattern CPU = Pattern.compile("(\\d{1,5}|0x\\p{XDigit}{1,4})(?:\\*([1-9]\\d{0,2}))?");
    private static final Pattern MASK = Pattern.compile("(?:0x)?(\\p{XDigit}{1,2048})(?:\\*([1-9]\\d{0,2}))?");
    private static final Set<String> BY_TOPOLOGY =
            Set.of("sockets", "ldoms", "boards", "rank_ldom", "map_ldom:", "mask_ldom:");

    public static CpuBinding parse(String value) {
        Matcher form = FORM.matcher(value.toLowerCase(Locale.ROOT));
        if (!form.matches()) {
            throw unrecognized(value);
        }
        boolean verbose =
                Stream.of(form.group(1), form.group(6)).anyMatch(word -> word != null && word.startsWith("v"));
        if (form.group(3) == null) {
            String type = requireNonNullElse(form.group(2), "")
                    .replaceFirst("^no$", "none")
                    .replaceFirst("^(thread|core|socket|ldom|board)$", "$1s");
            return new CpuBinding(verbose, type, "");
        }
        var binding = new CpuBinding(verbose, form.group(3) + "_" + form.group(4) + ":", form.group(5));
        if (!Text.split(binding.list, ',').stream().allMatch(binding.itemForm().asMatchPredicate())) {
            throw unrecognized(value);
        }
        return binding;
    }

    /** Whether it goes by sockets or memory domains. */
    public boolean needsTopology() {
        return BY_TOPOLOGY.contains(type);
    }

    /** A list may name CPUs that the step does not have. */
    public List<Integer> cpusOf(Step.Task task, int cpusPerTask) {
        List<Integer> all = task.share().cpus();
        if (!list.isEmpty()) {
            List<List<Integer>> listed = listed();
            return listed.get(task.local() % listed.size());
        }
        if (type.equals("none") || (type.isEmpty() && cpusPerTask == 0)) {
            return all;
        }
        int each = Math.min(
                all.size(),
                cpusPerTask > 0
                        ? cpusPerTask
                        : Math.max(1, all.size() / task.share().tasks()));
        int start = task.local() % (all.size() / each) * each;
        return all.subList(start, start + each);
    }

    public Map<String, String> variables() {
        String verbosity = verbose ? "verbose" : "quiet";
        return Map.of(
                "SLURM_CPU_BIND", type.isEmpty() ? verbosity : verbosity + "," + type + list,
                "SLURM_CPU_BIND_VERBOSE", verbosity,
                "SLURM_CPU_BIND_TYPE", type,
                "SLURM_CPU_BIND_LIST", list);
    }

    private Pattern itemForm() {
        return type.startsWith("map") ? CPU : MASK;
    }

    private List<List<Integer>> listed() {
        var tasks = new ArrayList<List<Integer>>();
        for (String text : Text.split(list, ',')) {
            Matcher item = itemForm().matcher(text);
            if (item.matches() && tasks.size() < StepRequest.MOST_TASKS) {
                tasks.addAll(Collections.nCopies(
                        Integer.parseInt(requireNonNullElse(item.group(2), "1")), cpusIn(item.group(1))));
            }
        }
        return tasks;
    }

    private List<Integer> cpusIn(String number) {
        if (type.startsWith("map")) {
            return List.of(number.startsWith("0x") ? Integer.decode(number) : Integer.valueOf(number));
        }
        var mask = new BigInteger(number, 16);
        return IntStream.range(0, mask.bitLength())
                .filter(mask::testBit)
                .boxed()
                .toList();
    }

    private static Problem unrecognized(String value) {
        return new Problem("unrecognized --cpu-bind argument \"" + Text.printable(value)
                + "\"\ngive none, cores, threads, rank, map_cpu:LIST or mask_cpu:LIST, perhaps after \"verbose,\"");
    }
}
