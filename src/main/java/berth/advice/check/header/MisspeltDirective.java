package berth.advice.check.header;

import berth.advice.check.*;
import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Lines.Line;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.advice.check.Unread;
import berth.model.*;
import berth.slurm.*;
import berth.slurm.option.*;
import java.util.*;
import java.util.regex.*;
import java.util.stream.*;
import java.util.stream.Stream;

final class MisspeltDirective implements Rule {

    @Override
    public String code() {
        return "misspelt-directive";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                `sbatch` reads only lines that start with exactly `#SBATCH`. It passes over `#SBTACH`, `#sbatch`, an \
                indented directive and a second one on a line, without a word. If another directive gives the same \
                option, this is a warning. `##SBATCH`, `#!SBATCH` and `#xSBATCH` count as turned off on purpose.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        return subject.unread().stream().flatMap(unread -> switch (unread.cause()) {
            case MISSPELT -> Stream.of(misspelt(unread, subject));
            case CROWDED ->
                unread.line().number() == 1 || !unread.lostFrom(subject).isEmpty()
                        ? Stream.of(crowded(unread))
                        : Stream.empty();
            case SPACED, DISGUISED, LATE -> Stream.empty();
        });
    }

    private Finding misspelt(Unread unread, Subject subject) {
        String mark = unread.mark().in(subject.text()).strip();
        boolean lost = !unread.lostFrom(subject).isEmpty();
        if (!mark.startsWith("#")) {
            Fix fix = Fix.replace(unread.mark(), mark.isEmpty() ? "#SBATCH " : "#SBATCH");
            return finding(
                            mark.isEmpty() ? unread.line().span() : unread.mark(),
                            "this line does not start with #SBATCH, so it is a command")
                    .note("no directive is read from here on")
                    .withFix(fix.safeIf(lost));
        }
        String cause = mark.equals("#SBATCH")
                ? "a directive must start in the first column"
                : "\"" + mark + "\" is not #SBATCH";
        return finding(unread.mark(), cause + ", so this line is only a comment")
                .errorIf(lost)
                .withFix(Fix.replace(unread.mark(), "#SBATCH").safeIf(lost));
    }

    private Finding crowded(Unread unread) {
        Line line = unread.line();
        int end = line.text()
                .substring(0, unread.mark().start() - line.start())
                .stripTrailing()
                .length();
        Fix fix = Fix.replace(new Span(line.start() + end, unread.mark().start()), "\n");
        var rest = new Span(unread.mark().start(), line.end());
        String help = "give it a line of its own";
        if (line.text().startsWith("#!")) {
            return finding(rest, "a directive on the #! line is passed to the interpreter, and not to sbatch")
                    .help(help, fix.asSafe());
        }
        return finding(rest, "a second #SBATCH on a line starts a comment")
                .errorIf(false)
                .help(help, fix);
    }
}
