package berth.slurm.option;

import berth.model.Caller;
import berth.model.Problem;
import berth.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The {@code --propagate} option: which of the caller's resource limits a job gets. */
public final class Propagation {
    /** In the kernel's order. */
    private static final List<String> LIMITS =
            List.of("CPU", "FSIZE", "DATA", "STACK", "CORE", "RSS", "NPROC", "NOFILE", "MEMLOCK", "AS");

    private Propagation() {}

    /** As in {@link Program}. Those that are not handed on are lifted as far as the machine allows. */
    public static List<Long> limits(Arguments options, Caller caller) {
        Set<String> kept = options.value("propagate", Propagation::names).orElse(Set.copyOf(LIMITS));
        var limits = new ArrayList<>(caller.limits());
        for (int i = 0; i < Math.min(limits.size(), LIMITS.size()); i++) {
            if (!kept.contains(LIMITS.get(i))) {
                limits.set(i, -1L);
            }
        }
        return limits;
    }

    static Set<String> names(String text) {
        if (text.isEmpty() || text.equals("ALL")) {
            return Set.copyOf(LIMITS);
        }
        List<String> names = text.equals("NONE") ? List.of() : Text.words(text.replace("RLIMIT_", ""), ',');
        for (String name : names) {
            if (!LIMITS.contains(name)) {
                throw new Problem("Bad rlimit name: %s\n--propagate=%s is not valid.\ngive ALL, NONE or some of %s"
                        .formatted(Text.printable(name), Text.printable(text), String.join(",", LIMITS)));
            }
        }
        return Set.copyOf(names);
    }
}
