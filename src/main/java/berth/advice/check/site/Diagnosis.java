package berth.advice.check.site;

import berth.advice.check.Finding;
import berth.advice.check.Subject;
import berth.model.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Every cause for which a target refuses a job. The corrections are those with which, together, it is admitted. */
final class Diagnosis {
    static final Subject.Derived<Diagnosis> OF = Diagnosis::new;

    /** A rule may have to speak for each of several options. */
    private static final int MOST_FAULTS_OF_A_RULE = 4;

    private record Fault(Finding finding, Optional<Remedy> remedy) {}

    private final Subject subject;
    private final List<Fault> faults = new ArrayList<>();
    private final List<SiteRule> satisfied = new ArrayList<>();
    private final Optional<Attempt> corrected;
    private final List<Finding> findings;
    private Remedy allRemedies = Remedy.NONE;

    private Diagnosis(Subject subject) {
        this.subject = subject;
        this.corrected = Attempt.of(subject)
                .filter(_ -> !subject.isForAnotherCluster())
                .flatMap(attempt -> satisfy(SiteRules.SITE_WIDE, attempt))
                .map(this::inOnePartition)
                .flatMap(attempt -> satisfy(SiteRules.PER_PARTITION, attempt));
        this.findings = faults.stream().map(this::withRemedy).toList();
    }

    List<Finding> findings() {
        return findings;
    }

    Remedy allRemedies() {
        return allRemedies;
    }

    /** The job once it is corrected, unless berth had to guess at its partition. */
    Optional<Attempt> inItsOwnPartition() {
        return corrected
                .filter(Attempt::isAdmitted)
                .filter(_ ->
                        !subject.doubts("partition") && !allRemedies.values().containsKey("partition"));
    }

    private Finding withRemedy(Fault fault) {
        return fault.remedy
                .map(remedy -> remedy.settledBy(allRemedies))
                .map(remedy -> fault.finding.help(remedy.advice(), remedy.fix(subject)))
                .orElse(fault.finding);
    }

    /** Empty at a fault that cannot even be set aside, past which nothing can be judged. */
    private Optional<Attempt> satisfy(List<SiteRule> rules, Attempt start) {
        Attempt attempt = start;
        for (SiteRule rule : rules) {
            for (int found = 0; !attempt.isAdmitted() && rule.objectsTo(attempt); found++) {
                Optional<Attempt> next = found == MOST_FAULTS_OF_A_RULE ? Optional.empty() : correct(rule, attempt);
                if (next.isEmpty()) {
                    return next;
                }
                attempt = next.get();
            }
            satisfied.add(rule);
        }
        return Optional.of(attempt);
    }

    private Optional<Attempt> correct(SiteRule rule, Attempt attempt) {
        List<String> suspects = rule.suspects(attempt);
        Optional<Remedy> remedy = rule.remedies(attempt)
                .filter(each -> attempt.after(each)
                        .filter(next -> isProgress(rule, suspects, next))
                        .isPresent())
                .findFirst();
        if (remedy.filter(this::suppliesWhatWasMistyped).isEmpty()) {
            Finding finding = rule.describe(attempt, subject.placeOf(suspects.toArray(String[]::new)));
            boolean ofThePartition = SiteRules.PER_PARTITION.contains(rule)
                    && remedy.filter(found -> found.values().containsKey("partition"))
                            .isEmpty();
            faults.add(new Fault(ofThePartition ? withPartitions(finding, attempt) : finding, remedy));
        }
        remedy.ifPresent(found -> allRemedies = allRemedies.and(found));
        return remedy.isPresent()
                ? attempt.after(remedy.get())
                : attempt.after(Remedy.leaveOut(suspects))
                        .filter(next -> !rule.objectsTo(next) && keepsEarlierRulesSatisfied(next));
    }

    /** Whether the rule is cured, or has moved on from one list of nodes to the other. */
    private boolean isProgress(SiteRule rule, List<String> suspects, Attempt next) {
        boolean passesToAnother =
                rule instanceof UnknownNode && rule.suspects(next).size() < suspects.size();
        return (passesToAnother || !rule.objectsTo(next)) && keepsEarlierRulesSatisfied(next);
    }

    private boolean keepsEarlierRulesSatisfied(Attempt next) {
        return next.isAdmitted() || satisfied.stream().noneMatch(rule -> rule.objectsTo(next));
    }

    /** Whether the remedy only gives an option that was mistyped, which has its own finding. */
    private boolean suppliesWhatWasMistyped(Remedy remedy) {
        return remedy.values().keySet().stream()
                .anyMatch(option -> subject.option(option).isEmpty() && subject.doubts(option));
    }

    /** Any one of a job's partitions is enough, so it is judged in the one where it comes nearest to running. */
    private Attempt inOnePartition(Attempt attempt) {
        List<String> named = attempt.request().partitions();
        boolean mistyped = named.isEmpty() && subject.doubts("partition");
        if (attempt.isAdmitted() || (named.size() < 2 && !mistyped)) {
            return attempt;
        }
        String best = PartitionFit.ranked(attempt).stream()
                .map(fit -> fit.partition().name())
                .filter(name -> mistyped || named.contains(name))
                .findFirst()
                .orElseGet(attempt.partition()::name);
        return attempt.after(Remedy.set("partition", best)).orElse(attempt);
    }

    /** Says which partition it is about, where the job did not choose that, and which others would take the job. */
    private Finding withPartitions(Finding plain, Attempt attempt) {
        String here = attempt.partition().name();
        List<String> named = subject.request().partitions();
        Finding finding = plain;
        if (allRemedies.values().containsKey("partition") && !named.contains(here)) {
            finding = plain.note("this is with --partition=" + here + ", which another finding offers");
        } else if (named.size() > 1) {
            finding = plain.note("of the job's partitions, " + here + " comes nearest to taking it");
        }

        List<String> others = attempt.site().openPartitions().stream()
                .filter(Partition::up)
                .map(Partition::name)
                .filter(name -> attempt.after(Remedy.set("partition", name))
                        .filter(Attempt::isAdmitted)
                        .isPresent())
                .map(name -> "--partition=" + name)
                .toList();
        return others.isEmpty() ? finding : finding.note("it fits as it is with " + Phrases.either(others));
    }
}
