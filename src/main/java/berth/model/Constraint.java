package berth.model;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What {@code --constraint} asks of a node's features. {@code text} is as the user wrote it. */
public record Constraint(String text, Term term) {
    public sealed interface Term {}

    public record Feature(String name) implements Term {}

    public record All(List<Term> terms) implements Term {}

    public record Any(List<Term> terms) implements Term {}

    public boolean isMetBy(Node node) {
        return holds(term, node::has);
    }

    /** Counting only this one of the node's devices. */
    public boolean isMetBy(Node node, Device device) {
        return holds(term, feature -> node.features().contains(feature) || Features.has(device, feature));
    }

    public List<String> features() {
        return featuresOf(term).distinct().toList();
    }

    private static boolean holds(Term term, Predicate<String> features) {
        return switch (term) {
            case Feature feature -> features.test(feature.name);
            case All all -> all.terms.stream().allMatch(each -> holds(each, features));
            case Any any -> any.terms.stream().anyMatch(each -> holds(each, features));
        };
    }

    private static Stream<String> featuresOf(Term term) {
        return switch (term) {
            case Feature feature -> Stream.of(feature.name);
            case All all -> all.terms.stream().flatMap(Constraint::featuresOf);
            case Any any -> any.terms.stream().flatMap(Constraint::featuresOf);
        };
    }
}
