package berth.advice.check.body;

import static java.util.stream.Collectors.joining;

import berth.advice.check.Subject;
import berth.advice.shell.Command;
import berth.advice.shell.Script;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A script's commands, as the rules ask about them.
 *
 * @param calls every program that it names, in order, a wrapper before what it wraps
 * @param code its text without its lines of comment, here-documents included
 */
record Body(Script script, List<Call> calls, String code) {
    private static final Subject.Derived<Optional<Body>> READ = subject -> subject.body()
            .map(script -> new Body(
                    script,
                    Calls.in(script),
                    subject.text()
                            .lines()
                            .filter(line -> !line.stripLeading().startsWith("#"))
                            .collect(joining("\n"))));

    static Optional<Body> of(Subject subject) {
        return subject.get(READ);
    }

    /** The calls that the script is certain to make, and does not expect to fail. */
    Stream<Call> certain() {
        return calls.stream().filter(Call::certain);
    }

    private Stream<Setting> settings(String name) {
        return script.commands().stream()
                .flatMap(command -> command.assignments().stream()
                        .filter(assignment -> assignment.name().equals(name))
                        .map(assignment -> new Setting(command, assignment)));
    }

    /** The variable's assignments that are certain to be made, and that the script never takes back. */
    Stream<Setting> lastingSettings(String name) {
        List<Setting> all = settings(name).toList();
        int lastChange = Stream.concat(
                        all.stream().map(Setting::command).filter(Command::declares),
                        script.named("unset").stream()
                                .filter(unset -> unset.arguments().stream().anyMatch(word -> word.is(name))))
                .mapToInt(Command::start)
                .max()
                .orElse(0);
        return all.stream()
                .filter(setting ->
                        setting.command().certain() && setting.command().start() >= lastChange);
    }

    boolean mentions(Pattern pattern) {
        return pattern.matcher(code).find();
    }

    /** Whether the variable is named other than to read it: it may be set, unset or handed to a launcher. */
    boolean touches(String variable) {
        return mentions(Pattern.compile("(?<![\\w${])" + variable + "\\b"));
    }
}
