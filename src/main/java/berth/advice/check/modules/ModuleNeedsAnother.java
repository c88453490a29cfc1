package berth.advice.check.modules;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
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
        return Trials.about(
                subject,
                Snag.Needs.class,
                (trouble, needs) ->
                        ModuleOrder.loadedLater(subject, trouble.snag(), needs).isEmpty()
                                ? Optional.of(explain(subject, trouble.snag(), needs))
                                : Optional.empty());
    }

    private Finding explain(Subject subject, Snag snag, Snag.Needs needs) {
        String first = String.join(" and ", needs.first());
        Finding finding = finding(Edits.span(snag.word()), snag.name() + " needs " + first + " to be loaded first");
        if (needs.choices() > 1) {
            finding = finding.note("there are other ways to load it; see: berth modules " + snag.name());
        }
        List<Word> rivals = rivals(subject, needs);
        for (Word rival : rivals.stream()
                .filter(word -> word.start() > snag.word().start())
                .limit(1)
                .toList()) {
            finding = finding.note("line " + subject.lines().numberAt(rival.start()) + " names " + rival.prefix()
                    + ", and " + snag.name() + " works only while " + first + " stays loaded");
        }
        Fix fix = Edits.loadBefore(snag.word(), needs.first());
        return finding.help(
                "load " + (needs.first().size() == 1 ? "it" : "them") + " first",
                fix.safeIf(needs.choices() == 1 && rivals.isEmpty() && !needs.displaced()));
    }

    /** The words that name any version of what is needed, even on lines that were not tried. */
    static List<Word> rivals(Subject subject, Snag.Needs needs) {
        return subject.body().stream()
                .flatMap(script -> ModuleLine.in(script).stream())
                .filter(line -> line.kind() != ModuleLine.Kind.LOOKS)
                .flatMap(line -> line.command().arguments().stream())
                .filter(word -> needs.first().stream()
                        .anyMatch(name -> (name + "/").startsWith(word.prefix().replaceFirst("/[^/]*$", "") + "/")))
                .toList();
    }
}
