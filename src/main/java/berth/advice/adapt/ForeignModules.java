package berth.advice.adapt;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Place;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.advice.check.modules.JobModules;
import berth.advice.check.modules.ModuleLine;
import berth.advice.check.modules.ModuleRules;
import berth.advice.shell.Command;
import berth.advice.shell.Context;
import berth.advice.shell.Script;
import berth.advice.shell.Word;
import berth.engine.Host;
import berth.model.Text;
import berth.modules.Substitute;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** A script's module lines. One that is dropped gets ":" before it, so it stays readable and succeeds. */
final class ForeignModules {

    private static final Set<String> SHOWING = Set.of("show", "display", "whatis", "help", "spider");
    private static final List<String> COLLECTION_FOLDERS = List.of("/.config/lmod/", "/.lmod.d/", "/.module/");

    private final WorkingCopy copy;
    private final Subject subject;
    private final Script script;
    private final JobModules jobModules;
    private final Map<Optional<String>, Substitute> substitutes = new HashMap<>();
    private Fix edits = Fix.NONE;

    /** From then on, a module that the target lacks may be the user's own. */
    private boolean usesOwnTree;

    private ForeignModules(WorkingCopy copy, Script script) {
        this.copy = copy;
        this.subject = copy.subject();
        this.script = script;
        this.jobModules = subject.get(JobModules.OF);
    }

    static void adapt(WorkingCopy copy) {
        Subject subject = copy.subject();
        if (subject.body().isPresent()) {
            new ForeignModules(copy, subject.body().get()).adapt();
        } else if (Pattern.compile("(?m)^\\s*(module|ml) ")
                .matcher(subject.text())
                .find()) {
            copy.record(Place.WHOLE, "left the module lines as they are", "berth cannot read the script as bash or sh");
        }
    }

    private void adapt() {
        List<ModuleLine> lines = ModuleLine.in(script);
        if (lines.isEmpty()) {
            return;
        }
        boolean hasModules = jobModules.modules().system().isPresent()
                && jobModules.modules().trees().stream()
                        .anyMatch(tree -> !tree.folders().isEmpty());
        for (ModuleLine line : lines) {
            usesOwnTree |= addsAModuleFolder(line.command());
            if (hasModules || usesOwnTree) {
                adapt(line);
            } else {
                drop(line.command(), "this target has no modules");
            }
        }
        copy.edit(edits);
        if (hasModules) {
            addPrerequisites();
        }
    }

    private void adapt(ModuleLine line) {
        Command command = line.command();
        List<Word> operands = operands(command);
        String verb = verb(command);
        List<Word> names = operands.stream().skip(1).toList();
        if (verb.equals("use") && !addsAModuleFolder(command)) {
            drop(command, "there is no such folder here");
        } else if (verb.equals("restore") && !isSaved(names)) {
            drop(command, "you have saved no such collection here");
        } else if (ModuleLine.SWAPPING.contains(verb)
                && !usesOwnTree
                && names.stream().anyMatch(this::isLacking)) {
            swap(command, operands.getFirst(), names);
        } else if (SHOWING.contains(verb) && !usesOwnTree && names.stream().anyMatch(this::isLacking)) {
            drop(command, "there is no such module here");
        } else if (ModuleLine.LOADING.contains(verb)) {
            load(command, names, Optional.of(operands.getFirst()));
        } else if (!line.loads().isEmpty()) {
            load(command, line.loads(), Optional.empty());
        }
    }

    /** {@code verb} is empty for the short form, as in "ml gcc". */
    private void load(Command command, List<Word> names, Optional<Word> verb) {
        List<Word> lacking =
                usesOwnTree ? List.of() : names.stream().filter(this::isLacking).toList();
        List<Word> absent = lacking.stream()
                .filter(word -> substitute(word) instanceof Substitute.Absent)
                .toList();
        if (!absent.isEmpty() && hasAFallback(command)) {
            return;
        }
        if (!names.isEmpty() && absent.size() == names.size()) {
            drop(
                    command,
                    "this target has no module "
                            + String.join(
                                    " or ", absent.stream().map(Word::prefix).toList()));
            return;
        }
        lacking.forEach(this::replace);
        boolean unsure = names.stream().anyMatch(word -> word.value().isEmpty() || (usesOwnTree && isLacking(word)));
        if (unsure && !hasAFallback(command)) {
            edits = edits.and(verb.map(word -> Fix.replace(Span.of(word), "try-load"))
                    .orElseGet(() -> Fix.insert(command.words().getFirst().end(), " try-load")));
            copy.record(
                    Span.of(command), "changed load to try-load", "only the job can tell whether its modules are here");
        }
    }

