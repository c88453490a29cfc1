package berth.advice.check.modules;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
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
        return Trials.about(
                subject,
                Snag.Needs.class,
                (trouble, needs) -> Optional.of(loadedLater(subject, trouble.snag(), needs))
                        .filter(later -> !later.isEmpty())
                        .map(later -> explain(subject, trouble.snag(), needs, later)));
    }

    /** The words that load what is needed, if all of it is loaded further on and nothing is unloaded in between. */
    static List<Word> loadedLater(Subject subject, Snag snag, Snag.Needs needs) {
        List<Word> after = subject.get(Course.OF).steps().stream()
                .dropWhile(step -> !step.line().equals(snag.line()))
                .takeWhile(step -> step.runs() && step.line().kind() == ModuleLine.Kind.LOADS)
                .flatMap(step -> step.line().loads().stream())
                .filter(word -> word.start() > snag.word().start())
                .toList();
        List<Word> later = needs.first().stream()
                .flatMap(name -> after.stream()
                        .filter(word -> Entry.means(word.prefix(), name))
                        .limit(1))
                .distinct()
                .toList();
        return later.size() == needs.first().size() ? later : List.of();
    }

    private Finding explain(Subject subject, Snag snag, Snag.Needs needs, List<Word> later) {
        List<String> names = later.stream().map(Word::prefix).toList();
        // With its version, since the default may not be the one that it needs.
        Fix fix = subject.get(Course.OF).steps().stream()
                .map(Course.Step::line)
                .filter(line -> !Collections.disjoint(line.loads(), later))
                .flatMap(line -> Edits.removals(
                        subject,
                        line,
                        line.loads().stream().filter(later::contains).toList()))
                .reduce(Edits.loadBefore(snag.word(), needs.first()), Fix::and);
        return finding(
                        Edits.span(snag.word()),
                        snag.name() + " is loaded before " + String.join(" and ", names) + ", which it needs")
                .help(
                        "change the order",
                        fix.safeIf(
                                needs.choices() == 1 && later.containsAll(ModuleNeedsAnother.rivals(subject, needs))));
    }
}
