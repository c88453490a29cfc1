package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Subject;
import berth.advice.check.UnreadDirective;
import java.util.stream.Stream;

final class SpacedDirective implements Rule {

    @Override
    public String code() {
        return "spaced-directive";
    }

    @Override
    public Severity severity() {
        return Severity.WARNING;
    }

    @Override
    public String manual() {
        return """
                `# SBATCH`, with a space, is a comment. Some people turn a directive off that way, so `--fix` leaves \
                it, and there is no finding if another directive gives the same option. `##SBATCH` says that it is \
                off on purpose.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        return subject.unread().stream()
                .filter(unread -> unread.cause() == UnreadDirective.Cause.SPACED
                        && !unread.lostFrom(subject).isEmpty())
                .map(unread -> finding(
                                unread.mark(),
                                "the space makes this a comment, so --"
                                        + unread.lostFrom(subject).getFirst().name() + " is not set")
                        .help(
                                "delete the space; or, if it is meant to be off, write ##SBATCH",
                                Fix.replace(unread.mark(), "#SBATCH")));
    }
}
