package berth.json;

import berth.model.Text;
import java.io.StringWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/**
 * Records as JSON, for the store and the socket. Bytes that are not UTF-8 pass through as they are.
 *
 * <p>It uses only Jackson's streaming layer: starting its data binding would double the time that {@code berth run}
 * takes to queue a job.
 */
public final class Json {
    private static final JsonFactory FACTORY = new JsonFactory();

    private Json() {}

    public static byte[] write(Object value) {
        var text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
            write(value, out);
        }
        return Text.encode(text.toString());
    }

    public static <T> T read(byte[] json, Class<T> type) {
        try (JsonParser in = FACTORY.createParser(ObjectReadContext.empty(), Text.decode(json))) {
            in.nextToken();
            return type.cast(Records.bind(readPlain(in), type));
        }
    }

    private static void write(Object value, JsonGenerator out) {
        switch (value) {
            case Record record -> write(Records.plain(record), out);
            case Boolean flag -> out.writeBoolean(flag);
            case Double number -> out.writeNumber(number);
            case Number number -> out.writeNumber(number.longValue());
            case Collection<?> items -> {
                out.writeStartArray();
                items.forEach(item -> write(item, out));
                out.writeEndArray();
            }
            case Map<?, ?> fields -> {
                out.writeStartObject();
                fields.forEach((name, field) -> write(field, out.writeName(name.toString())));
                out.writeEndObject();
            }
            case String _, Enum<?> _, Instant _, Duration _ -> out.writeString(value.toString());
            default -> throw new IllegalArgumentException("no JSON form for " + value.getClass());
        }
    }

    /** As maps, lists, strings, longs, doubles and booleans. */
    private static Object readPlain(JsonParser in) {
        return switch (in.currentToken()) {
            case START_OBJECT -> {
                var fields = new LinkedHashMap<String, Object>();
                while (in.nextToken() != JsonToken.END_OBJECT) {
                    String name = in.currentName();
                    in.nextToken();
                    fields.put(name, readPlain(in));
                }
                yield fields;
            }
            case START_ARRAY -> {
                var items = new ArrayList<Object>();
                while (in.nextToken() != JsonToken.END_ARRAY) {
                    items.add(readPlain(in));
                }
                yield items;
            }
            case VALUE_NUMBER_INT -> in.getLongValue();
            case VALUE_NUMBER_FLOAT -> in.getDoubleValue();
            case VALUE_TRUE, VALUE_FALSE -> in.getBooleanValue();
            case VALUE_STRING -> in.getString();
            default -> throw new IllegalArgumentException("berth never writes " + in.currentToken());
        };
    }
}
