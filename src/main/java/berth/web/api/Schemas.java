package berth.web.api;

import berth.view.JsonOutput;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** JSON Schemas for records, as {@link JsonOutput} writes them. A field may be null where the record says so. */
final class Schemas {
    private static final Map<String, Object> INTEGER = Map.of("type", "integer", "format", "int64");
    private static final Map<String, Object> NUMBER = Map.of("type", "number", "format", "double");
    private static final Map<Class<?>, Map<String, Object>> SCALARS = Map.of(
            String.class, Parameter.STRING,
            Instant.class, Map.of("type", "string", "format", "date-time"),
            boolean.class, Map.of("type", "boolean"),
            int.class, INTEGER,
            Integer.class, INTEGER,
            long.class, INTEGER,
            Long.class, INTEGER,
            double.class, NUMBER,
            Double.class, NUMBER,
            Object.class, Map.of());

    private final Map<String, Class<?>> owners = new HashMap<>();
    private final Map<String, Object> named = new TreeMap<>();

    /** All that have been referred to. */
    Map<String, Object> named() {
        return named;
    }

    /** An answer has every field, and the version too. */
    Map<String, Object> ofAnswer(Class<?> record) {
        return reference(nameOf(record) + "Answer", record, Map.of("version", INTEGER), true);
    }

    /** A request may leave out what may be null. */
    Map<String, Object> ofRequest(Class<?> record) {
        return reference(nameOf(record), record, Map.of(), false);
    }

    private Map<String, Object> reference(String name, Class<?> record, Map<String, Object> first, boolean whole) {
        Class<?> owner = owners.putIfAbsent(name, record);
        if (owner == null) {
            named.put(name, object(record, first, whole));
        } else if (!owner.equals(record)) {
            throw new IllegalStateException(owner + " and " + record + " are both " + name);
        }
        return Map.of("$ref", "#/components/schemas/" + name);
    }

    private Map<String, Object> object(Class<?> record, Map<String, Object> first, boolean whole) {
        var properties = new LinkedHashMap<>(first);
        var required = new ArrayList<>(first.keySet());
        for (RecordComponent field : fieldsOf(record).toList()) {
            String key = JsonOutput.keyOf(field.getName());
            properties.put(key, of(field.getAnnotatedType()));
            if (whole || !field.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                required.add(key);
            }
        }
        return Map.of("type", "object", "properties", properties, "required", required);
    }

    private static Stream<RecordComponent> fieldsOf(Class<?> record) {
        return Stream.of(record.getRecordComponents())
                .flatMap(field -> field.getAccessor().isAnnotationPresent(JsonUnwrapped.class)
                        ? fieldsOf(field.getType())
                        : Stream.of(field));
    }

    private Map<String, Object> of(AnnotatedType type) {
        Map<String, Object> schema = type instanceof AnnotatedParameterizedType generic
                ? container(generic)
                : plain((Class<?>) type.getType());
        return type.isAnnotationPresent(Nullable.class) && !schema.isEmpty()
                ? Map.of("anyOf", List.of(schema, Map.of("type", "null")))
                : schema;
    }

    private Map<String, Object> container(AnnotatedParameterizedType type) {
        Map<String, Object> member =
                of(List.of(type.getAnnotatedActualTypeArguments()).getLast());
        return ((ParameterizedType) type.getType()).getRawType().equals(Map.class)
                ? Map.of("type", "object", "additionalProperties", member)
                : Map.of("type", "array", "items", member);
    }

    private Map<String, Object> plain(Class<?> type) {
        if (type.isRecord()) {
            return reference(nameOf(type), type, Map.of(), true);
        }
        if (type.isEnum()) {
            return Map.of(
                    "type",
                    "string",
                    "enum",
                    Stream.of(type.getEnumConstants()).map(Object::toString).toList());
        }
        Map<String, Object> scalar = SCALARS.get(type);
        if (scalar == null) {
            throw new IllegalArgumentException("no schema for " + type);
        }
        return scalar;
    }

    /** WhyJson.Start is "WhyStart", and JobRoutes.Listing is "Listing". */
    private static String nameOf(Class<?> record) {
        return record.getName().replaceFirst(".*\\.", "").replaceAll("\\w+Routes?\\$|Json|\\$", "");
    }
}
