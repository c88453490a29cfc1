package berth.advice.check.modules;

import berth.advice.check.Subject;
import berth.advice.shell.Assignment;
import berth.advice.shell.Command;
import berth.advice.shell.Context;
import berth.advice.shell.Script;
import berth.advice.shell.Word;
import berth.model.Caller;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The module lines of a script that can be followed: those before anything that may change modules unseen. */
public record ModuleSequence(List<Step> steps) {
    public static final Subject.Derived<ModuleSequence> OF = subject -> new ModuleSequence(
            subject.body().map(script -> steps(script, subject)).orElse(List.of()));

    static final Pattern MODULE_VARIABLE = Pattern.compile(
            "(__)?(LMOD|MODULES)_.*|MODULEPATH(_ROOT)?|MODULERCFILE|LOADEDMODULES|_LMFILES_|_ModuleTable.*");

    private static final Pattern GIVES_UP = Pattern.compile("[ \\t]*\\|\\|\\s*exit\\b(?![ \\t]+0)");
    private static final Pattern HIDES_ERRORS = Pattern.compile("(2|&)> */dev/null|> */dev/null +2>&1");

    /**
     * A line, with what surrounds it.
     *
     * @param runs whether it is certain to run, and in the script's own shell
     * @param mayFail whether the script is ready for it to fail
     * @param assigned the variables that the script has set by then
     */
    public record Step(ModuleLine line, boolean runs, boolean mayFail, Set<String> assigned) {}

    public ModuleSequence {
        steps = List.copyOf(steps);
    }

    /** The words that name modules to load, in order. */
    public List<Word> loads() {
        return steps.stream().flatMap(step -> step.line.loads().stream()).toList();
    }

    private static List<Step> steps(Script script, Subject subject) {
        var lines = new HashMap<Integer, ModuleLine>();
        ModuleLine.in(script).forEach(line -> lines.put(line.command().start(), line));
        var steps = new ArrayList<Step>();
        var assigned = new HashSet<String>();
        for (Command command : script.commands()) {
            ModuleLine line = command.is("module", "ml") ? lines.get(command.start()) : null;
            if (lines.isEmpty()
                    || (line != null && line.kind() == ModuleLine.Kind.UNKNOWN)
                    || changesModulesUnseen(command, subject.caller())) {
                break;
            }
            command.assignments().forEach(assignment -> assigned.add(assignment.name()));
            if (line != null && line.kind() != ModuleLine.Kind.LOOKS) {
                steps.add(new Step(
                        line,
                        command.certain() && !command.in(Context.SUBSHELL),
                        mayFail(command, subject.text()),
                        Set.copyOf(assigned)));
            }
        }
        return steps;
    }

    private static boolean changesModulesUnseen(Command command, Caller caller) {
        boolean isInherited = !command.is("module", "ml")
                && caller.variable("BASH_FUNC_" + command.name() + "%%").isPresent();
        Stream<String> changed = Stream.concat(
                command.assignments().stream().map(Assignment::name),
                command.is("unset") ? command.arguments().stream().map(Word::prefix) : Stream.empty());
        boolean writesModules = command.is("eb", "spack");
        return writesModules
                || ((command.opaque() || isInherited || command.is("clearLmod", "clearMT", "switchml"))
                        && !command.in(Context.SUBSHELL))
                || changed.anyMatch(MODULE_VARIABLE.asMatchPredicate());
    }

    private static boolean mayFail(Command command, String text) {
        return command.in(Context.TESTED)
                ? !GIVES_UP.matcher(text).region(command.end(), text.length()).lookingAt()
                : HIDES_ERRORS
                        .matcher(text)
                        .region(command.start(), command.end())
                        .find();
    }
}
