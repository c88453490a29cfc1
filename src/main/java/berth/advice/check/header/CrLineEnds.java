package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import java.util.stream.Stream;

final class CrLineEnds implements Rule {

    @Override
    public String code() {
        return "cr-line-ends";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                Lines end in a carriage return alone, so that to Linux the whole script is one line. Nothing else in \
                it is checked until that is put right.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        String text = subject.text();
        int first = text.indexOf('\r');
        if (first < 0 || text.contains("\n") || text.contains("\0")) {
            return Stream.empty();
        }
        return Stream.of(finding(new Span(first, first + 1), "the script's lines end in \\r alone")
                .withLabel("to Linux, this ends no line")
                .help(
                        "save it with Unix line ends",
                        Fix.replace(
                                        new Span(first, text.length()),
                                        text.substring(first).replace('\r', '\n'))
                                .asSafe()));
    }
}
