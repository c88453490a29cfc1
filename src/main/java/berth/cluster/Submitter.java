package berth.cluster;

import berth.engine.Host;
import berth.engine.Order;
import berth.engine.Receipt;
import berth.model.JobId;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.BatchScript;
import berth.slurm.LenientOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Hands an order to sbatch. A busy controller may queue a job and fail to say so in time, so the job's comment holds
 * the order's key, and sbatch runs again only if no job has it.
 */
final class Submitter {
    private static final int MOST_TRIES = 4;
    private static final Pattern QUEUED = Pattern.compile("(?m)^(?:Submitted batch job )?(\\d{1,18})(?:;(\\S+))?\n");
    private static final String RUN_ARGUMENTS = "#!/bin/sh\nexec \"$@\"\n";

    /** The last of sbatch's words, and its input. */
    private record Script(Optional<String> jobName, List<String> operands, String input) {}

    private final LoginNode node;
    private final Slurm slurm;
    private final Order order;
    private final Consumer<String> warnings;

    Submitter(LoginNode node, Slurm slurm, Order order, Consumer<String> warnings) {
        this.node = node;
        this.slurm = slurm;
        this.order = order;
        this.warnings = warnings;
    }

    String trial() {
        LoginNode.Reply reply = sbatch(List.of("--test-only"));
        if (reply.status() != 0) {
            throw new Problem(reply.complaint());
        }
        return String.join("\n", reply.remarks())
                .replaceAll("(?m)^sbatch: Job \\d+ to start at (.*?) (?:a )?using", "the job would start at $1 using");
    }

    Receipt submit() {
        // Some sites read the comment, so a user's own is left as it is. A job for another cluster cannot be looked
        // for.
        boolean findable = !order.inForce().has("comment") && !order.inForce().has("clusters");
        var pace = new Pace();
        for (int tries = 1; ; tries++) {
            Optional<List<JobId>> earlier = findable ? marked() : Optional.of(List.of());
            if (earlier.filter(jobs -> !jobs.isEmpty()).isPresent()) {
                return new Receipt(earlier.get().getFirst(), List.of(), List.of());
            }
            boolean surelyNew = earlier.isPresent() || tries == 1;
            LoginNode.Reply reply = surelyNew
                    ? sbatch(findable ? List.of("--parsable", "--comment=" + mark()) : List.of("--parsable"))
                    : LoginNode.Reply.none("squeue");
            if (!reply.isOutOfTouch()) {
                Receipt receipt = receipt(reply);
                if (tries > 1) {
                    cancelAllBut(receipt.job());
                }
                return receipt;
            }
            if (!findable || tries == MOST_TRIES) {
                throw new Problem(reply.complaint()
                        + "\nSlurm may have queued the job all the same; look with `squeue --me` before you try again");
            }
            warnings.accept(reply.complaint() + "; trying again");
            pace.rest();
        }
    }

    private Receipt receipt(LoginNode.Reply reply) {
        MatchResult queued = QUEUED.matcher(reply.out())
                .results()
                .reduce((_, last) -> last)
                .filter(_ -> reply.status() == 0)
                .orElseThrow(() -> new Problem(
                        reply.status() == 0
                                ? "sbatch gave no job id; it said: " + Text.printable(reply.out() + reply.errors())
                                : reply.complaint()));
        var notes = new ArrayList<String>();
        if (queued.group(2) != null) {
            slurm.turnTo(queued.group(2));
            notes.add("it is on the cluster %1$s; to attach to it later, set SLURM_CLUSTERS=%1$s"
                    .formatted(Text.shownWord(queued.group(2))));
        }
        QUEUED.matcher(reply.out())
                .replaceAll("")
                .lines()
                .filter(line -> !line.isBlank())
                .map(Text::printable)
                .forEach(notes::add);
        return new Receipt(JobId.parse(queued.group(1)).orElseThrow(), notes, reply.remarks());
    }

    private String mark() {
        return "berth:" + order.key();
    }

    /** The jobs that have this order's key; empty if Slurm did not say. */
    private Optional<List<JobId>> marked() {
        var table = new Table("ArrayJobID Comment");
        LoginNode.Reply reply =
                slurm.ask(List.of("squeue", "--me", "--all", "--states=all", "--noheader", table.forSqueue()));
        return Optional.of(reply)
                .filter(_ -> reply.status() == 0)
                .map(_ -> table.read(reply.out()).stream()
                        .filter(row -> row.text("Comment").contains(mark()))
                        .flatMap(row -> JobId.parse(row.text("ArrayJobID")).stream())
                        .distinct()
                        .toList());
    }

    /** A request that timed out may be acted on even after the look for its job. */
    private void cancelAllBut(JobId kept) {
        for (JobId twin : marked().orElse(List.of())) {
            if (!twin.equals(kept)) {
                slurm.ask(List.of("scancel", twin.toString()));
                warnings.accept("Slurm acted late on an earlier try, so its job " + twin + " was cancelled");
            }
        }
    }

    /** sbatch would not return from a {@code --wait} in the script, so there it is ended once it has named the job. */
    private LoginNode.Reply sbatch(List<String> own) {
        Script script = script();
        var words = new ArrayList<>(List.of("sbatch"));
        script.jobName.filter(_ -> !order.inForce().has("job-name")).ifPresent(name -> words.add("--job-name=" + name));
        words.addAll(own);
        words.addAll(LenientOptions.words(order.given().without("wait", "quiet", "parsable", "test-only", "verbose")));
        words.addAll(script.operands);
        Pattern enough = order.inForce().has("wait") ? QUEUED : null;
        return node.run(new LoginNode.Command(
                words, Slurm.variablesFor(order), order.caller().absolute("."), script.input, enough));
    }

    /** sbatch reads a script's file itself. What only this process can read goes to its input. */
    private Script script() {
        List<String> operands = order.given().operands();
        if (order.given().afterDashes()) {
            return piped(operands.getFirst(), RUN_ARGUMENTS, operands);
        }
        try {
            if (operands.isEmpty()) {
                return new Script(
                        Optional.empty(),
                        operands,
                        order.given().has("wrap") ? "" : whole(node.files().readInput(BatchScript.LARGEST_BYTES + 1)));
            }
            String path = order.caller().absolute(operands.getFirst());
            boolean ours = path.matches("/dev/(stdin|fd/\\d+)|/proc/self/.*")
                    || node.files().inspect(path).kind() == Host.Status.Kind.SPECIAL;
            return ours
                    ? piped(
                            path,
                            whole(node.files().read(path, BatchScript.LARGEST_BYTES + 1)),
                            operands.subList(1, operands.size()))
                    : new Script(Optional.empty(), operands, "");
        } catch (IOException failure) {
            throw new Problem("cannot read the script: " + failure.getMessage());
        }
    }

    private static Script piped(String name, String script, List<String> arguments) {
        return new Script(
                Optional.of(PathNames.nameOf(name)),
                Stream.concat(Stream.of("/dev/stdin"), arguments.stream()).toList(),
                script);
    }

    private static String whole(byte[] script) {
        if (script.length > BatchScript.LARGEST_BYTES) {
            throw new Problem("a script from a pipe may have at most 4 MB; save it in a file");
        }
        return Text.decode(script);
    }
}
