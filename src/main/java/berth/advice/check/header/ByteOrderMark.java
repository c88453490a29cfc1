package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import java.util.stream.Stream;

final class ByteOrderMark implements Rule {

    @Override
    public String code() {
        return "byte-order-mark";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                Some editors put an invisible mark at the start of a file. It hides the `#!`, so `sbatch` refuses \
                the script.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        var mark = new Span(0, 1);
        return subject.text().startsWith("\uFEFF")
                ? Stream.of(finding(mark, "the script starts with a byte order mark")
                        .help(
                                "save it as UTF-8 without one",
                                Fix.replace(mark, "").asSafe()))
                : Stream.empty();
    }
}
