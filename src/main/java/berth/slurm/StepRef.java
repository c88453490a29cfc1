package berth.slurm;

import java.util.stream.Collectors;
import berth.model.Job;
import berth.model.JobId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.Set;
import berth.model.Step;
/**
 * An item in a list of jobs to show: "12", "12_3" or "12_[1-3]", or one of its steps, as in "12_3.batch".
 *
 * @param step as in {@link Step#label}; null for the job with all its steps
 */
public record StepRef(JobRef job, @Nullable String step) {
    private static final Pattern STEP = Pattern.compile("\\d{1,9}|batch|extern|interactive");

    public static Optional<StepRef> parse(String text) {
        int dot = text.indexOf('.');
        String step = dot < 0 ? null : text.substring(dot + 1);
        if (step != null && !STEP.matcher(step).matches()) {
            return Optional.empty();
        }
        return JobRefs.tryParse(dot < 0 ? text : text.substring(0, dot))
                .filter(job -> job.id().number() > 0)
                .map(job -> new StepRef(job, step));
    }

    public static Set<JobId> ids(List<StepRef> refs) {
        return refs.stream().map(ref -> ref.job.id()).collect(Collectors.toSet());
    }

    public boolean matches(Job owner, Step other) {
        return job.matches(owner) && (step == null || step.equals(other.label()));
    }
}
