package berth.advice.check.body;

import berth.advice.check.Fix;
import berth.advice.check.Span;
import berth.advice.shell.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A launcher's own options, as far as they can be told from its program's.
 *
 * @param operands the program and its arguments; none if it is not certain where they start
 */
record CallOptions(List<Option> all, List<Word> operands) {
    static final CallOptions NONE = new CallOptions(List.of(), List.of());

    /**
     * @param name in full and without its dashes, with "-" for "_"
     * @param lead what stands before the value, with its "=" or space
     * @param value empty if it is unknown
     * @param last the word that holds the value
     */
    record Option(String name, String lead, Optional<String> value, Span span, Word last) {
        /** Empty unless it is a plain positive number. */
        Optional<Integer> count() {
            return value.filter(text -> text.matches("[1-9]\\d{0,6}")).map(Integer::valueOf);
        }

        Fix changedTo(String source) {
            return Fix.replace(span, lead + source);
        }
    }

    static CallOptions read(OptionSyntax syntax, List<Word> words) {
        var found = new ArrayList<Option>();
        int next = 0;
        while (next < words.size() && words.get(next).prefix().startsWith("-")) {
            Word word = words.get(next++);
            if (word.is("--")) {
                return new CallOptions(found, words.subList(next, words.size()));
            }
            OptionSyntax.Form form = syntax.form(word.prefix()).orElse(null);
            if (form == null || (!form.attached() && (word.value().isEmpty() || next + form.values() > words.size()))) {
                return new CallOptions(found, List.of());
            }
            if (form.attached() || form.values() == 0) {
                Optional<String> value =
                        word.value().map(text -> text.substring(form.lead().length()));
                found.add(new Option(form.name(), form.lead(), value, Span.of(word), word));
            } else {
                next += form.values();
                Word last = words.get(next - 1);
                found.add(new Option(
                        form.name(), form.lead() + " ", last.value(), new Span(word.start(), last.end()), last));
            }
        }
        // An unknown word may be more options, unless it ends in a file's name.
        boolean certain = next < words.size()
                && !(words.get(next).prefix() + words.get(next).fileName()).isEmpty();
        return new CallOptions(found, certain ? words.subList(next, words.size()) : List.of());
    }

    /** Whether no option can have been missed. */
    boolean complete() {
        return !operands.isEmpty();
    }

    /** The last that has any of these names. */
    Optional<Option> get(String... names) {
        List<String> wanted = List.of(names);
        return all.reversed().stream()
                .filter(option -> wanted.contains(option.name))
                .findFirst();
    }

    boolean has(String... names) {
        return get(names).isPresent();
    }

    Optional<Integer> count(String... names) {
        return get(names).flatMap(Option::count);
    }
}
