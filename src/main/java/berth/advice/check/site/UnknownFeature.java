package berth.advice.check.site;

import static java.util.Objects.requireNonNull;

import berth.advice.check.Finding;
import berth.advice.check.Place;
import berth.model.Constraint;
import berth.model.Placement;
import berth.model.Refusal;
import berth.model.Site;
import berth.schedule.Admission;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

public final class UnknownFeature implements SiteRule {
    @Override
    public String code() {
        return "unknown-feature";
    }

    @Override
    public String manual() {
        return """
                `--constraint` names a feature that no node has, so the job would be refused, even if the feature is only \
                one of several choices. `berth gpus` shows the nodes' features, and `berth run --adapt` drops those that \
                the target lacks.""";
    }

    @Override
    public boolean objectsTo(Attempt attempt) {
        Placement constrained =
                Placement.ANYWHERE.withConstraint(attempt.request().placement().constraint());
        return constrained.constraint() != null
                && attempt.refuses(attempt.parts().placedBy(constrained), Refusal.Kind.FEATURE);
    }

    @Override
    public List<String> suspects(Attempt attempt) {
        return attempt.given("constraint");
    }

    @Override
    public Stream<Remedy> remedies(Attempt attempt) {
        List<String> known = known(attempt.site());
        boolean onlyByCase = unknown(attempt).stream()
                .allMatch(name -> Admission.inOtherCase(name, attempt.site()).isPresent());
        return Stream.of(replacing(
                        attempt,
                        name -> Admission.inOtherCase(name, attempt.site()).or(() -> HardwareNames.meant(name, known)))
                .certainIf(onlyByCase));
    }

    @Override
    public Finding describe(Attempt attempt, Place place) {
        List<String> known = known(attempt.site());
        return finding(
                        place,
                        "no node has the feature "
                                + Phrases.either(unknown(attempt).stream()
                                        .map(Phrases::quoted)
                                        .toList()))
                .note(known.isEmpty() ? "the nodes here have no features" : "the nodes have " + Phrases.all(known))
                .note(Refusal.ADAPT);
    }

    public static List<String> known(Site site) {
        return site.nodes().stream()
                .flatMap(node -> node.allFeatures().stream())
                .distinct()
                .toList();
    }

    /** The constraint with each unknown feature replaced, or else left out. */
    public static Remedy replacing(Attempt attempt, Function<String, Optional<String>> replacement) {
        List<String> unknown = unknown(attempt);
        Function<String, Optional<String>> feature =
                name -> unknown.contains(name) ? replacement.apply(name) : Optional.of(name);
        return Remedy.set("constraint", written(constraint(attempt).term(), feature, false));
    }

    private static String written(Constraint.Term term, Function<String, Optional<String>> feature, boolean nested) {
        return switch (term) {
            case Constraint.Feature one -> feature.apply(one.name()).orElse("");
            case Constraint.All all -> joined(all.terms(), "&", feature, nested);
            case Constraint.Any any -> joined(any.terms(), "|", feature, nested);
        };
    }

    private static String joined(
            List<Constraint.Term> terms, String operator, Function<String, Optional<String>> feature, boolean nested) {
        List<String> left = terms.stream()
                .map(term -> written(term, feature, true))
                .filter(text -> !text.isEmpty())
                .distinct()
                .toList();
        String text = String.join(operator, left);
        return nested && left.size() > 1 ? "(" + text + ")" : text;
    }

    private static List<String> unknown(Attempt attempt) {
        return constraint(attempt).features().stream()
                .filter(name -> attempt.site().nodes().stream().noneMatch(node -> node.has(name)))
                .toList();
    }

    private static Constraint constraint(Attempt attempt) {
        return requireNonNull(attempt.request().placement().constraint());
    }
}
