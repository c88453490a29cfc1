package berth.differential;

import berth.Lab;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Hides what differs from one run of a case to the next. Ids and dates keep their widths. */
final class Masks {
    private static final Pattern JOB_ID = Pattern.compile("(?<![0-9])(0*)(71[0-9]{5})(?![0-9])");
    private static final Pattern DATE = Pattern.compile("20[2-8]\\d-\\d\\d-\\d\\dT\\d\\d:\\d\\d(:\\d\\d)?");
    private static final Pattern HEADING_DATE =
            Pattern.compile("\\w{3} \\w{3} [ \\d]\\d \\d\\d:\\d\\d:\\d\\d 20\\d\\d");
    private static final Pattern SHELL_LINE = Pattern.compile("/lab/lines: line \\d+");

    /** Slurm tells these only with its affinity plug-in, which needs nodes with real CPUs. */
    private static final Pattern CPU_MASKS = Pattern.compile("(?m)^SLURM_CPU_BIND_(TYPE=mask_cpu:|LIST=0x.*)\\n");

    private final String root;
    private final Map<String, String> jobs = new HashMap<>();

    Masks(Lab lab) {
        root = lab.folder().getParent().toString();
    }

    String apply(String text) {
        String masked = SHELL_LINE.matcher(text.replace(root, "/lab")).replaceAll("bash");
        masked = DATE.matcher(masked)
                .replaceAll(
                        date -> "YYYY-MM-DDThh:mm:ss".substring(0, date.group().length()));
        masked = CPU_MASKS.matcher(masked).replaceAll("");
        masked = HEADING_DATE.matcher(masked).replaceAll("Day Mon DD hh:mm:ss YYYY");
        return JOB_ID.matcher(masked)
                .replaceAll(id ->
                        id.group(1) + jobs.computeIfAbsent(id.group(2), _ -> "JOB%04d".formatted(jobs.size() + 1)));
    }
}
