package berth.advice.why;

import berth.engine.Snapshot;
import berth.model.Dependencies;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Text;
import berth.slurm.JobText;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The jobs that one job depends on. */
public record Prerequisites(Snapshot snapshot, Job job) {
    private static final int MOST_NAMED = 5;

    /** An explanation names only a few. */
    private static final int MOST_LOOKED_UP = 100;

    /** Those that have ended in a way that dooms one of these jobs. An {@link Explainer} needs them in its snapshot. */
    public static Stream<JobId> failed(List<Job> jobs) {
        return jobs.stream()
                .flatMap(job -> Stream.ofNullable(job.request().queueing().dependencies()))
                .flatMap(dependencies -> dependencies.conditions().stream())
                .filter(Dependencies.Condition::failed)
                .flatMap(condition -> Stream.ofNullable(condition.job()))
                .map(JobRef::id)
                .distinct()
                .limit(MOST_LOOKED_UP);
    }

    boolean includes(Job other) {
        return conditions().anyMatch(condition -> !condition.failed() && names(condition, other));
    }

    /** Where each of them stands, but for those that run. */
    List<String> notes() {
        return conditions()
                .flatMap(condition -> snapshot.jobs().stream()
                        .filter(other -> names(condition, other))
                        .flatMap(other -> note(condition, other).stream()))
                .distinct()
                .limit(MOST_NAMED)
                .toList();
    }

    private Optional<String> note(Dependencies.Condition condition, Job other) {
        String id = JobText.id(other);
        if (other.state() == JobState.PENDING && !condition.failed()) {
            return Optional.of("job %s waits too; `berth why %s` says why".formatted(id, other.family()));
        }
        boolean completed = other.state() == JobState.COMPLETED;
        boolean toBlame = condition.failed()
                && other.state().isFinal()
                && !other.runsAgain()
                && completed == (condition.type() == Dependencies.Type.AFTERNOTOK);
        if (!toBlame) {
            return Optional.empty();
        }
        return Optional.of(
                completed
                        ? "it needs job " + id + " to fail, and that has completed"
                        : "it needs job %s to complete, and that ended as %s; `berth why %s` says why"
                                .formatted(
                                        id,
                                        other.state(),
                                        Text.shellQuoted(JobRef.exactly(other).toString())));
    }

    private boolean names(Dependencies.Condition condition, Job other) {
        if (condition.job() == null) {
            return !other.state().isFinal()
                    && other.origin().user().is(job.origin().user())
                    && other.request().name().equals(job.request().name())
                    && (other.state().holdsResources() || other.id().compareTo(job.id()) < 0);
        }
        boolean otherTask = condition.type() == Dependencies.Type.AFTERCORR
                && job.array() != null
                && other.array() != null
                && job.array().indices().and(other.array().indices()).isEmpty();
        return condition.job().matches(other) && !otherTask;
    }

    private Stream<Dependencies.Condition> conditions() {
        return Optional.ofNullable(job.request().queueing().dependencies()).stream()
                .flatMap(all -> all.conditions().stream());
    }
}
