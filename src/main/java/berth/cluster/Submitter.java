package berth.cluster;

import berth.engine.Receipt;
import berth.engine.Unreachable;
import berth.model.JobId;
import berth.model.Problem;
import berth.slurm.option.Arguments;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Queues an order once. A busy controller may act on a request long after sbatch has given up on it, even after a look
 * at the queue has found nothing. So the job's comment holds the order's key, and a second try is queued held. It is
 * released only if the first has still not appeared by then.
 */
final class Submitter {
    private static final int MOST_ROUNDS = 5;

    /** By default Slurm forgets a job 5 minutes after its end, and then an empty queue no longer shows that none ran. */
    private static final Duration REMEMBERED = Duration.ofMinutes(4);

    private static final String AGAIN = ":again";

    /** A job that has the order's key. */
    private record Copy(JobId job, boolean isRetry) {}

    private final Sbatch sbatch;
    private final Slurm slurm;
    private final Arguments options;
    private final String mark;
    private final Instant began = Instant.now();
    private final Consumer<String> warnings;

    Submitter(Sbatch sbatch, Slurm slurm, Consumer<String> warnings) {
        this.sbatch = sbatch;
        this.slurm = slurm;
        this.options = sbatch.order().inForce();
        this.mark = "berth:" + sbatch.order().key();
        this.warnings = warnings;
    }

    Receipt submit() {
        // Some sites read the comment, so a user's own is left as it is. Nor is it known which cluster to look on.
        boolean findable = !options.has("comment") && !options.has("clusters");
        if (findable && sbatch.order().mayBeRepeat()) {
            List<Copy> earlier = copies().orElseThrow(
                            () -> new Unreachable("squeue did not say whether this job is queued already"));
            if (!earlier.isEmpty()) {
                return new Receipt(keepOne(earlier), List.of(), List.of());
            }
        }
        LoginNode.Reply reply = sbatch.run(findable ? List.of("--comment=" + mark) : List.of());
        if (!reply.isOutOfTouch()) {
            Sbatch.Queued queued = Sbatch.read(reply);
            queued.cluster().ifPresent(slurm::turnTo);
            return queued.receipt();
        }
        if (!findable) {
            throw unsure(reply, "");
        }
        warnings.accept(reply.complaint() + "; finding out whether the job was queued");
        return new Receipt(recover(reply), List.of(), List.of());
    }

    private JobId recover(LoginNode.Reply first) {
        var pace = new Pace();
        LoginNode.Reply second = null;
        for (int round = 1; round <= MOST_ROUNDS; round++) {
            pace.rest();
            Optional<List<Copy>> copies = copies();
            if (copies.isEmpty()) {
                continue;
            }
            if (!copies.get().isEmpty()) {
                return keepOne(copies.get());
            }
            if (second != null && second.status() == 0) {
                tell("scancel", Sbatch.read(second).receipt().job().toString());
                throw unsure(first, "\nthis site rewrites jobs' comments, by which berth would find the job");
            }
            if (second == null && round < MOST_ROUNDS && Instant.now().isBefore(began.plus(REMEMBERED))) {
                second = tryAgainHeld();
            }
        }
        throw unsure(
                first, second == null ? "" : "\nberth tried once more with --hold; scancel that copy if it appears");
    }

    private LoginNode.Reply tryAgainHeld() {
        LoginNode.Reply reply = sbatch.run(List.of("--hold", "--comment=" + mark + AGAIN));
        if (reply.status() != 0 && !reply.isOutOfTouch()) {
            throw new Problem(reply.complaint());
        }
        return reply;
    }

    /** Only the first try can have started, so it is the one to keep if it is there. */
    private JobId keepOne(List<Copy> copies) {
        Copy kept = Collections.min(copies, Comparator.comparing(Copy::isRetry));
        copies.stream().filter(copy -> !copy.equals(kept)).forEach(spare -> tell("scancel", spare.job.toString()));
        if (kept.isRetry && !options.has("hold")) {
            tell("scontrol", "release", kept.job.toString());
        }
        return kept.job;
    }

    private void tell(String... words) {
        LoginNode.Reply reply = slurm.ask(List.of(words));
        if (reply.status() != 0) {
            warnings.accept(reply.complaint() + "\na job is left held; run: " + String.join(" ", words));
        }
    }

    /** Empty if Slurm did not say. */
    private Optional<List<Copy>> copies() {
        var table = new Table("ArrayJobID Comment");
        LoginNode.Reply reply =
                slurm.ask(List.of("squeue", "--me", "--all", "--states=all", "--noheader", table.forSqueue()));
        if (reply.status() != 0) {
            return Optional.empty();
        }
        return Optional.of(table.read(reply.out()).stream()
                .filter(row -> row.text("Comment").contains(mark))
                .flatMap(row -> JobId.parse(row.text("ArrayJobID"))
                        .map(job -> new Copy(job, row.text("Comment").contains(mark + AGAIN)))
                        .stream())
                .distinct()
                .toList());
    }

    private static Problem unsure(LoginNode.Reply reply, String detail) {
        return new Unreachable(reply.complaint() + detail
                + "\nSlurm may have queued the job all the same; look with `squeue --me` before you try again");
    }
}
