package berth.advice.check.body;

import berth.advice.check.Subject;
import java.util.Optional;

/** What is certain about the memory that a script's programs need. */
public final class MemoryNeed {
    private static final int LEAST_MEGABYTES = 32;

    private MemoryNeed() {}

    /** Whether the job is sure to run out of memory with this value for --mem, --mem-per-cpu or --mem-per-gpu. */
    public static boolean exceeds(Subject subject, String option, int megabytes) {
        return JobShape.of(subject)
                .filter(job -> shares(job, option)
                        .filter(shares -> shares <= LEAST_MEGABYTES / megabytes)
                        .isPresent())
                .flatMap(job -> Body.of(subject).map(body -> body.certain().anyMatch(call -> isHeavy(call, job))))
                .orElse(false);
    }

    /** How many times the job may get the size on one node. */
    private static Optional<Long> shares(JobShape job, String option) {
        return switch (option) {
            case "mem-per-cpu" -> job.cpus();
            case "mem-per-gpu" -> job.mostGpusOnANode().map(Long::valueOf);
            default -> Optional.of(1L);
        };
    }

    /** Python by itself is small, and no library that drives a GPU is. */
    private static boolean isHeavy(Call call, JobShape job) {
        return !Payload.isChore(call)
                && (call.kind() == Call.Kind.TRAINER
                        || call.is("Rscript", "julia", "matlab", "jupyter")
                        || (Calls.isPython(call.name()) && job.asksForGpus()));
    }
}
