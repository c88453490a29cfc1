package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Header;
import berth.advice.check.Lines.Line;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.advice.check.UnreadDirective;
import berth.model.Text;
import berth.slurm.Typography;
import berth.slurm.option.DirectiveLine;
import berth.slurm.option.Directives;
import berth.slurm.option.JudgedOption;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

final class LookAlike implements Rule {

    private static final Set<String> FREE_TEXT =
            Set.of("job-name", "comment", "wckey", "output", "error", "input", "chdir", "export", "mail-user");

    @Override
    public String code() {
        return "look-alike";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                A directive or the `#!` line has a typographic dash or quote, a no-break space or an invisible \
                character, as text from a web page or a PDF often has. Slurm takes none of them for what they look \
                like. In a name or a comment that Slurm accepts, this is a warning.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        return Stream.of(
                        subject.header()
                                .lines()
                                .limit(1)
                                .filter(line -> line.text().startsWith("#!"))
                                .flatMap(line -> inShebang(line).stream()),
                        subject.header().lines().flatMap(line -> beforeTheMark(line, subject).stream()),
                        subject.header().directives().stream().flatMap(directive -> inDirective(directive).stream()))
                .flatMap(findings -> findings);
    }

    private Optional<Finding> inShebang(Line line) {
        return found(line.span(), line.text(), "the #! line", true);
    }

    /** Such a line is a command to sbatch, so it ends the header. */
    private Optional<Finding> beforeTheMark(Line line, Subject subject) {
        if (line.number() == 1) {
            return Optional.empty();
        }
        if (subject.unread().stream()
                .anyMatch(unread -> unread.cause() == UnreadDirective.Cause.DISGUISED
                        && unread.line().number() == line.number())) {
            return found(line.span(), line.text(), "this directive", true)
                    .map(finding -> finding.note("sbatch does not take it for a directive"));
        }
        if (Directives.isCommentOrBlank(line.text()) || Directives.seemsACommand(line.text())) {
            return Optional.empty();
        }
        String indent = Text.split(line.text(), '#').getFirst();
        boolean hidesDirectives = subject.header().insertionPoint() > line.end() + 1;
        return found(line.span(0, indent.length()), indent, "this line", true)
                .map(finding -> finding.errorIf(hidesDirectives)
                        .note("it counts as a command, so no directive is read from here on"));
    }

    private Optional<Finding> inDirective(Header.Directive directive) {
        if (!directive.hasLookAlike()) {
            return Optional.empty();
        }
        boolean harmless = directive.words().openQuote().isEmpty()
                && JudgedOption.line(directive.text()).stream()
                        .allMatch(option -> option.isSound()
                                && (FREE_TEXT.contains(option.name())
                                        || Typography.findIn(option.value()).isEmpty()));
        String plain = Typography.plain(directive.text());
        boolean cured = DirectiveLine.of(plain).openQuote().isEmpty()
                && JudgedOption.line(plain).stream().allMatch(JudgedOption::isKnown);
        return found(directive.options(), directive.text(), "this directive", cured && !harmless)
                .map(finding -> finding.errorIf(!harmless));
    }

    private Optional<Finding> found(Span span, String text, String where, boolean safe) {
        return Typography.firstOutsideQuotes(text).stream().boxed().findFirst().map(offset -> {
            String character = Character.toString(text.codePointAt(offset));
            List<String> fault =
                    List.of(Typography.findIn(character).orElseThrow().split("; ", 2));
            return finding(
                            new Span(span.start() + offset, span.start() + offset + character.length()),
                            where + " has " + fault.getFirst())
                    .help(
                            fault.getLast(),
                            Fix.replace(span, Typography.plain(text)).safeIf(safe));
        });
    }
}
