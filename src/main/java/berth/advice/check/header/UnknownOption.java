package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Given;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.model.Refusal;
import berth.slurm.option.JudgedOption;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

final class UnknownOption implements Rule {

    @Override
    public String code() {
        return "unknown-option";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                `sbatch` has no such option, or the abbreviation fits several. A real cluster's plug-ins may add \
                options, so there the cluster decides, and a name that is close to a known one gets a warning.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        return WrittenOptions.legible(subject)
                .filter(given -> given.scanned().verdict() == JudgedOption.Verdict.UNKNOWN)
                .flatMap(given -> unknown(given, subject).stream());
    }

    private Optional<Finding> unknown(Given given, Subject subject) {
        String word =
                given.place() instanceof Span span ? span.in(subject.text()) : Given.word(given.name(), given.value());
        String typed = word.split("[=\\s]", 2)[0];
        Optional<String> meant = given.scanned().meant();
        boolean mayBeFromAPlugIn = !subject.isForOwnQueue() && typed.startsWith("--");
        if (mayBeFromAPlugIn && meant.isEmpty()) {
            return Optional.empty();
        }
        String complaint = given.scanned().complaint();
        Finding finding = complaint.contains("ambiguous")
                ? finding(given.place(), typed + " is short for several options")
                        .note("it could be"
                                + complaint
                                        .substring(complaint.lastIndexOf(':') + 1)
                                        .replace("'", ""))
                : finding(given.place(), "sbatch has no option " + typed);
        if (meant.isEmpty()) {
            return Optional.of(
                    complaint.contains("ambiguous") || !typed.startsWith("--")
                            ? finding
                            : finding.note("a plug-in may add it on another cluster, but this target has none")
                                    .note(Refusal.ADAPT)
                                    .help("leave it out", given.removed()));
        }
        String corrected = "--" + meant.get() + word.substring(typed.length());
        boolean sameLetters = letters(typed).equals(letters(meant.get()))
                && JudgedOption.line(corrected).stream().allMatch(JudgedOption::isSound);
        return Optional.of(finding.errorIf(!mayBeFromAPlugIn)
                .help(
                        "did you mean --" + meant.get() + "?",
                        given.replacedBy(corrected).safeIf(sameLetters && !mayBeFromAPlugIn)));
    }

    private static String letters(String name) {
        return name.replaceAll("[-_]", "").toLowerCase(Locale.ROOT);
    }
}
