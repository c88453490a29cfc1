package berth.cli.check;

import static java.util.stream.Collectors.joining;

import berth.advice.check.*;
import berth.advice.check.Checker;
import berth.advice.check.Finding;
import berth.advice.check.Refused;
import berth.advice.check.Subject;
import berth.cli.text.Screen;
import berth.engine.*;
import berth.engine.Engine;
import berth.engine.Order;
import berth.engine.Trial;
import berth.engine.Unreachable;
import berth.model.Problem;
import java.util.*;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A script's findings; and, if it was tried and accepted, what it would get. */
public record Examination(Subject subject, List<Finding> findings, Optional<Trial> trial) {
    /** The rules alone, for a job that the engine is about to judge anyway. */
    public static Examination byRules(Subject subject, Engine engine, Order order) {
        var first = new Examination(subject, Checker.check(subject), Optional.empty());
        boolean discovered =
                subject.layout().filter(layout -> !layout.site().simulated()).isPresent();
        if (!first.hasErrors()
                || !discovered
                || first.tried(engine, order).trial.isEmpty()) {
            return first;
        }
        // Before it refuses a job, the engine looks for devices again, so the layout may have changed.
        Subject fresh = subject.withLayout(engine.layout());
        return new Examination(fresh, Checker.check(fresh), Optional.empty());
    }

    /** Whatever the engine refuses that no rule has explained is a finding too. */
    static Examination inFull(Subject subject, Engine engine, Order order) {
        Examination examined = byRules(subject, engine, order);
        return examined.hasErrors() ? examined : examined.tried(engine, order);
    }

    public boolean hasErrors() {
        return findings.stream().anyMatch(Finding::isError);
    }

    /** Each finding, with a blank line after it. */
    public String text(Screen screen) {
        var text = new FindingText(subject, screen);
        return findings.stream().map(finding -> text.of(finding) + "\n").collect(joining());
    }

    /** "2 errors and 1 warning; berth check --fix corrects 1". */
    public String tally(boolean fixable) {
        long safe = findings.stream()
                .filter(finding -> finding.fix() != null && finding.fix().safe())
                .count();
        return FindingText.tally(findings) + (fixable && safe > 0 ? "; `berth check --fix` corrects " + safe : "");
    }

    private Examination tried(Engine engine, Order order) {
        try {
            return new Examination(subject, findings, Optional.of(engine.trial(order)));
        } catch (Unreachable noAnswer) {
            throw noAnswer;
        } catch (Problem refusal) {
            Finding refused = new Refused().because(refusal.getMessage());
            return new Examination(
                    subject,
                    Stream.concat(findings.stream(), Stream.of(refused)).toList(),
                    Optional.empty());
        }
    }
}
