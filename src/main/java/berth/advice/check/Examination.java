package berth.advice.check;

import berth.engine.Engine;
import berth.engine.Order;
import berth.engine.Trial;
import berth.engine.Unreachable;
import berth.model.Problem;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A script's findings; and, if it was tried and accepted, what it would get. */
public record Examination(Subject subject, List<Finding> findings, Optional<Trial> trial) {
    /**
     * For a job that the engine is about to judge anyway, so it is tried only if a finding hangs on that. A refusal that
     * no rule explains is left to the submit itself.
     */
    public static Examination byRules(Subject subject, Engine engine, Order order) {
        Supplier<Trial> attempt = () -> engine.trial(order);
        var first = new Examination(subject, Checker.check(subject), Optional.empty());
        if (subject.isForOwnQueue()) {
            return first.afterDiscovery(engine, attempt);
        }
        if (!SlurmAnswer.couldChange(first.findings)) {
            return first;
        }
        try {
            Examination tried = first.tried(attempt);
            List<Finding> own = tried.findings.stream()
                    .filter(finding -> !Refused.isError(finding))
                    .toList();
            return own.stream().anyMatch(Finding::isError) ? tried : tried.with(own);
        } catch (Unreachable noAnswer) {
            return first.with(SlurmAnswer.unanswered(first.findings));
        }
    }

    /** Whatever the engine refuses that no rule has explained is a finding too. {@code attempt} is its trial. */
    public static Examination inFull(Subject subject, Engine engine, Supplier<Trial> attempt) {
        var first = new Examination(subject, Checker.check(subject), Optional.empty());
        if (subject.isForOwnQueue()) {
            Examination examined = first.afterDiscovery(engine, attempt);
            return examined.hasErrors() ? examined : examined.tried(attempt);
        }
        try {
            return first.tried(attempt);
        } catch (Unreachable noAnswer) {
            Examination alone = first.with(SlurmAnswer.unanswered(first.findings));
            if (alone.hasErrors()) {
                return alone;
            }
            throw noAnswer;
        }
    }

    public boolean hasErrors() {
        return findings.stream().anyMatch(Finding::isError);
    }

    /** Before it refuses a job, this machine's engine looks for devices again, so the layout may have changed. */
    private Examination afterDiscovery(Engine engine, Supplier<Trial> attempt) {
        boolean discovered =
                subject.layout().filter(layout -> layout.site().isThisMachine()).isPresent();
        if (!hasErrors() || !discovered || tried(attempt).trial.isEmpty()) {
            return this;
        }
        Subject fresh = subject.withLayout(engine.layout());
        return new Examination(fresh, Checker.check(fresh), Optional.empty());
    }

    private Examination tried(Supplier<Trial> attempt) {
        Trial granted;
        try {
            granted = attempt.get();
        } catch (Unreachable noAnswer) {
            throw noAnswer;
        } catch (Problem refusal) {
            return with(
                    subject.isForOwnQueue()
                            ? Stream.concat(findings.stream(), Stream.of(new Refused().because(refusal.getMessage())))
                                    .toList()
                            : SlurmAnswer.refused(subject, findings, refusal.getMessage()));
        }
        if (subject.isForOwnQueue()) {
            return new Examination(subject, findings, Optional.of(granted));
        }
        List<Finding> left = SlurmAnswer.accepted(subject, findings, granted);
        return new Examination(
                subject,
                left,
                Optional.of(SlurmAnswer.allowingForLimits(granted, left))
                        .filter(_ -> left.stream().noneMatch(Finding::isError)));
    }

    private Examination with(List<Finding> others) {
        return new Examination(subject, others, Optional.empty());
    }
}
