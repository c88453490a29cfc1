package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Given;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Subject;
import berth.model.Refusal;
import berth.slurm.option.JobOptions;
import berth.slurm.option.JudgedOption;
import java.util.stream.Stream;

final class UnsupportedOption implements Rule {

    @Override
    public String code() {
        return "unsupported-option";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                Slurm has this option, and berth's own queue [does not](slurm.md). The same goes for heterogeneous \
                jobs, and for brackets and counts in `--constraint`. On a real cluster there is no finding.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        return !subject.isForOwnQueue()
                ? Stream.empty()
                : Stream.concat(
                        subject.given().stream().flatMap(this::unsupported),
                        subject
                                .lastGiven("constraint")
                                .filter(WrittenOptions::hasBracketsOrCounts)
                                .map(this::constraint)
                                .stream());
    }

    private Finding constraint(Given given) {
        return finding(given.place(), "berth does not support brackets or counts in a constraint")
                .note(Refusal.ADAPT)
                .withHelp("use &, | and parentheses");
    }

    private Stream<Finding> unsupported(Given given) {
        if (WrittenOptions.startsAComponent(given)) {
            return Stream.of(WrittenOptions.finding(this, given.place(), JobOptions.NO_HETEROGENEOUS_JOBS));
        }
        return given.scanned().verdict() == JudgedOption.Verdict.UNSUPPORTED
                ? Stream.of(refused(given))
                : Stream.empty();
    }

    private Finding refused(Given given) {
        Finding finding =
                WrittenOptions.finding(this, given.place(), given.scanned().complaint());
        return finding.help().isEmpty() ? finding.help("leave it out", given.removed()) : finding;
    }
}
