package berth.dialect;

import static java.util.stream.Collectors.joining;

import berth.engine.Host;
import berth.engine.Submission;
import berth.model.Caller;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Program;
import berth.model.Request;
import berth.model.Text;
import berth.slurm.Arguments;
import berth.slurm.BadOption;
import berth.slurm.BatchScript;
import berth.slurm.Export;
import berth.slurm.JobOptions;
import berth.slurm.ResourceOptions;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns sbatch's arguments into a checked submission, for sbatch and for {@code berth run}. */
public record BatchJobs(Caller caller, Host host, String user, String key, Consumer<String> warnings) {
    private static final String RUN_ARGUMENTS = "#!/bin/sh\nexec \"$@\"\n";

    /** {@code options} are those of the command line, the variables and the script together. */
    public record Prepared(Submission submission, Arguments options) {}

    /** The script is the first operand, {@code --wrap}'s line, or standard input. */
    public Prepared ofScript(Arguments commandLine) {
        List<String> operands = commandLine.operands();
        Optional<String> wrapped = commandLine.value("wrap");
        if (wrapped.isPresent() && !operands.isEmpty()) {
            throw new Problem("Script arguments not permitted with --wrap option");
        }
        if (wrapped.isPresent()) {
            BatchScript script = BatchScript.wrapping(wrapped.get());
            return prepare(JobOptions.merge(commandLine, caller, script), script, "wrap", List.of(), null);
        }
        if (operands.isEmpty()) {
            BatchScript script = read("standard input", () -> host.readInput(BatchScript.LARGEST_BYTES + 1));
            return prepare(withDirectives(commandLine, script), script, "sbatch", List.of(), null);
        }
        String path = caller.absolute(operands.getFirst());
        BatchScript script = read(operands.getFirst(), () -> host.read(path, BatchScript.LARGEST_BYTES + 1));
        List<String> arguments = operands.subList(1, operands.size());
        String command = Stream.concat(Stream.of(path), arguments.stream()).collect(joining(" "));
        return prepare(withDirectives(commandLine, script), script, PathNames.nameOf(path), arguments, command);
    }

    /** The operands are a command. They reach it as arguments, so no shell ever parses them. */
    public Prepared ofCommand(Arguments commandLine) {
        List<String> command = commandLine.operands();
        if (command.isEmpty() || commandLine.has("wrap")) {
            throw new Problem("give one command after --, and no --wrap");
        }
        var script = new BatchScript("the command", RUN_ARGUMENTS);
        Arguments options = JobOptions.merge(commandLine, caller, script);
        Prepared prepared =
                prepare(options, script, PathNames.nameOf(command.getFirst()), command, String.join(" ", command));
        new Preflight(host).checkCommand(command.getFirst(), prepared.submission.program());
        return prepared;
    }

    private interface Source {
        byte[] read() throws IOException;
    }

    private static BatchScript read(String name, Source source) {
        try {
            return BatchScript.of(name, source.read());
        } catch (IOException failure) {
            throw new Problem("Unable to open file " + Text.printable(name) + "\n" + failure.getMessage());
        }
    }

    private Arguments withDirectives(Arguments commandLine, BatchScript script) {
        Arguments options = JobOptions.merge(commandLine, caller, script);
        for (String name : List.of("wrap", "help", "usage", "version")) {
            if (options.has(name)) {
                throw new BadOption(BadOption.Kind.VALUE, "--" + name + " cannot be used in an #SBATCH line");
            }
        }
        return options;
    }

    private Prepared prepare(
            Arguments options, BatchScript script, String name, List<String> arguments, @Nullable String command) {
        options.warnings().forEach(warnings);
        String folder = caller.absolute(options.value("chdir").orElse("."));
        Request.Streams streams = JobOptions.streams(options);
        Request request =
                JobOptions.request(options, name, ResourceOptions.read(options, warnings), folder, command, streams);
        var program = new Program(
                script.text(),
                arguments,
                Export.environment(options.value("export"), caller),
                folder,
                caller.umask(),
                caller.limits());
        var preflight = new Preflight(host);
        if (options.has("chdir")) {
            preflight.checkFolder(folder);
        }
        preflight.checkInterpreter(script, program);
        preflight.checkStreams(request, streams, user);
        return new Prepared(new Submission(key, caller.folder(), caller.session(), request, program), options);
    }
}
