package berth.advice.check.body;

import berth.advice.check.body.Call.Kind;
import berth.advice.shell.Command;
import berth.advice.shell.Script;
import berth.advice.shell.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the programs in a script's commands, by looking through the launchers and wrappers that it knows. */
final class Calls {
    private static final int MAX_WRAPPERS = 12;
    private static final Pattern PYTHON = Pattern.compile("python[\\d.]*");
    private static final Pattern VARIABLE = Pattern.compile("\\w+=.*", Pattern.DOTALL);
    private static final Pattern TORCH_MODULE = Pattern.compile("torch\\.distributed\\.(run|launch)");
    private static final Pattern RUNS_STRING = Pattern.compile("-[a-z]*c");
    private static final OptionSyntax PLAIN = OptionSyntax.listed("", "", "");
    private static final OptionSyntax ENVIRONMENT_TOOL = OptionSyntax.listed(
            "no-capture-output|live-stream|frozen|locked|offline|no-sync", "n|p|name|prefix|project", "");

    /**
     * How a program starts another.
     *
     * @param verb what its first argument must be, as a regular expression, or ""
     * @param skipped how many operands stand before the program
     */
    private record Starter(Kind kind, OptionSyntax syntax, String verb, int skipped) {
        Starter(Kind kind, OptionSyntax syntax) {
            this(kind, syntax, "", 0);
        }
    }

    private final Set<String> functions;
    private final @Nullable Word quotedIn;
    private final List<Call> found;

    private Calls(Set<String> functions, @Nullable Word quotedIn, List<Call> found) {
        this.functions = functions;
        this.quotedIn = quotedIn;
        this.found = found;
    }

    static List<Call> in(Script script) {
        var calls = new Calls(script.functions(), null, new ArrayList<>());
        calls.addAll(script, null, 0);
        return List.copyOf(calls.found);
    }

    static boolean isPython(String name) {
        return PYTHON.matcher(name).matches();
    }

    private void addAll(Script script, @Nullable Call parent, int depth) {
        for (Command command : script.commands()) {
            // What a function of the script's own does is in the function.
            if (!command.words().isEmpty() && !functions.contains(command.name())) {
                add(command, command.words(), parent, depth);
            }
        }
    }

    private void add(Command command, List<Word> words, @Nullable Call parent, int depth) {
        String name = depth < MAX_WRAPPERS ? words.getFirst().fileName() : "";
        int first = 1;
        if (isPython(name)) {
            int module = words.size() > 1 && words.get(1).is("-u") ? 3 : 2;
            if (words.size() > module
                    && words.get(module - 1).is("-m")
                    && TORCH_MODULE.matcher(words.get(module).prefix()).matches()) {
                name = "torchrun";
                first = module + 1;
            }
        }
        Optional<Script> inner = name.equals("bash") || name.equals("sh") ? string(words) : Optional.empty();
        if (inner.isPresent()) {
            var shell = new Call(name, Kind.WRAPPER, words, CallOptions.NONE, command, parent, quotedIn);
            found.add(shell);
            new Calls(inner.get().functions(), quotedIn == null ? words.get(2) : quotedIn, found)
                    .addAll(inner.get(), shell, depth + 1);
            return;
        }
        Starter starter = starter(name);
        if (starter == null || !hasVerb(words, starter.verb())) {
            found.add(new Call(name, Kind.OTHER, words, CallOptions.NONE, command, parent, quotedIn));
            return;
        }
        CallOptions options = CallOptions.read(
                starter.syntax(), words.subList(starter.verb().isEmpty() ? first : first + 1, words.size()));
        List<Word> program = options.operands().stream()
                .skip(starter.skipped())
                .dropWhile(word -> VARIABLE.matcher(word.prefix()).matches())
                .toList();
        Kind kind = starter.kind() == Kind.WRAPPER && program.isEmpty() ? Kind.OTHER : starter.kind();
        var call = new Call(name, kind, words, options, command, parent, quotedIn);
        found.add(call);
        if (!program.isEmpty() && kind != Kind.TRAINER && kind != Kind.DOCKER) {
            add(command, program, call, depth + 1);
        }
    }

    private static Optional<Script> string(List<Word> words) {
        return words.size() > 2 && RUNS_STRING.matcher(words.get(1).outline()).matches()
                ? Script.read(words.get(2).outline())
                : Optional.empty();
    }

    private static boolean hasVerb(List<Word> words, String verb) {
        return verb.isEmpty() || (words.size() > 1 && words.get(1).outline().matches(verb));
    }

    private static @Nullable Starter starter(String name) {
        return switch (name) {
            case "srun" -> new Starter(Kind.SRUN, OptionSyntax.SRUN);
            case "mpirun",
                    "mpiexec",
                    "mpiexec.hydra",
                    "mpirun.mpich",
                    "mpiexec.mpich",
                    "mpirun.openmpi",
                    "mpiexec.openmpi" -> new Starter(Kind.MPIRUN, OptionSyntax.MPIRUN);
            case "torchrun", "deepspeed" -> new Starter(Kind.TRAINER, OptionSyntax.TRAINER);
            case "accelerate" -> new Starter(Kind.TRAINER, OptionSyntax.TRAINER, "launch", 0);
            case "docker" -> new Starter(Kind.DOCKER, OptionSyntax.DOCKER, "run", 0);
            case "apptainer", "singularity" -> new Starter(Kind.WRAPPER, OptionSyntax.APPTAINER, "exec", 1);
            case "conda", "mamba", "micromamba", "uv", "poetry", "pixi" ->
                new Starter(Kind.WRAPPER, ENVIRONMENT_TOOL, "run", 0);
            case "berth" ->
                new Starter(
                        Kind.WRAPPER, OptionSyntax.flags("no-mask|mask|v|verbose|show|shell|json|h|help"), "pin", 0);
            case "timeout" -> new Starter(Kind.WRAPPER, OptionSyntax.flags("v|foreground|preserve-status"), "", 1);
            case "time" -> new Starter(Kind.WRAPPER, OptionSyntax.flags("p|v|a|verbose"));
            case "env", "exec", "nohup", "sudo", "numactl" -> new Starter(Kind.WRAPPER, PLAIN);
            default -> null;
        };
    }
}
