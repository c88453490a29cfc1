package berth.slurm;

import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Jobs as people name them: "12", "12_3", "12_[1-3]" or "12_*", and their steps, as in "12.0" or "12_3.batch". */
public final class JobRefs {
    private static final Pattern JOB = Pattern.compile("(\\d{1,18})(?:_(?:\\*|(\\d{1,9})|\\[([\\d,:-]+)(?:%\\d+)?]))?");
    private static final Pattern STEP = Pattern.compile("\\d{1,9}|batch|extern|interactive");

    /** {@code step} is what follows the dot, as in {@link Step#label}, or null for the whole job. */
    public record WithStep(JobRef job, @Nullable String step) {}

    private JobRefs() {}

    public static Optional<JobRef> parse(String text) {
        Matcher job = JOB.matcher(text);
        if (!job.matches()) {
            return Optional.empty();
        }
        var id = new JobId(Long.parseLong(job.group(1)));
        String tasks = job.group(2) != null ? job.group(2) : job.group(3);
        return tasks == null
                ? Optional.of(JobRef.of(id))
                : IndexLists.parse(tasks).map(indices -> new JobRef(id, indices));
    }

    public static Optional<WithStep> parseWithStep(String text) {
        int dot = text.indexOf('.');
        String step = dot < 0 ? null : text.substring(dot + 1);
        if (step != null && !STEP.matcher(step).matches()) {
            return Optional.empty();
        }
        return parse(dot < 0 ? text : text.substring(0, dot)).map(job -> new WithStep(job, step));
    }

    /** The items of a list such as "12,13_[1,3]", in which a comma in brackets separates nothing. */
    public static List<String> split(String list) {
        var items = new ArrayList<String>();
        boolean inBrackets = false;
        for (int start = 0, i = 0; i <= list.length(); i++) {
            char c = i < list.length() ? list.charAt(i) : ',';
            inBrackets = c == '[' || (inBrackets && c != ']' && i < list.length());
            if (c == ',' && !inBrackets) {
                items.add(list.substring(start, i));
                start = i + 1;
            }
        }
        return items;
    }
}
