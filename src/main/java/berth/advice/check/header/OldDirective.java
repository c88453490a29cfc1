package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import java.util.stream.Stream;

final class OldDirective implements Rule {

    @Override
    public String code() {
        return "old-directive";
    }

    @Override
    public Severity severity() {
        return Severity.WARNING;
    }

    @Override
    public String manual() {
        return """
                `#SLURM` is an old spelling of `#SBATCH`. `sbatch` still reads it, and complains.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        return subject.header().directives().stream()
                .filter(directive -> directive.line().text().startsWith("#SLURM"))
                .map(directive -> {
                    Span mark = directive.line().span(0, directive.offset());
                    return finding(mark, "#SLURM is an old spelling")
                            .withFix(Fix.replace(mark, "#SBATCH").asSafe());
                });
    }
}
