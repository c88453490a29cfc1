package berth.sweep;

import berth.engine.Engine;
import berth.model.JobRef;
import berth.slurm.JobRefs;
import java.util.Comparator;
import java.util.Optional;

/** Jobs as berth's own commands take them: by id, or as "last" and "last_3" for the user's latest. */
public final class JobNames {
    /** For the names of one array's tasks. */
    public static final Comparator<String> IN_ORDER =
            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

    private static final String LAST = "last";

    private JobNames() {}

    public static Optional<JobRef> parse(String name, Engine engine) {
        if (!name.regionMatches(true, 0, LAST, 0, LAST.length())) {
            return JobRefs.parse(name);
        }
        String tasks = name.substring(LAST.length());
        return JobRefs.parse("1" + tasks)
                .filter(_ -> tasks.isEmpty() || tasks.startsWith("_"))
                .map(ref -> new JobRef(engine.latest(), ref.tasks()));
    }
}
