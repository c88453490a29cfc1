package berth.slurm.binding;

import berth.model.Problem;
import berth.model.Text;
import berth.slurm.ValueHelp;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The value of {@code --cpu-bind}: which of a step's CPUs on a node each task there may use.
 *
 * @param list null unless the type is a map or a mask
 * @param variables those that tell the tasks of it
 */
public record CpuBinding(Type type, @Nullable TaskList list, boolean verbose, Map<String, String> variables) {
    public static final String FORMS = "none, threads, cores, sockets, ldoms, rank, rank_ldom, map_cpu:LIST,"
            + " mask_cpu:LIST, map_ldom:LIST or mask_ldom:LIST";

    private static final String ADVICE = FORMS + ", perhaps after \"verbose,\"";

    /** An "ldom" is a NUMA domain. */
    public enum Type {
        UNSAID,
        NONE,
        THREADS,
        CORES,
        SOCKETS,
        LDOMS,
        RANK,
        RANK_LDOM,
        MAP_CPU,
        MASK_CPU,
        MAP_LDOM,
        MASK_LDOM
    }

    public static CpuBinding parse(String value) {
        if (BindingWords.asksForHelp(value)) {
            throw new ValueHelp("--cpu-bind takes " + ADVICE, 1);
        }
        return BindingWords.parse(value, Set.of("verbose", "quiet"))
                .flatMap(words -> words.typeAmong(Type.values())
                        .map(type -> new CpuBinding(
                                type, words.tasks().orElse(null), words.verbose(), words.variables("SLURM_CPU_BIND"))))
                .orElseThrow(() -> new Problem(
                        "unrecognized --cpu-bind argument \"%s\"\ngive %s".formatted(Text.printable(value), ADVICE)));
    }

    /** Whether it asks for a binding, and not merely for a report or for none. */
    public boolean binds() {
        return type != Type.UNSAID && type != Type.NONE;
    }
}
