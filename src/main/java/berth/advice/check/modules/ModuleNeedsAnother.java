package berth.advice.check.modules;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.advice.shell.Word;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

final class ModuleNeedsAnother implements Rule {
    @Override
    public String code() {
        return "module-needs-another";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                A module exists, but only once another is loaded: its compiler, its MPI or CUDA, or one that it names as
                a prerequisite. The correction is safe where there is only one way to load it, and that way neither
                replaces anything that the script loads nor is replaced by it.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {
        return DryRuns.about(
                subject,
                LoadFailure.Needs.class,
                (fault, needs) ->
                        ModuleOrder.loadedLater(subject, fault.failure(), needs).isEmpty()
                                ? Optional.of(explain(subject, fault.failure(), needs))
                                : Optional.empty());
    }

    private Finding explain(Subject subject, LoadFailure failure, LoadFailure.Needs needs) {
        String first = String.join(" and ", needs.first());
        Finding finding = finding(Span.of(failure.word()), failure.name() + " needs " + first + " to be loaded first");
        if (needs.choices() > 1) {
            finding = finding.note("there are other ways to load it; see: berth modules " + failure.name());
        }
        List<Word> rivals = rivals(subject, needs);
        Optional<Word> later = rivals.stream()
                .filter(word -> word.start() > failure.word().start())
                .findFirst();
        if (later.isPresent()) {
            finding =
                    finding.note("line " + subject.lines().numberAt(later.get().start()) + " names "
                            + later.get().prefix() + ", and " + failure.name() + " works only while " + first
                            + " stays loaded");
        }
        Fix fix = ModuleEdits.loadBefore(failure.word(), needs.first());
        return finding.help(
                "load " + (needs.first().size() == 1 ? "it" : "them") + " first",
                fix.safeIf(needs.choices() == 1 && rivals.isEmpty() && !needs.displaced()));
    }

    /** The words that name any version of what is needed, even on lines that were not tried. */
    static List<Word> rivals(Subject subject, LoadFailure.Needs needs) {
        return subject.body().stream()
                .flatMap(script -> ModuleLine.in(script).stream())
                .filter(line -> line.kind() != ModuleLine.Kind.LOOKS)
                .flatMap(line -> line.command().arguments().stream())
                .filter(word -> needs.first().stream()
                        .anyMatch(name -> (name + "/").startsWith(word.prefix().replaceFirst("/[^/]*$", "") + "/")))
                .toList();
    }
}
