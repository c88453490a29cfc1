package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class DosLineEnds implements Rule {

    private static final Pattern RETURNS = Pattern.compile("(?<!\r)\r++(?=\n)");

    private static final Pattern UNIX_END = Pattern.compile("(?<!\r)\n");

    @Override
    public String code() {
        return "dos-line-ends";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                Lines end as they do on Windows, in a carriage return and a line feed. `sbatch` refuses the script. \
                `--fix` converts it only if every line ends so. Otherwise the carriage returns may be data, as in a \
                here-document or an archive after `exit`.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        String text = subject.text();
        Matcher first = RETURNS.matcher(text);
        if (!first.find()) {
            return Stream.empty();
        }
        var all = new Span(first.start(), text.lastIndexOf("\r\n") + 2);
        boolean throughout = !UNIX_END.matcher(text).find();
        return Stream.of(finding(new Span(first.start(), first.end()), "the script has DOS line breaks (\\r\\n)")
                .withLabel("the first of " + RETURNS.matcher(text).results().count())
                .help(
                        throughout
                                ? "save it with Unix line ends"
                                : "only some lines end so; delete the \\r, or if it is data, keep that in a separate file",
                        Fix.replace(all, RETURNS.matcher(all.in(text)).replaceAll(""))
                                .safeIf(throughout)));
    }
}
