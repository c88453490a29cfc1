package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Place;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.model.Text;
import berth.slurm.option.BatchScript;
import berth.slurm.option.Directives;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;

final class NotAScript implements Rule {

    @Override
    public String code() {
        return "not-a-script";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                The file is empty, binary, in UTF-16, larger than 4 MB, or has more than 1,000 directives. Nothing \
                else in it is checked. `--fix` converts UTF-16.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        String text = subject.text();
        if (text.length() > BatchScript.LARGEST_BYTES / 4 && Text.encode(text).length > BatchScript.LARGEST_BYTES) {
            return Stream.of(finding(Place.WHOLE, "the script is larger than 4 MB")
                    .withHelp("keep its data in a separate file"));
        }
        if (text.startsWith("\uDCFF\uDCFE") || text.startsWith("\uDCFE\uDCFF")) {
            String converted = new String(Text.encode(text), StandardCharsets.UTF_16);
            Finding finding = finding(Place.WHOLE, "the script is saved as UTF-16")
                    .withHelp("save it as UTF-8 without a byte order mark");
            boolean intact = !converted.contains("\uFFFD") && !converted.contains("\0");
            return Stream.of(
                    intact
                            ? finding.withFix(Fix.replace(new Span(0, text.length()), converted)
                                    .asSafe())
                            : finding);
        }
        if (text.replaceFirst("^\uFEFF", "").isBlank()) {
            return Stream.of(finding(Place.WHOLE, "the script is empty"));
        }
        int zero = text.indexOf('\0');
        if (zero >= 0) {
            return Stream.of(
                    text.startsWith("#!")
                            ? finding(new Span(zero, zero + 1), "the script holds a null character")
                                    .withHelp("delete it, or keep binary data in a separate file")
                            : finding(Place.WHOLE, "this is a binary file, and no script")
                                    .withHelp("to run a program: berth run -- " + Text.shellQuoted(subject.name())));
        }
        return subject.header()
                .lines()
                .filter(line -> line.text().startsWith("#SBATCH"))
                .skip(Directives.MOST_LINES)
                .limit(1)
                .map(line ->
                        finding(line.span(), "a script may have " + Directives.MOST_LINES + " directives at most"));
    }
}