    /** Loading a module unloads another of its name or family, so a swap is a load of the last. */
    private void swap(Command command, Word verb, List<Word> names) {
        Word wanted = names.getLast();
        if (substitute(wanted) instanceof Substitute.Absent) {
            drop(command, "this target has no module " + wanted.prefix());
            return;
        }
        edits = edits.and(Fix.replace(Span.of(verb), "load"));
        names.subList(0, names.size() - 1).forEach(word -> edits = edits.and(Fix.replace(Span.of(word), "")));
        copy.record(Span.of(command), "changed " + verb.prefix() + " to load", "it names a module that is not here");
        replace(wanted);
    }

    private void replace(Word word) {
        switch (substitute(word)) {
            case Substitute.Present _ -> {}
            case Substitute.Mapped(List<String> others) -> {
                String names = others.stream().map(Text::shellQuoted).collect(joining(" "));
                edits = edits.and(Fix.replace(Span.of(word), names));
                copy.record(
                        Span.of(word), "changed module " + word.prefix() + " to " + names, "that is the nearest here");
            }
            case Substitute.Absent _ -> {
                edits = edits.and(Fix.replace(Span.of(word), ""));
                copy.record(Span.of(word), "dropped module " + word.prefix(), "this target has none like it");
            }
        }
    }

    private void drop(Command command, String cause) {
        if (!hasAFallback(command)) {
            edits = edits.and(Fix.insert(command.words().getFirst().start(), ": "));
            String words = command.words().stream()
                    .map(word -> Span.of(word).in(subject.text()))
                    .collect(joining(" "));
            copy.record(Span.of(command), "dropped " + words, cause);
        }
    }

    /** The same name may stand at another depth of a hierarchy here. */
    private void addPrerequisites() {
        List<Finding> needs = ModuleRules.NEEDS_ANOTHER
                .check(copy.subject())
                .filter(finding -> finding.fix() != null)
                .toList();
        Fix all = Fix.NONE;
        for (Finding finding : needs) {
            Fix fix = requireNonNull(finding.fix());
            copy.record(
                    finding.place(),
                    "added module " + fix.edits().getFirst().replacement().strip(),
                    finding.message());
            all = all.and(fix);
        }
        copy.edit(all);
    }

    /** Whether the script does something about a failure of the command, other than to give up. */
    private boolean hasAFallback(Command command) {
        return command.in(Context.TESTED)
                && script.commands().stream()
                        .dropWhile(other -> !other.equals(command))
                        .skip(1)
                        .takeWhile(other -> other.in(Context.CONDITIONAL))
                        .filter(other -> !other.is("echo", "printf"))
                        .findFirst()
                        .filter(other -> other.is("exit", "return", "die"))
                        .isEmpty();
    }

    private boolean addsAModuleFolder(Command command) {
        return verb(command).equals("use")
                && jobModules.modules().system().isPresent()
                && operands(command).stream().skip(1).anyMatch(this::mayBeAFolder);
    }

    private boolean mayBeAFolder(Word word) {
        return word.value()
                .filter(path -> !exists(subject.caller().absolute(path)))
                .isEmpty();
    }

    private boolean isSaved(List<Word> names) {
        String home = subject.caller().variable("HOME").orElse("");
        return names.stream()
                .allMatch(word -> word.value()
                        .map(name -> COLLECTION_FOLDERS.stream().anyMatch(folder -> exists(home + folder + name)))
                        .orElse(true));
    }

    private boolean exists(String path) {
        return subject.host().inspect(path).kind() != Host.Status.Kind.MISSING;
    }

    private boolean isLacking(Word word) {
        return !(substitute(word) instanceof Substitute.Present);
    }

    private Substitute substitute(Word word) {
        return substitutes.computeIfAbsent(
                word.value(),
                name -> name.map(known -> jobModules.modules().substitute(known, jobModules.nodes()))
                        .orElseGet(Substitute.Present::new));
    }

    private static String verb(Command command) {
        return operands(command).stream().findFirst().flatMap(Word::value).orElse("");
    }

    private static List<Word> operands(Command command) {
        return command.arguments().stream()
                .filter(word -> !word.prefix().startsWith("-"))
                .toList();
    }
}
