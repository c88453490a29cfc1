package berth.advice.check;

import berth.advice.check.body.BodyRules;
import berth.advice.check.header.HeaderRules;
import berth.advice.check.modules.ModuleRules;
import berth.advice.check.site.SiteRules;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/** Runs every rule, so that each mistake is told once. */
public final class Checker {
    static final int MOST_FINDINGS_OF_A_RULE = 50;

    /** A correction can uncover another mistake, as when it turns a comment into a directive. */
    private static final int MOST_ROUNDS_OF_FIXES = 100;

    /** The rules about what a readable header asks for, and about the commands below it. */
    private static final List<Rule> JOB_RULES = Stream.of(SiteRules.ALL, BodyRules.ALL, ModuleRules.ALL)
            .flatMap(List::stream)
            .toList();

    private static final List<Rule> OTHER_RULES = Stream.of(
                    HeaderRules.TEXT, HeaderRules.ENCODING, HeaderRules.HEADER, JOB_RULES, List.<Rule>of(new Refused()))
            .flatMap(List::stream)
            .toList();

    private static final Rule UNKNOWN_CODE =
            new UnknownCode(OTHER_RULES.stream().map(Rule::code).toList());

    /** The script after every safe correction, and the findings that were corrected, each with the text that it is of. */
    public record Repair(Subject subject, List<Step> steps) {
        public record Step(Subject before, List<Finding> corrected) {}
    }

    private Checker() {}

    public static List<Rule> rules() {
        return Stream.concat(OTHER_RULES.stream(), Stream.of(UNKNOWN_CODE)).toList();
    }

    /** In the script's order. Those about the command line or the whole job come last. */
    public static List<Finding> check(Subject subject) {
        List<Finding> notText = run(HeaderRules.TEXT, subject).toList();
        if (!notText.isEmpty()) {
            return notText;
        }
        List<Finding> encoding = run(HeaderRules.ENCODING, subject).toList();
        Stream<Finding> rest = encoding.isEmpty() ? checkContent(subject) : checkReEncoded(subject);
        return Stream.concat(encoding.stream(), rest)
                .sorted(Comparator.comparingInt(
                        finding -> finding.place() instanceof Span span ? span.start() : Integer.MAX_VALUE))
                .toList();
    }

    public static Repair repair(Subject original) {
        Subject subject = original;
        var steps = new ArrayList<Repair.Step>();
        while (steps.size() < MOST_ROUNDS_OF_FIXES) {
            var corrected = new ArrayList<Finding>();
            Fix all = Fix.NONE;
            for (Finding finding : check(subject)) {
                Fix fix = finding.fix();
                if (fix != null && fix.safe() && !fix.collidesWith(all)) {
                    all = all.and(fix);
                    corrected.add(finding);
                }
            }
            String text = all.appliedTo(subject.text());
            if (text.equals(subject.text())) {
                break;
            }
            steps.add(new Repair.Step(subject, List.copyOf(corrected)));
            subject = subject.withText(text);
        }
        return new Repair(subject, List.copyOf(steps));
    }

    /** An error in how something is written hides whatever later rules make of the same text. */
    private static Stream<Finding> checkContent(Subject subject) {
        var findings = new ArrayList<Finding>();
        var explained = new ArrayList<Place>();
        for (Rule rule : HeaderRules.HEADER) {
            List<Finding> fresh = run(List.of(rule), subject)
                    .filter(finding -> isNew(finding, explained))
                    .toList();
            findings.addAll(fresh);
            fresh.stream().filter(Finding::isError).forEach(finding -> explained.add(finding.place()));
        }
        run(JOB_RULES, subject).filter(finding -> isNew(finding, explained)).forEach(findings::add);
        UNKNOWN_CODE.check(subject).limit(MOST_FINDINGS_OF_A_RULE).forEach(findings::add);
        return findings.stream();
    }

    /** As if the file had no byte order mark and no carriage returns, which would spoil each line's last word. */
    private static Stream<Finding> checkReEncoded(Subject subject) {
        int mark = subject.text().startsWith("\uFEFF") ? 1 : 0;
        Subject clean = subject.withText(subject.text().substring(mark).replaceAll("\r++\n", "\n"));
        IntUnaryOperator back = offset -> {
            if (offset == clean.text().length()) {
                return subject.text().length();
            }
            Lines.Line line = clean.lines().at(offset);
            return subject.lines().number(line.number()).start()
                    + (line.number() == 1 ? mark : 0)
                    + offset
                    - line.start();
        };
        return checkContent(clean)
                .map(finding ->
                        finding.moved(span -> new Span(back.applyAsInt(span.start()), back.applyAsInt(span.end()))));
    }

    private static boolean isNew(Finding finding, List<Place> explained) {
        return explained.stream().noneMatch(place -> switch (place) {
            case Span span -> finding.place() instanceof Span other && span.overlaps(other);
            case Place.Outside outside -> outside.equals(finding.place());
            case Place.Whole _ -> false;
        });
    }

    private static Stream<Finding> run(List<Rule> rules, Subject subject) {
        return rules.stream()
                .flatMap(rule -> rule.check(subject)
                        .filter(finding -> !subject.get(Silences.OF).covers(finding))
                        .limit(MOST_FINDINGS_OF_A_RULE));
    }
}
