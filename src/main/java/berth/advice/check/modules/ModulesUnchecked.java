package berth.advice.check.modules;

import berth.advice.check.Finding;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.model.Refusal;
import berth.modules.Modules;
import java.util.stream.Stream;

final class ModulesUnchecked implements Rule {
    @Override
    public String code() {
        return "modules-unchecked";
    }

    @Override
    public Severity severity() {
        return Severity.WARNING;
    }

    @Override
    public String manual() {
        return """
                The script loads modules, but its lines could not be tried: the target has no modules, Lmod is not
                installed, or it gave no answer within 30 seconds. In the first two cases the lines will most likely
                fail in the job too.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {
        return subject.get(DryRuns.OF).obstacle().stream()
                .map(why -> finding(
                                Span.of(subject.get(ModuleSequence.OF).loads().getFirst()),
                                "the script's modules could not be checked")
                        .note(why))
                .map(finding ->
                        finding.notes().contains(Modules.noPaths(true)) ? finding.note(Refusal.ADAPT) : finding);
    }
}
