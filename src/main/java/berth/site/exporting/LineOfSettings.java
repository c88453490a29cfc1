package berth.site.exporting;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Builds one line of Slurm's configuration. A setting with no value is left out. */
final class LineOfSettings {
    private final StringJoiner settings = new StringJoiner(" ");

    LineOfSettings with(String key, @Nullable Object value) {
        return withIf(value != null, key, value);
    }

    LineOfSettings withIf(boolean wanted, String key, @Nullable Object value) {
        if (wanted) {
            settings.add(key + "=" + value);
        }
        return this;
    }

    LineOfSettings withList(String key, List<?> values) {
        return withIf(
                !values.isEmpty(), key, values.stream().map(String::valueOf).collect(joining(",")));
    }

    @Override
    public String toString() {
        return settings.toString();
    }
}
