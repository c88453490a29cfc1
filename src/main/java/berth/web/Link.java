package berth.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import berth.model.Problem;
import berth.model.Text;
import io.javalin.http.Context;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** An address within the portal. Whatever its parts hold, they stay parts of it. */
public record Link(String path, Map<String, String> parameters) {
    /** As the parameter "user", which when it is left out means the portal's own. */
    public static final String EVERYONE = "*";

    public static Link to(Object... segments) {
        return new Link(
                Stream.of(segments).map(segment -> encoded(segment.toString())).collect(joining("/", "/", "")),
                Map.of());
    }

    /** Empty if the request has none by that name, or a blank one. */
    public static Optional<String> parameter(Context request, String name) {
        return Optional.ofNullable(request.queryParam(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    /** The constant that a parameter's value names. */
    public static <T extends Enum<T>> T choice(String name, String value, T[] constants) {
        List<String> words = Stream.of(constants)
                .map(each -> each.name().toLowerCase(Locale.ROOT))
                .toList();
        if (!words.contains(value)) {
            throw new Problem(
                    name + " cannot be " + Text.shownWord(value) + "; give one of: " + String.join(", ", words));
        }
        return constants[words.indexOf(value)];
    }

    /** An empty value takes the parameter out. */
    public Link with(String name, Object value) {
        var changed = new LinkedHashMap<>(parameters);
        changed.put(name, value.toString());
        changed.values().removeIf(String::isEmpty);
        return new Link(path, changed);
    }

    @Override
    public String toString() {
        return parameters.isEmpty()
                ? path
                : parameters.entrySet().stream()
                        .map(each -> each.getKey() + "=" + encoded(each.getValue()))
                        .collect(joining("&", path + "?", ""));
    }

    private static String encoded(String part) {
        return URLEncoder.encode(part, UTF_8).replace("+", "%20");
    }
}
