package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Header;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import java.util.stream.Stream;

final class OpenQuote implements Rule {

    @Override
    public String code() {
        return "open-quote";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                A quote in a directive is never closed. An apostrophe in a name counts as one.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        return subject.header().directives().stream()
                .filter(directive -> !directive.words().openQuote().isEmpty() && !directive.hasLookAlike())
                .map(this::unclosed);
    }

    private Finding unclosed(Header.Directive directive) {
        int end = directive.options().end();
        int start =
                directive.line().end() - directive.words().rest().stripLeading().length();
        String quote = directive.words().openQuote();
        var word = new Span(Math.min(start, end), end);
        String text = directive.words().rest().strip();
        Finding finding = finding(word, "this " + quote + " is never closed");
        return text.matches(".*\\w'\\w.*")
                ? finding.help("an apostrophe is a quote too; leave it out", Fix.replace(word, text.replace("'", "")))
                : finding.help("close it, or delete it", Fix.insert(end, quote));
    }
}
