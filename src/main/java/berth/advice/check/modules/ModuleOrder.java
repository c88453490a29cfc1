package berth.advice.check.modules;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.advice.shell.Word;
import berth.modules.Entry;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

final class ModuleOrder implements Rule {
    @Override
    public String code() {
        return "module-order";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                A module is loaded before one that it needs. Modules are loaded from left to right, so
                `module load cudnn cuda` fails where `module load cuda cudnn` works.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {
        return DryRuns.about(
                subject,
                LoadFailure.Needs.class,
                (fault, needs) -> Optional.of(loadedLater(subject, fault.failure(), needs))
                        .filter(later -> !later.isEmpty())
                        .map(later -> explain(subject, fault.failure(), needs, later)));
    }

    /** The words that load what is needed, if all of it is loaded further on and nothing is unloaded in between. */
    static List<Word> loadedLater(Subject subject, LoadFailure failure, LoadFailure.Needs needs) {
        List<Word> after = subject.get(ModuleSequence.OF).steps().stream()
                .dropWhile(step -> !step.line().equals(failure.line()))
                .takeWhile(step -> step.runs() && step.line().kind() == ModuleLine.Kind.LOADS)
                .flatMap(step -> step.line().loads().stream())
                .filter(word -> word.start() > failure.word().start())
                .toList();
        List<Word> later = needs.first().stream()
                .flatMap(name -> after.stream()
                        .filter(word -> Entry.means(word.prefix(), name))
                        .limit(1))
                .distinct()
                .toList();
        return later.size() == needs.first().size() ? later : List.of();
    }

    private Finding explain(Subject subject, LoadFailure failure, LoadFailure.Needs needs, List<Word> later) {
        List<String> names = later.stream().map(Word::prefix).toList();
        // With its version, since the default may not be the one that it needs.
        Fix fix = subject.get(ModuleSequence.OF).steps().stream()
                .map(ModuleSequence.Step::line)
                .filter(line -> !Collections.disjoint(line.loads(), later))
                .flatMap(line -> ModuleEdits.removals(
                        subject,
                        line,
                        line.loads().stream().filter(later::contains).toList()))
                .reduce(ModuleEdits.loadBefore(failure.word(), needs.first()), Fix::and);
        return finding(
                        Span.of(failure.word()),
                        failure.name() + " is loaded before " + String.join(" and ", names) + ", which it needs")
                .help(
                        "change the order",
                        fix.safeIf(
                                needs.choices() == 1 && later.containsAll(ModuleNeedsAnother.rivals(subject, needs))));
    }
}
