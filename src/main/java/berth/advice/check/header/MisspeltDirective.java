package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Lines.Line;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.advice.check.UnreadDirective;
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
                `sbatch` reads only lines that start with exactly `#SBATCH`, and passes over `#SBTACH` without a \
                word. `#sbatch`, an indented directive and a second one on a line may be off on purpose, so they get \
                a warning, and `--fix` leaves them. So does a slip whose option another directive gives. `##SBATCH`, \
                `#!SBATCH` and `#xSBATCH` get no finding.""";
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

    private Finding misspelt(UnreadDirective unread, Subject subject) {
        String written = unread.mark().in(subject.text());
        String mark = written.strip();
        boolean lost = !unread.lostFrom(subject).isEmpty();
        if (!mark.startsWith("#")) {
            // "$SBATCH" may be a command that is meant, and "!SBATCH" a way to turn the line off.
            boolean typo = mark.matches("[A-Z]*");
            Fix fix = Fix.replace(unread.mark(), mark.isEmpty() ? "#SBATCH " : "#SBATCH");
            return finding(
                            mark.isEmpty() ? unread.line().span() : unread.mark(),
                            "this line does not start with #SBATCH, so it is a command")
                    .errorIf(typo)
                    .note("no directive is read from here on")
                    .withFix(fix.safeIf(typo && lost));
        }
        String cause = mark.equals("#SBATCH")
                ? "a directive must start in the first column"
                : "\"" + mark + "\" is not #SBATCH";
        Finding finding = finding(unread.mark(), cause + ", so this line is only a comment");
        Fix fix = Fix.replace(unread.mark(), "#SBATCH");
        // An indent or lower case is also how people keep an example, or a command to submit with.
        return lost && written.matches("#[A-Z]+")
                ? finding.withFix(fix.asSafe())
                : finding.asWarning().help("correct it; or, if it is meant to be off, write ##SBATCH", fix);
    }

    private Finding crowded(UnreadDirective unread) {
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
                .asWarning()
                .help(help, fix);
    }
}
