package berth.cluster;

import static java.util.Objects.requireNonNullElse;

import berth.engine.Host;
import berth.engine.Order;
import berth.engine.Receipt;
import berth.engine.Trial;
import berth.engine.Unreachable;
import berth.model.JobId;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.HostList;
import berth.slurm.option.BatchScript;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs Slurm's sbatch on an order, and reads its answer. */
record Sbatch(LoginNode node, Order order) {
    private static final Pattern QUEUED = Pattern.compile("(?m)^(?:Submitted batch job )?(\\d{1,18})(?:;(\\S+))?\n");
    private static final Pattern FORESEEN =
            Pattern.compile("(?m)^sbatch: Job \\d+ to start at (?<start>\\d{1,12}) (?:a )?"
                    + "using (?<cpus>\\d{1,12}) processors on nodes (?<nodes>\\S+) in partition (?<partition>\\S+)$");
    /** A job of several parts, or with another scheduler's directives, whose options only sbatch can be sure of. */
    private static final Pattern READ_OTHERWISE = Pattern.compile("(?mi)^#(PBS|BSUB|SBATCH.*(hetjob|packjob))");

    /** What sbatch puts around the cause when a trial fails. */
    private static final Pattern TRIAL_WORDS =
            Pattern.compile("(?m)^(sbatch|allocation failure): |\\nTry \"sbatch --help\".*");

    /** {@code cluster} is named only where there is a choice of them. */
    record Queued(Receipt receipt, Optional<String> cluster) {}

    /** The last of sbatch's words, and its input. */
    private record Script(Optional<String> jobName, List<String> operands, String input) {}

    Trial trial() {
        var variables = variables();
        variables.put("SLURM_TIME_FORMAT", "%s");
        LoginNode.Reply reply = run(List.of("--test-only"), variables);
        if (reply.status() != 0) {
            throw reply.isOutOfTouch()
                    ? new Unreachable(reply.complaint())
                    : new Problem(TRIAL_WORDS.matcher(reply.complaint()).replaceAll(""));
        }
        List<String> remarks = reply.remarks().stream()
                .filter(FORESEEN.asMatchPredicate().negate())
                .toList();
        Matcher foreseen = FORESEEN.matcher(String.join("\n", reply.remarks()));
        if (!foreseen.find()) {
            return new Trial(Instant.now(), null, null, "sbatch gave no estimate", List.of(), remarks);
        }
        String nodes = foreseen.group("nodes");
        var grant = new Trial.Grant(
                foreseen.group("partition"),
                nodes,
                HostList.expand(nodes).size(),
                false,
                Long.parseLong(foreseen.group("cpus")),
                null,
                null,
                null,
                null);
        Instant start = Instant.ofEpochSecond(Long.parseLong(foreseen.group("start")));
        return new Trial(Instant.now(), grant, start, null, List.of(), remarks);
    }

    LoginNode.Reply run(List<String> moreOptions) {
        return run(moreOptions, variables());
    }

    /** A job finds `berth pin` even if berth was only unpacked. */
    private Map<String, String> variables() {
        var variables = new LinkedHashMap<>(JobEnvironment.of(order));
        node.files()
                .release()
                .map(folder -> folder + "/bin")
                .ifPresent(bin -> variables.computeIfPresent(
                        "PATH", (_, path) -> Text.words(path, ':').contains(bin) ? path : path + ":" + bin));
        return variables;
    }

    /** sbatch would not return from a {@code --wait} in the script, so there it is ended once it has named the job. */
    private LoginNode.Reply run(List<String> moreOptions, Map<String, String> variables) {
        Script script = script();
        var words = new ArrayList<>(List.of("sbatch", "--parsable"));
        script.jobName.filter(_ -> !order.inForce().has("job-name")).ifPresent(name -> words.add("--job-name=" + name));
        words.addAll(moreOptions);
        words.addAll(outputsOf(script));
        words.addAll(order.given()
                .without("wait", "quiet", "parsable", "test-only", "verbose")
                .words());
        words.addAll(script.operands);
        Pattern enough = order.inForce().has("wait") ? QUEUED : null;
        return node.run(new LoginNode.Command(words, variables, order.caller().absolute("."), script.input, enough));
    }

    /** The accounts keep the command line, which for a piped script is then the only record of where its output went. */
    private List<String> outputsOf(Script script) {
        if (script.input.isEmpty() || READ_OTHERWISE.matcher(script.input).find()) {
            return List.of();
        }
        return Stream.of("output", "error")
                .filter(name -> !order.given().has(name))
                .flatMap(name -> order.inForce().name(name).map(file -> "--" + name + "=" + file).stream())
                .toList();
    }

    /** Whatever else sbatch printed, as sites make it do, is passed on. */
    static Queued read(LoginNode.Reply reply) {
        if (reply.status() != 0) {
            throw new Problem(reply.complaint());
        }
        MatchResult queued = QUEUED.matcher(reply.out())
                .results()
                .reduce((_, last) -> last)
                .orElseThrow(() ->
                        new Problem("sbatch gave no job id; it said: " + Text.printable(reply.out() + reply.errors())));
        Optional<String> cluster = Optional.ofNullable(queued.group(2));
        List<String> notes = Stream.concat(
                        QUEUED.matcher(reply.out()).replaceAll("").lines().filter(line -> !line.isBlank()),
                        cluster
                                .map(
                                        "it is on the cluster %1$s; to attach to it later, set SLURM_CLUSTERS=%1$s"
                                                ::formatted)
                                .stream())
                .map(Text::printable)
                .toList();
        return new Queued(new Receipt(JobId.parse(queued.group(1)).orElseThrow(), notes, reply.remarks()), cluster);
    }

    /** sbatch reads a script's file itself. What only this process can read goes to its input. */
    private Script script() {
        List<String> operands = order.given().operands();
        if (order.given().afterDashes()) {
            return piped(
                    operands.getFirst(), requireNonNullElse(order.script(), BatchScript.RUNS_ITS_ARGUMENTS), operands);
        }
        if (order.script() != null && !order.given().has("wrap")) {
            return operands.isEmpty()
                    ? new Script(Optional.empty(), operands, order.script())
                    : piped(operands.getFirst(), order.script(), operands.subList(1, operands.size()));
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
