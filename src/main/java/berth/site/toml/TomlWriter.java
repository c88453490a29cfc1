package berth.site.toml;

import static java.util.stream.Collectors.joining;

import berth.model.TimeLimit;
import berth.slurm.Times;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/** Writes TOML line by line, in the order of the calls. */
public final class TomlWriter {
    private final StringBuilder text = new StringBuilder();

    public static String quoted(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsCharArray(text)) + '"';
    }

    public void beginTable(String name) {
        text.append("\n[").append(name).append("]\n");
    }

    /** One of several with this name. */
    public void beginListedTable(String name) {
        beginTable("[" + name + "]");
    }

    /** A null value is left out. */
    public void set(String key, @Nullable Object value) {
        if (value != null) {
            text.append(key).append(" = ").append(written(value)).append('\n');
        }
    }

    /** The usual value is left out. */
    public <T> void set(String key, T value, T usual) {
        set(key, value.equals(usual) ? null : value);
    }

    /** Lines that another writer has made. */
    public void append(String lines) {
        text.append(lines);
    }

    @Override
    public String toString() {
        return text.toString();
    }

    private static String written(Object value) {
        return switch (value) {
            case Number _, Boolean _ -> value.toString();
            case Enum<?> choice -> quoted(choice.name().toLowerCase(Locale.ROOT));
            case TimeLimit limit -> quoted(Times.limit(limit, Times::full));
            case List<?> list -> list.stream().map(TomlWriter::written).collect(joining(", ", "[", "]"));
            case Map<?, ?> table ->
                table.entrySet().stream()
                        .map(entry -> key(entry.getKey().toString()) + " = " + written(entry.getValue()))
                        .collect(joining(", ", "{ ", " }"));
            default -> quoted(value.toString());
        };
    }

    private static String key(String name) {
        return name.matches("[\\w-]+") ? name : quoted(name);
    }
}
