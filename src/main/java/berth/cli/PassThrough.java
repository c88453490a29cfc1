package berth.cli;

import berth.cluster.ssh.Connection;
import berth.cluster.ssh.FarCommand;
import berth.cluster.ssh.Workplace;
import berth.engine.Host;
import berth.engine.LocalHost;
import berth.engine.Unreachable;
import berth.engine.Venue;
import berth.model.Caller;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Release;
import berth.slurm.option.Arguments;
import berth.slurm.option.BadOption;
import berth.slurm.option.BatchScript;
import berth.slurm.option.JobOptions;
import berth.slurm.option.LenientOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jline.utils.Signals;

/** One of Slurm's commands on an ssh target. On any other the relay runs it, and no JVM starts. */
record PassThrough(Context context, String name, List<String> arguments) {
    private static final Set<String> START_JOBS = Set.of("sbatch", "srun", "salloc");

    /** What ssh exits with when it has lost or never had the connection. */
    private static final int NO_CONNECTION = 255;

    private static final Map<String, Integer> FORWARDED = Map.of("HUP", 1, "INT", 2, "USR1", 10, "TERM", 15);

    static boolean has(String name, Release release) {
        return name.matches("s[a-z]+") && Files.exists(release.commands().resolve(name));
    }

    int run() {
        try {
            return pass();
        } catch (Problem problem) {
            context.console().error(problem.getMessage());
            return problem instanceof Unreachable ? NO_CONNECTION : 1;
        } catch (IOException | InterruptedException failure) {
            context.console().error("cannot run ssh: " + failure.getMessage());
            return 1;
        }
    }

    private int pass() throws IOException, InterruptedException {
        if (name.equals("sbatch")) {
            return sbatch();
        }
        Caller.Terminals terminals = context.caller().terminals();
        boolean converses = name.equals("salloc")
                || (name.equals("srun")
                        ? arguments.stream().anyMatch(word -> word.matches("(?s)--pty(=.*)?"))
                        : readsInput());
        if (converses && terminals.input() && terminals.output() && Terminal.canAsk(context.caller())) {
            return command(arguments).runOnTerminal();
        }
        // A command in the background would be stopped for reading the terminal.
        boolean reads = readsInput() && (!terminals.input() || Terminal.canAsk(context.caller()));
        return run(arguments, new FarCommand.Input.Flowing(reads ? System.in : InputStream.nullInputStream()));
    }

    /** ssh swallows whatever input it is given, which would end a loop such as "while read id; do scancel $id; done". */
    private boolean readsInput() {
        return switch (name) {
            case "srun", "salloc" -> true;
            case "sacctmgr" -> !arguments.contains("show") && !arguments.contains("list");
            case "scontrol" -> arguments.stream().allMatch(word -> word.startsWith("-"));
            case "scancel" -> arguments.contains("-i") || arguments.contains("--interactive");
            default -> false;
        };
    }

    /** A script of this machine is sent. Any other name is left for the far side to find. */
    private int sbatch() throws IOException, InterruptedException {
        var nothing = new FarCommand.Input.Flowing(InputStream.nullInputStream());
        Arguments given;
        try {
            given = LenientOptions.ofCommandLine(JobOptions.SBATCH, arguments);
        } catch (BadOption _) {
            return run(arguments, nothing);
        }
        if (Stream.of("wrap", "help", "usage", "version").anyMatch(given::has)) {
            return run(arguments, nothing);
        }
        var here = new LocalHost();
        if (given.operands().isEmpty()) {
            return run(
                    arguments,
                    new FarCommand.Input.Whole(
                            Venue.sendable(Text.decode(here.readInput(BatchScript.LARGEST_BYTES + 1)))));
        }
        OptionalInt found = scriptAmong(given, here);
        if (found.isEmpty()) {
            return run(arguments, nothing);
        }
        String file = arguments.get(found.getAsInt());
        String script = Venue.sendable(read(here, file));
        var words = new ArrayList<>(arguments);
        words.set(found.getAsInt(), "/dev/stdin");
        if (!LenientOptions.inForce(given, context.caller(), script).has("job-name")) {
            words.addFirst("--job-name=" + PathNames.nameOf(file));
        }
        return run(words, new FarCommand.Input.Whole(script));
    }

    /** Its place in the arguments. The first operand may be a plug-in's value instead, or the ":" between a job's parts. */
    private OptionalInt scriptAmong(Arguments given, LocalHost here) {
        int first = arguments.size() - given.operands().size();
        boolean unsure = arguments.get(first).equals(":")
                || LenientOptions.unknown(JobOptions.SBATCH, given).stream()
                        .anyMatch(option -> arguments.get(first - 1).equals("--" + option));
        return IntStream.range(first, unsure ? arguments.size() : first + 1)
                .filter(at -> isFile(here, arguments.get(at)))
                .filter(at -> !unsure || read(here, arguments.get(at)).startsWith("#!"))
                .findFirst();
    }

    private boolean isFile(LocalHost here, String name) {
        Host.Status.Kind kind = here.inspect(context.caller().absolute(name)).kind();
        return kind == Host.Status.Kind.FILE || kind == Host.Status.Kind.SPECIAL;
    }

    private String read(LocalHost here, String file) {
        try {
            return Text.decode(here.read(context.caller().absolute(file), BatchScript.LARGEST_BYTES + 1));
        } catch (IOException failure) {
            throw new Problem("cannot read " + Text.shownWord(file) + ": " + failure.getMessage());
        }
    }

    private int run(List<String> words, FarCommand.Input input) throws IOException, InterruptedException {
        Console console = context.console();
        return command(words)
                .run(
                        input,
                        console.output(),
                        console.errors(),
                        send -> FORWARDED.forEach(
                                (signal, number) -> Signals.register(signal, () -> send.accept(number))));
    }

    private FarCommand command(List<String> words) {
        Connection connection = context.connection(Optional.empty())
                .orElseThrow(() -> new Problem("put --on and its target before " + name + ", and only once"));
        return new FarCommand(
                connection,
                Workplace.of(connection.target(), context.caller()),
                Stream.concat(Stream.of(name), words.stream()).toList(),
                START_JOBS.contains(name));
    }
}
