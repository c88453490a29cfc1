package berth.advice.check.modules;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Subject;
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
                a prerequisite. The correction is safe where there is only one way to load it, and that way replaces
                nothing that the script loads.""";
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
        boolean isAloneInTheScript = subject.get(Course.OF).loads().stream()
                .noneMatch(word -> word.start() < snag.word().start()
                        && needs.first().stream()
                                .anyMatch(name -> name.startsWith(word.prefix().replaceFirst("/[^/]*$", "") + "/")));
        Fix fix = Edits.loadBefore(snag.word(), needs.first());
        return finding.help(
                "load " + (needs.first().size() == 1 ? "it" : "them") + " first",
                needs.choices() == 1 && isAloneInTheScript ? fix.asSafe() : fix);
    }
}
