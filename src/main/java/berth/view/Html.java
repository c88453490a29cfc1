package berth.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import berth.model.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Markup. Text can become markup only by being escaped, so nothing that a user wrote can be taken for a tag. */
public final class Html {
    public static final Html EMPTY = new Html("");

    private static final Pattern LINE_PART = Pattern.compile("[^\n\t]+");

    private final String markup;

    private Html(String markup) {
        this.markup = markup;
    }

    /**
     * Fills each {@code %s} of berth's own template, in which {@code %%} is a percent sign. Values that are not markup are
     * escaped. A large page has thousands of these, for which {@link String#formatted} is too slow.
     */
    public static Html of(String template, Object... values) {
        var markup = new StringBuilder();
        int from = 0;
        int used = 0;
        for (int at = template.indexOf('%'); at >= 0; at = template.indexOf('%', from)) {
            markup.append(template, from, at);
            switch (template.charAt(at + 1)) {
                case '%' -> markup.append('%');
                case 's' -> markup.append(markupOf(values[used++]));
                default -> throw new IllegalArgumentException("a template may have only %s and %%: " + template);
            }
            from = at + 2;
        }
        return new Html(markup.append(template, from, template.length()).toString());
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
    public boolean equals(@Nullable Object other) {
        return other instanceof Html html && markup.equals(html.markup);
    }

    @Override
    public int hashCode() {
        return markup.hashCode();
    }

    @Override
    public String toString() {
        return markup;
    }

    private static String markupOf(Object value) {
        return value instanceof Html html ? html.markup : escape(value.toString());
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
