package berth.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import berth.model.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Markup. Text can become markup only by being escaped, so nothing that a user wrote can be taken for a tag. */
public final class Html {
    public static final Html EMPTY = new Html("");

    private static final Pattern LINE_PART = Pattern.compile("[^\n\t]+");

    private final String markup;

    private Html(String markup) {
        this.markup = markup;
    }

    /** Fills each {@code %s} of berth's own template. Values that are not markup are escaped. */
    public static Html of(String template, Object... values) {
        return new Html(template.formatted(Arrays.stream(values)
                .map(value -> value instanceof Html ? value : escape(value.toString()))
                .toArray()));
    }

    public static <T> Html each(List<T> items, Function<T, Html> markup) {
        return new Html(items.stream().map(markup).map(Html::toString).collect(joining()));
    }

    public static Html all(List<Html> parts) {
        return each(parts, part -> part);
    }

    public static Html when(boolean wanted, Supplier<Html> markup) {
        return wanted ? markup.get() : EMPTY;
    }

    /** Text that keeps its line ends and tabs, for a pre or a textarea. */
    public static Html lines(String text) {
        return new Html(LINE_PART.matcher(text).replaceAll(part -> Matcher.quoteReplacement(escape(part.group()))));
    }

    /** One of berth's own files, as it is. It lies beside the class. */
    public static Html resource(Class<?> owner, String name) {
        try (InputStream file = requireNonNull(owner.getResourceAsStream(name), name)) {
            return new Html(new String(file.readAllBytes(), UTF_8));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public String toString() {
        return markup;
    }

    private static String escape(String text) {
        return Text.printable(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }
}
