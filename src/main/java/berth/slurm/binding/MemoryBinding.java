package berth.slurm.binding;

import berth.model.Problem;
import berth.model.Text;
import berth.slurm.ValueHelp;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The value of {@code --mem-bind}: which NUMA domains each task takes its memory from.
 *
 * @param list null unless the type is a map or a mask
 * @param prefers whether the task may go on to other domains when its own is full
 * @param sorts whether it asks for free pages to be sorted, which only Xeon Phi could do
 * @param variables those that tell the tasks of it
 */
public record MemoryBinding(
        Type type,
        @Nullable TaskList list,
        boolean prefers,
        boolean sorts,
        boolean verbose,
        Map<String, String> variables) {
    public static final String FORMS = "none, local, rank, map_mem:LIST or mask_mem:LIST";
    private static final String ADVICE = FORMS + ", perhaps after \"verbose,\" or \"prefer,\"";
    private static final String VARIABLE = "SLURM_MEM_BIND";

    public enum Type {
        UNSAID,
        NONE,
        LOCAL,
        RANK,
        MAP_MEM,
        MASK_MEM
    }

    public static MemoryBinding parse(String value) {
        if (BindingWords.asksForHelp(value)) {
            throw new ValueHelp("--mem-bind takes " + ADVICE, 255);
        }
        return BindingWords.parse(value, Set.of("verbose", "quiet", "prefer", "sort", "nosort"))
                .flatMap(words -> words.typeAmong(Type.values()).map(type -> of(type, words)))
                .orElseThrow(() -> new Problem(
                        "unrecognized --mem-bind argument \"%s\"\ngive %s".formatted(Text.printable(value), ADVICE)));
    }

    private static MemoryBinding of(Type type, BindingWords words) {
        boolean prefers = words.flags().contains("prefer");
        var variables = new TreeMap<>(words.variables(VARIABLE));
        if (prefers) {
            variables.put(VARIABLE + "_PREFER", "prefer");
        }
        return new MemoryBinding(
                type, words.tasks().orElse(null), prefers, words.flags().contains("sort"), words.verbose(), variables);
    }

    /** Whether it asks for a binding, and not merely for a report or for none. */
    public boolean binds() {
        return type != Type.UNSAID && type != Type.NONE;
    }
}
