package berth.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.PropertyNamingStrategy;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** What {@code --json} prints: one object with a version, and null for what is unknown. */
public final class JsonOutput {
    private static final int VERSION = 1;
    private static final PropertyNamingStrategy KEYS = PropertyNamingStrategies.SNAKE_CASE;
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(KEYS)
            .enable(SerializationFeature.INDENT_OUTPUT)
            .build();

    private JsonOutput() {}

    /** For a record's component of this name. */
    public static String keyOf(String component) {
        return KEYS.nameForField(null, null, component);
    }

    public static String of(Object fields) {
        var object = MAPPER.createObjectNode().put("version", VERSION);
        object.setAll(MAPPER.valueToTree(fields).asObject());
        // JSON is UTF-8, so a path's stray bytes become question marks.
        return new String(MAPPER.writeValueAsString(object).getBytes(UTF_8), UTF_8);
    }
}
