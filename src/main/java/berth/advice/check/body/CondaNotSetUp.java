package berth.advice.check.body;

import berth.advice.check.Finding;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.advice.shell.Command;
import berth.advice.shell.Context;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class CondaNotSetUp implements BodyRule {
    /** Lmod names its own start-up file there, which knows nothing of conda. */
    private static final Pattern MODULES_FILE = Pattern.compile("(?i)lmod|modules");

    @Override
    public String code() {
        return "conda-not-set-up";
    }

    @Override
    public String manual() {
        return """
                `conda activate` needs a shell function that `~/.bashrc` defines, and a job's shell does not read that \
                file. It fails with "Run 'conda init' first", and the script goes on with the wrong Python. Load conda's \
                hook first. Any earlier `source`, `eval` or loaded module, or a login shell, counts as having done so. \
                The same goes for `mamba` and `micromamba`.""";
    }

    @Override
    public Stream<Finding> check(Subject subject, Body body) {
        Map<String, String> inherited = subject.caller().environment();
        boolean startUpFile = inherited.containsKey("BASH_ENV")
                && !MODULES_FILE.matcher(inherited.get("BASH_ENV")).find();
        if (body.script().readsProfile() || startUpFile) {
            return Stream.empty();
        }
        Predicate<Command> isFunction = command -> body.script().functions().contains(command.name())
                || inherited.containsKey("BASH_FUNC_" + command.name() + "%%");
        return body.script().commands().stream()
                .takeWhile(command -> !couldSetUp(command) && (command.is("module", "ml") || !isFunction.test(command)))
                .filter(command ->
                        command.is("conda", "mamba", "micromamba") && command.certain() && !command.in(Context.TESTED))
                .filter(command -> hasVerb(command, "activate"))
                .limit(1)
                .map(command -> report(subject, command));
    }

    private static boolean couldSetUp(Command command) {
        return command.opaque()
                || (command.is("module", "ml", "spack") && !hasVerb(command, "purge") && !hasVerb(command, "list"));
    }

    private static boolean hasVerb(Command command, String verb) {
        return !command.arguments().isEmpty() && command.arguments().getFirst().is(verb);
    }

    private Finding report(Subject subject, Command command) {
        boolean conda = command.is("conda");
        String hook = "eval \"$(%s %s)\""
                .formatted(
                        Span.of(command.words().getFirst()).in(subject.text()),
                        conda ? "shell.bash hook" : "shell hook --shell bash");
        // conda sets CONDA_EXE when it puts itself on the PATH, which the job inherits.
        boolean sure = conda
                && subject.caller().variable("CONDA_EXE").isPresent()
                && subject.lacks("export")
                && subject.lines().number(1).text().contains("bash");
        return finding(Span.of(command), "nothing has set %s up in the job's shell".formatted(command.name()))
                .note("a job does not read ~/.bashrc, so this fails and the script goes on without the environment")
                .help(
                        "load its hook first",
                        CommandEdits.before(subject, command, List.of(hook)).map(fix -> fix.safeIf(sure)));
    }
}
