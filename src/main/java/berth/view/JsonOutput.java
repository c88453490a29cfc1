package berth.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultPrettyPrinter;

/**
 * What {@code --json} prints: one object with a version, and null for what is unknown. It uses only Jackson's streaming
 * layer, since starting its data binding takes longer than most commands do.
 */
public final class JsonOutput {
    private static final int VERSION = 1;
    private static final JsonFactory FACTORY = new JsonFactory();

    /** The fields of one that is {@code unwrapped} stand among those of the record that holds it. */
    private record Field(String key, Method accessor, boolean unwrapped) {}

    private static final Map<Class<?>, List<Field>> FIELDS = new ConcurrentHashMap<>();

    private static final class Indented extends ObjectWriteContext.Base {
        @Override
        public PrettyPrinter getPrettyPrinter() {
            return new DefaultPrettyPrinter();
        }
    }

    private JsonOutput() {}

    /** For a record's component of this name. */
    public static String keyOf(String component) {
        var key = new StringBuilder();
        boolean inCapitals = false;
        for (int i = 0; i < component.length(); i++) {
            char letter = component.charAt(i);
            if (Character.isUpperCase(letter) && !inCapitals) {
                key.append('_');
            }
            inCapitals = Character.isUpperCase(letter);
            key.append(Character.toLowerCase(letter));
        }
        return key.toString();
    }

    /** Of a record or a map. */
    public static String of(Object fields) {
        var text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(new Indented(), text)) {
            out.writeStartObject().writeNumberProperty("version", VERSION);
            writeFields(fields, out);
            out.writeEndObject();
        }
        // JSON is UTF-8, so a path's stray bytes become question marks.
        return new String(text.toString().getBytes(UTF_8), UTF_8);
    }

    @SuppressWarnings("IfChainToSwitch") // A switch on types generates a class when it first runs.
    private static void write(@Nullable Object value, JsonGenerator out) {
        if (value == null) {
            out.writeNull();
        } else if (value instanceof String || value instanceof Enum || value instanceof Instant) {
            out.writeString(value.toString());
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Double number) {
            out.writeNumber(number);
        } else if (value instanceof Number number) {
            out.writeNumber(number.toString());
        } else if (value instanceof Collection<?> items) {
            out.writeStartArray();
            items.forEach(item -> write(item, out));
            out.writeEndArray();
        } else {
            out.writeStartObject();
            writeFields(value, out);
            out.writeEndObject();
        }
    }

    private static void writeFields(Object holder, JsonGenerator out) {
        if (holder instanceof Map<?, ?> entries) {
            entries.forEach((key, value) -> write(value, out.writeName(key.toString())));
            return;
        }
        for (Field field : FIELDS.computeIfAbsent(holder.getClass(), JsonOutput::fieldsOf)) {
            try {
                Object value = field.accessor.invoke(holder);
                if (field.unwrapped) {
                    writeFields(value, out);
                } else {
                    write(value, out.writeName(field.key));
                }
            } catch (ReflectiveOperationException failure) {
                throw new IllegalArgumentException("cannot read " + field.accessor, failure);
            }
        }
    }

    private static List<Field> fieldsOf(Class<?> type) {
        if (!type.isRecord()) {
            throw new IllegalArgumentException("no JSON form for " + type);
        }
        var fields = new ArrayList<Field>();
        for (RecordComponent component : type.getRecordComponents()) {
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            fields.add(
                    new Field(keyOf(component.getName()), accessor, accessor.isAnnotationPresent(JsonUnwrapped.class)));
        }
        return fields;
    }
}
