package berth.advice.check.site;

import static java.util.stream.Collectors.joining;

import berth.advice.check.Fix;
import berth.advice.check.Given;
import berth.advice.check.Subject;
import berth.model.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Other values for some options.
 *
 * @param purpose such as "for 6 in all", or empty
 * @param values by the options' full names; an empty one leaves its option out
 * @param certain whether there is no doubt that the author meant this
 */
public record Remedy(String purpose, Map<String, String> values, boolean certain) {
    public static final Remedy NONE = new Remedy("", Map.of(), false);

    public Remedy {
        values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
    }

    public static Remedy set(String option, Object value) {
        return new Remedy("", Map.of(option, value.toString()), false);
    }

    public static Remedy leaveOut(List<String> options) {
        return options.stream().map(option -> set(option, "")).reduce(NONE, Remedy::and);
    }

    /** The known name that the value was most likely meant to be, if there is one. */
    static Stream<Remedy> nearestName(String option, String typed, Collection<String> known) {
        return Spelling.nearest(typed, known).map(name -> set(option, name)).stream();
    }

    /** Where both have an option, the other's value wins. */
    public Remedy and(Remedy other) {
        var both = new LinkedHashMap<>(values);
        both.putAll(other.values);
        return new Remedy(purpose, both, false);
    }

    public Remedy without(String option) {
        var rest = new LinkedHashMap<>(values);
        rest.remove(option);
        return new Remedy(purpose, rest, certain);
    }

    Remedy withPurpose(String newPurpose) {
        return new Remedy(newPurpose, values, certain);
    }

    Remedy certainIf(boolean sure) {
        return new Remedy(purpose, values, sure);
    }

    /** This one's options, as they stand after later remedies. */
    Remedy settledBy(Remedy all) {
        var settled = new LinkedHashMap<>(values);
        settled.replaceAll(all.values::getOrDefault);
        return settled.equals(values) ? this : new Remedy("", settled, false);
    }

    String advice() {
        var used = new StringJoiner(" ", "use ", "").setEmptyValue("");
        var dropped = new ArrayList<String>();
        values.forEach((option, value) -> {
            if (value.isEmpty()) {
                dropped.add("--" + option);
            } else {
                used.add(Given.word(option, value));
            }
        });
        return Stream.of(purpose, used.toString(), dropped.isEmpty() ? "" : "leave out " + Phrases.all(dropped))
                .filter(part -> !part.isEmpty())
                .collect(joining(", "));
    }

    /** An option that is left out goes from every place, or an earlier value would take over. */
    Fix fix(Subject subject) {
        Fix fix = values.entrySet().stream()
                .flatMap(change -> change.getValue().isEmpty()
                        ? subject.given().stream()
                                .filter(given -> given.name().equals(change.getKey()))
                                .map(Given::removed)
                        : Stream.of(subject.set(change.getKey(), change.getValue())))
                .reduce(Fix.NONE, Fix::and);
        return fix.onlyOffered().safeIf(certain);
    }
}
