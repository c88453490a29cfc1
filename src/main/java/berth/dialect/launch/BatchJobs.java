package berth.dialect.launch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import berth.advice.check.FileObstacles;
import berth.engine.Host;
import berth.engine.Recipe;
import berth.engine.Submission;
import berth.engine.TargetFiles;
import berth.model.Caller;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Program;
import berth.model.Request;
import berth.model.Text;
import berth.slurm.Typography;
import berth.slurm.option.Arguments;
import berth.slurm.option.BadOption;
import berth.slurm.option.BatchScript;
import berth.slurm.option.Export;
import berth.slurm.option.JobOptions;
import berth.slurm.option.Propagation;
import berth.slurm.option.Requests;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns sbatch's arguments into a checked submission, for sbatch and for {@code berth run}. */
public record BatchJobs(Caller caller, TargetFiles host, String user, String key, Consumer<String> warnings) {

    /** {@code options} are those of the command line, the variables and the script together. */
    public record Prepared(Submission submission, Arguments options) {}

    /** The script is the first operand, {@code --wrap}'s line, or standard input. */
    public Prepared ofScript(Arguments commandLine) {
        return ofScript(commandLine, null);
    }

    /** Any {@code text} is queued in place of what that script holds. */
    public Prepared ofScript(Arguments commandLine, @Nullable String text) {
        List<String> operands = commandLine.operands();
        if (!operands.isEmpty() && operands.getFirst().equals(":")) {
            throw new BadOption(BadOption.Kind.VALUE, JobOptions.NO_HETEROGENEOUS_JOBS);
        }
        Optional<String> wrapped = commandLine.value("wrap");
        if (wrapped.isPresent() && !operands.isEmpty()) {
            throw new Problem("Script arguments not permitted with --wrap option" + lookAlikeIn(operands.getFirst()));
        }
        if (wrapped.isPresent()) {
            return prepare(
                    commandLine,
                    text == null ? BatchScript.wrapping(wrapped.get()) : new BatchScript("wrap", text),
                    "wrap",
                    List.of(),
                    null);
        }
        if (operands.isEmpty()) {
            BatchScript script = read("stdin", text, () -> host.readInput(BatchScript.LARGEST_BYTES + 1));
            return prepare(commandLine, script, "sbatch", List.of(), null);
        }
        ScriptFile file = open(operands.getFirst(), text);
        List<String> arguments = operands.subList(1, operands.size());
        String command = Stream.concat(Stream.of(file.path), arguments.stream()).collect(joining(" "));
        return prepare(commandLine, file.script, PathNames.nameOf(file.path), arguments, command);
    }

    /**
     * The operands are a command. They reach it as arguments, so no shell ever parses them.
     *
     * @param text the script that runs them, if not the usual one
     * @param provided the programs that berth puts on the job's PATH, which the caller's need not have
     */
    public Prepared ofCommand(Arguments commandLine, @Nullable String text, List<String> provided) {
        List<String> command = commandLine.operands();
        if (command.isEmpty() || commandLine.has("wrap")) {
            throw new Problem("give one command after --, and no --wrap");
        }
        var script = new BatchScript("the command", requireNonNullElse(text, BatchScript.RUNS_ITS_ARGUMENTS));
        Prepared prepared =
                prepare(commandLine, script, PathNames.nameOf(command.getFirst()), command, String.join(" ", command));
        if (!provided.contains(command.getFirst())) {
            new Preflight(host).checkCommand(command.getFirst(), prepared.submission.program());
        }
        return prepared;
    }

    private record ScriptFile(String path, BatchScript script) {}

    /** Each look at a file is a round trip to the caller, so the usual place is read before any search. */
    private ScriptFile open(String name, @Nullable String text) {
        if (text == null && !name.contains("/")) {
            String here = caller.absolute(name);
            try {
                return new ScriptFile(here, BatchScript.of(name, host.read(here, BatchScript.LARGEST_BYTES + 1)));
            } catch (IOException _) {
                // It may be on PATH. If not, the second try reports the failure.
            }
        }
        String path = locate(name);
        return new ScriptFile(path, read(name, text, () -> host.read(path, BatchScript.LARGEST_BYTES + 1)));
    }

    /** As in Slurm, a bare name that is not in this folder is looked for on PATH. */
    private String locate(String name) {
        String here = caller.absolute(name);
        if (name.contains("/") || host.inspect(here).kind() != Host.Status.Kind.MISSING) {
            return here;
        }
        return Text.words(caller.variable("PATH").orElse(""), ':').stream()
                .map(folder -> caller.absolute(PathNames.resolve(folder, name)))
                .filter(path -> host.inspect(path).kind() == Host.Status.Kind.FILE)
                .findFirst()
                .orElse(here);
    }

    private interface Source {
        byte[] read() throws IOException;
    }

    private static BatchScript read(String name, @Nullable String text, Source source) {
        try {
            return BatchScript.of(name, text == null ? source.read() : Text.encode(text));
        } catch (IOException failure) {
            throw new Problem(
                    "Unable to open file " + Text.printable(name) + "\n" + failure.getMessage() + lookAlikeIn(name));
        }
    }

    /** An option that was pasted from a web page is taken for the script's name. */
    private static String lookAlikeIn(String operand) {
        return Typography.findIn(operand)
                .map(fault -> "\n" + Text.shownWord(operand) + " has " + fault)
                .orElse("");
    }

    private Prepared prepare(
            Arguments commandLine, BatchScript script, String name, List<String> arguments, @Nullable String command) {
        Arguments options = JobOptions.merge(commandLine, caller, script, warnings);
        options.warnings().forEach(warnings);
        Request request = new Requests(options, caller, host::read, warnings)
                .read(Request.Kind.SBATCH, name)
                .withCommand(command);
        var program = new Program(
                script.text(),
                arguments,
                Export.forScript(options, caller, host::read),
                request.folder(),
                umask(),
                Propagation.limits(options, caller));
        checkFiles(request, script, program, options.has("chdir"));
        var recipe = new Recipe(
                commandLine.operands().isEmpty() ? name : commandLine.operands().getFirst(),
                script.text(),
                Recipe.optionsOf(commandLine, options),
                arguments,
                caller.folder(),
                List.of());
        return new Prepared(new Submission(key, caller.folder(), caller.session(), request, program, recipe), options);
    }

    private int umask() {
        return caller.variable("SLURM_UMASK")
                .filter(mask -> mask.matches("0[0-7]{0,3}"))
                .map(mask -> Integer.parseInt(mask, 8))
                .orElse(caller.umask());
    }

    private void checkFiles(Request request, BatchScript script, Program program, boolean changesFolder) {
        var preflight = new Preflight(host);
        try {
            if (changesFolder) {
                preflight.checkFolder(request.folder());
            }
            preflight.checkInterpreter(script, program);
            preflight.checkStreams(request, requireNonNull(request.streams()), user);
        } catch (Problem problem) {
            if (!FileObstacles.mayYetBeCleared(request)) {
                throw problem;
            }
            warnings.accept("the job will fail unless this is put right before it starts: " + problem.getMessage());
        }
    }
}
