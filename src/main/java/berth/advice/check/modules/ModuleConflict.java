package berth.advice.check.modules;

import static java.util.stream.Collectors.joining;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.model.Text;
import berth.modules.Entry;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

final class ModuleConflict implements Rule {
    @Override
    public String code() {
        return "module-conflict";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                A module refuses to be loaded beside another. The other may come from the shell that submits the job,
                since a job inherits its modules; `module purge` at the top of the script prevents that.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {
        return DryRuns.about(
                subject,
                LoadFailure.Conflict.class,
                (fault, conflict) -> Optional.of(explain(subject, fault, conflict.loaded())));
    }

    private Finding explain(Subject subject, DryRuns.Fault fault, List<String> others) {
        LoadFailure failure = fault.failure();
        String names = String.join(" and ", others);
        Finding finding = finding(Span.of(failure.word()), failure.name() + " cannot be loaded beside " + names);
        if (others.stream().anyMatch(subject.get(JobModules.OF).modules().shell(fault.tree())::has)) {
            finding = finding.note("the job inherits " + names + " from this shell");
        }
        boolean sameLine = failure.line().loads().stream()
                .anyMatch(word -> word.start() < failure.word().start()
                        && others.stream()
                                .anyMatch(other ->
                                        Entry.means(other, word.prefix()) || Entry.means(word.prefix(), other)));
        if (sameLine) {
            return finding.withHelp("load only one of them");
        }
        int start = failure.line().command().start();
        String before = subject.lines().before(start);
        String unload =
                "module unload " + others.stream().map(Text::shellQuoted).collect(joining(" "));
        return finding.help(
                "unload " + names + " first", Fix.insert(start, unload + (before.isBlank() ? "\n" + before : "; ")));
    }
}
