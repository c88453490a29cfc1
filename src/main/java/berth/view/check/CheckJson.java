package berth.view.check;

import berth.advice.check.Checker;
import berth.advice.check.Examination;
import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Lines;
import berth.advice.check.Place;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.engine.Trial;
import berth.model.Gpus;
import berth.model.Text;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code berth check --json} prints.
 *
 * @param siteChecked whether the target told its partitions and nodes, so that the rules about them could run
 * @param grant null after an error, or if the target did not say
 */
public record CheckJson(
        String script,
        boolean siteChecked,
        long errors,
        long warnings,
        List<FindingJson> findings,
        List<FindingJson> fixed,
        @Nullable GrantJson grant,
        @Nullable String estimatedStart,
        @Nullable String startObstacle,
        List<String> notes) {
    record FindingJson(
            String code,
            String severity,
            String message,
            PlaceJson place,
            @Nullable String label,
            List<String> notes,
            @Nullable String help,
            @Nullable FixJson fix) {
        static FindingJson of(Finding finding, Subject subject) {
            Fix fix = finding.fix();
            return new FindingJson(
                    finding.code(),
                    Text.word(finding.severity()),
                    finding.message(),
                    PlaceJson.of(finding.place(), subject),
                    finding.label().isEmpty() ? null : finding.label(),
                    finding.notes(),
                    finding.help().isEmpty() ? null : finding.help(),
                    fix == null
                            ? null
                            : new FixJson(
                                    fix.safe(),
                                    fix.edits().stream()
                                            .map(edit -> new EditJson(
                                                    PlaceJson.of(edit.place(), subject), edit.replacement()))
                                            .toList()));
        }
    }

    /** {@code source} is "script", "job", "command line" or a variable. Only the script has positions. */
    record PlaceJson(
            String source,
            @Nullable Position start,
            @Nullable Position end,
            @Nullable String text) {
        static PlaceJson of(Place place, Subject subject) {
            return switch (place) {
                case Span span ->
                    new PlaceJson(
                            "script",
                            Position.of(span.start(), subject),
                            Position.of(span.end(), subject),
                            span.in(subject.text()));
                case Place.Outside(String source, String text) -> new PlaceJson(source, null, null, text);
                case Place.Whole _ -> new PlaceJson("job", null, null, null);
            };
        }
    }

    /** Both count from 1, and a column is a Unicode character. */
    record Position(int line, int column) {
        static Position of(int offset, Subject subject) {
            Lines.Line line = subject.lines().at(offset);
            return offset > line.end()
                    ? new Position(line.number() + 1, 1)
                    : new Position(line.number(), subject.text().codePointCount(line.start(), offset) + 1);
        }
    }

    record FixJson(boolean safe, List<EditJson> edits) {}

    record EditJson(PlaceJson place, String replacement) {}

    /** A time limit of 0 is none. */
    record GrantJson(
            String partition,
            String nodes,
            int nodeCount,
            boolean simulated,
            long cpus,
            @Nullable Long memoryMebibytes,
            @Nullable List<Gpus> gpus,
            @Nullable Gpus shards,
            @Nullable Long timeLimitMinutes) {
        static GrantJson of(Trial.Grant grant) {
            return new GrantJson(
                    grant.partition(),
                    grant.nodes(),
                    grant.nodeCount(),
                    grant.simulated(),
                    grant.cpus(),
                    grant.memory() == null ? null : grant.memory().mebibytes(),
                    grant.gpus(),
                    grant.shards(),
                    grant.timeLimit() == null ? null : grant.timeLimit().minutes());
        }
    }

    public static CheckJson of(Examination examined, List<Checker.Repair.Step> repairs) {
        Subject subject = examined.subject();
        List<Finding> findings = examined.findings();
        long errors = findings.stream().filter(Finding::isError).count();
        Optional<Trial> trial = examined.trial();
        return new CheckJson(
                subject.name(),
                subject.layout().isPresent(),
                errors,
                findings.size() - errors,
                findings.stream()
                        .map(finding -> FindingJson.of(finding, subject))
                        .toList(),
                repairs.stream()
                        .flatMap(step ->
                                step.corrected().stream().map(finding -> FindingJson.of(finding, step.before())))
                        .toList(),
                trial.map(Trial::grant).map(GrantJson::of).orElse(null),
                trial.map(Trial::start).map(Object::toString).orElse(null),
                trial.map(Trial::obstacle).orElse(null),
                trial.stream()
                        .flatMap(each -> Stream.concat(each.notes().stream(), each.remarks().stream()))
                        .toList());
    }
}
