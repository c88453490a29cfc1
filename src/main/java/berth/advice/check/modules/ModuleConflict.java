package berth.advice.check.modules;

import static java.util.stream.Collectors.joining;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Lines;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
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
        return Trials.about(
                subject,
                Snag.Conflict.class,
                (trouble, conflict) -> Optional.of(explain(subject, trouble, conflict.loaded())));
    }

    private Finding explain(Subject subject, Trials.Trouble trouble, List<String> others) {
        Snag snag = trouble.snag();
        String names = String.join(" and ", others);
        Finding finding = finding(Edits.span(snag.word()), snag.name() + " cannot be loaded beside " + names);
        if (others.stream().anyMatch(subject.get(Destination.OF).modules().shell(trouble.tree())::has)) {
            finding = finding.note("the job inherits " + names + " from this shell");
        }
        boolean sameLine = snag.line().loads().stream()
                .anyMatch(word -> word.start() < snag.word().start()
                        && others.stream()
                                .anyMatch(other ->
                                        Entry.means(other, word.prefix()) || Entry.means(word.prefix(), other)));
        if (sameLine) {
            return finding.withHelp("load only one of them");
        }
        int start = snag.line().command().start();
        Lines.Line line = subject.lines().at(start);
        String before = subject.text().substring(line.start(), start);
        String unload =
                "module unload " + others.stream().map(Text::shellQuoted).collect(joining(" "));
        return finding.help(
                "unload " + names + " first", Fix.insert(start, unload + (before.isBlank() ? "\n" + before : "; ")));
    }
}
