package berth.slurm;

import berth.model.JobState;
import berth.model.Problem;
import berth.model.Text;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/** Reads the lists of job states that squeue and sacct filter by. */
public final class StateNames {
    /** Slurm's states that no job of berth's is ever in. Tools ask for them all the same. */
    private static final Set<String> NEVER_REACHED = Set.of(
            "S",
            "SUSPENDED",
            "BF",
            "BOOT_FAIL",
            "CF",
            "CONFIGURING",
            "RS",
            "RESIZING",
            "RD",
            "RESV_DEL_HOLD",
            "RF",
            "REQUEUE_FED",
            "RH",
            "REQUEUE_HOLD",
            "RV",
            "REVOKED",
            "SI",
            "SIGNALING",
            "SE",
            "SPECIAL_EXIT",
            "SO",
            "STAGE_OUT",
            "ST",
            "STOPPED");

    private StateNames() {}

    public static Set<JobState> parse(List<String> names, Function<String, Problem> unknown) {
        Set<JobState> states = EnumSet.noneOf(JobState.class);
        for (String name : names) {
            if (name.equalsIgnoreCase("all")) {
                states.addAll(EnumSet.allOf(JobState.class));
            } else if (!NEVER_REACHED.contains(name.toUpperCase(Locale.ROOT))) {
                states.add(JobText.state(name).orElseThrow(() -> unknown.apply(Text.printable(name))));
            }
        }
        return states;
    }
}
