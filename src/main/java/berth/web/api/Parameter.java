package berth.web.api;

import berth.model.Text;
import io.javalin.http.Context;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One parameter of a request: how it is read, and how it is described.
 *
 * @param expected what to give in place of a text that {@code parser} has no value for
 */
record Parameter<T>(
        String name,
        Place place,
        String meaning,
        Map<String, Object> schema,
        String expected,
        Function<String, Optional<T>> parser) {
    enum Place {
        PATH,
        QUERY,
        HEADER
    }

    static final Map<String, Object> STRING = Map.of("type", "string");

    private static final int LONGEST_TEXT = 255;

    static Parameter<String> text(String name, Place place, String meaning) {
        return new Parameter<>(
                name,
                place,
                meaning,
                Map.of("type", "string", "minLength", 1, "maxLength", LONGEST_TEXT),
                "1 to " + LONGEST_TEXT + " characters",
                text -> Optional.of(text).filter(_ -> text.matches("[^\0]{1," + LONGEST_TEXT + "}")));
    }

    static Parameter<Long> number(String name, long least, long most, String meaning) {
        return new Parameter<>(
                name,
                Place.QUERY,
                meaning,
                Map.of("type", "integer", "format", "int64", "minimum", least, "maximum", most),
                "a whole number from " + least + " to " + most,
                text -> Optional.of(text)
                        .filter(_ -> text.matches("-?\\d{1,18}"))
                        .map(Long::parseLong)
                        .filter(number -> number >= least && number <= most));
    }

    /** {@code spelling} is how the description has each choice. Any case is taken. */
    static <T> Parameter<T> choice(String name, List<T> choices, Function<T, String> spelling, String meaning) {
        List<String> words = choices.stream().map(spelling).toList();
        return new Parameter<>(
                name,
                Place.QUERY,
                meaning,
                Map.of("type", "string", "enum", words),
                "one of: " + String.join(", ", words),
                text -> choices.stream()
                        .filter(choice -> spelling.apply(choice).equalsIgnoreCase(text))
                        .findFirst());
    }

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** Several values, parted by commas or each with the name of its own. */
    Parameter<T> repeated() {
        return new Parameter<>(name, place, meaning, Map.of("type", "array", "items", schema), expected, parser);
    }

    Optional<T> in(Context request) {
        List<String> given = given(request);
        if (given.size() > 1) {
            throw Failure.badRequest(name + " is given " + given.size() + " times; give it once");
        }
        return given.stream().findFirst().map(this::parsed);
    }

    List<T> allIn(Context request) {
        return given(request).stream()
                .flatMap(text -> Text.split(text, ',').stream())
                .map(this::parsed)
                .toList();
    }

    private List<String> given(Context request) {
        return switch (place) {
            case PATH -> List.of(request.pathParam(name));
            case QUERY -> request.queryParams(name);
            case HEADER -> Stream.ofNullable(request.header(name)).toList();
        };
    }

    private T parsed(String text) {
        return parser.apply(text.strip())
                .orElseThrow(
                        () -> Failure.badRequest(name + " cannot be " + Text.shownWord(text) + "; give " + expected));
    }
}
