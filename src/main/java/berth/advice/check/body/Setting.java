package berth.advice.check.body;

import berth.advice.check.Fix;
import berth.advice.check.Lines;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.advice.shell.Assignment;
import berth.advice.shell.Command;
import java.util.Optional;

/** An assignment, in its command. */
record Setting(Command command, Assignment assignment) {
    Optional<String> value() {
        return assignment.value().value();
    }

    Span span() {
        return new Span(assignment.start(), assignment.end());
    }

    Fix changedTo(String source) {
        return Fix.replace(Span.of(assignment.value()), source);
    }

    /** Empty where it is part of a line that would make no sense without it. */
    Optional<Fix> removed(Subject subject) {
        if (!command.declares() || command.assignments().size() > 1) {
            boolean spaceFollows = subject.text().startsWith(" ", assignment.end());
            return Optional.of(
                    Fix.replace(new Span(assignment.start(), assignment.end() + (spaceFollows ? 1 : 0)), ""));
        }
        Lines.Line line = subject.lines().at(command.start());
        String rest = subject.text()
                .substring(Math.min(command.end(), line.end()), line.end())
                .strip();
        boolean alone = command.words().size() < 2
                && subject.lines().before(command.start()).isBlank()
                && command.end() <= line.end()
                && (rest.isEmpty() || rest.startsWith("#"));
        return alone ? Optional.of(Fix.replace(subject.lines().whole(line), "")) : Optional.empty();
    }
}
