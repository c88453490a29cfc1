package berth.site;

import berth.model.Confinement;
import berth.model.Confinement.Cgroups;
import berth.model.Confinement.Fence;
import berth.model.Confinement.MemoryRule;
import berth.site.toml.Section;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads local.toml's [confinement]. */
final class ConfinementTable {
    static final String KEY = "confinement";

    private static final String OUTSIDE = "outside_gpus";
    private static final String FENCED = "fenced_cgroups";

    /** Where systemd puts every login, and every user's own services. */
    private static final String LOGINS = "/user.slice";

    private static final int FEWEST_PROCESSES = 16;
    private static final int MOST_PROCESSES = 1 << 22;
    private static final Pattern GPU_ID = Pattern.compile("[\\w.:-]{1,100}");
    private static final Pattern CGROUP = Pattern.compile("(/(?!\\.\\.?(/|$))[^/\\p{Cntrl}]+)+");

    private ConfinementTable() {}

    static Confinement read(Section top, boolean shared, Path deviceRoot) {
        Section table = table(top);
        return new Confinement(
                table.choice("cgroups", Cgroups.values()).orElse(shared ? Cgroups.ALWAYS : Cgroups.DELEGATED),
                table.choice("memory", MemoryRule.values()).orElse(shared ? MemoryRule.ALWAYS : MemoryRule.ASKED),
                table.number("max_processes", FEWEST_PROCESSES, MOST_PROCESSES).orElse(null),
                fence(top),
                deviceRoot);
    }

    static @Nullable Fence fence(Section top) {
        Section table = table(top);
        List<String> cgroups = table.texts(FENCED, CGROUP, "cgroups below the top, such as [\"" + LOGINS + "\"]");
        if (table.has(OUTSIDE)) {
            return new Fence(gpus(table), table.has(FENCED) ? cgroups : List.of(LOGINS));
        }
        if (table.has(FENCED)) {
            throw table.problem(
                    FENCED, "needs " + OUTSIDE + " beside it; to leave no GPU open, write " + OUTSIDE + " = []");
        }
        return null;
    }

    private static Section table(Section top) {
        return top.section(KEY, "[confinement]")
                .orElse(Section.EMPTY)
                .allowing("cgroups", "memory", "max_processes", OUTSIDE, FENCED);
    }

    private static List<String> gpus(Section table) {
        return table.hasNumbers(OUTSIDE)
                ? table.numbers(OUTSIDE, 0, 9999).orElseThrow().stream()
                        .map(String::valueOf)
                        .toList()
                : table.texts(OUTSIDE, GPU_ID, "indices, such as [6, 7], or of ids in quotes");
    }
}
