package berth.advice.check.modules;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Lines;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.advice.shell.Command;
import berth.advice.shell.Context;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class ModuleInPipe implements Rule {
    /** All the rest of its line. A pipe into grep is a test of whether the module loads, and meant. */
    private static final Pattern PIPE =
            Pattern.compile("[ \\t]*(\\|(?!\\|)(?!.*grep)[^;#]*?[^;#|\\\\\\s]|&)(?=[ \\t]*(#.*)?$)");

    @Override
    public String code() {
        return "module-in-pipe";
    }

    @Override
    public Severity severity() {
        return Severity.WARNING;
    }

    @Override
    public String manual() {
        return """
                `module load` changes the shell that runs it. In a pipeline or in the background that is a subshell, so
                `module load cuda | tee log` succeeds and loads nothing. To keep its messages, use `2>>FILE`.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {
        return subject.body().map(ModuleLine::in).orElse(List.of()).stream()
                .filter(line -> !line.loads().isEmpty() && !line.command().in(Context.TESTED))
                .flatMap(line -> explain(subject, line.command()).stream());
    }

    /** Only where the command itself is piped: in a group that is, the rest of the group has the module. */
    private Optional<Finding> explain(Subject subject, Command command) {
        Lines.Line line = subject.lines().at(command.end() - 1);
        Matcher pipe = PIPE.matcher(line.text())
                .region(command.end() - line.start(), line.text().length());
        boolean startsItsLine = subject.lines().before(command.start()).isBlank();
        if (!startsItsLine || !pipe.lookingAt()) {
            return Optional.empty();
        }
        String where = pipe.group(1).equals("&") ? "the background" : "a pipeline";
        return Optional.of(finding(
                        new Span(command.start(), line.start() + pipe.end()),
                        "a module that is loaded in " + where + " is lost at once")
                .withLabel("runs in a subshell")
                .help("run the command by itself", Fix.replace(line.span(pipe.start(), pipe.end()), "")));
    }
}
