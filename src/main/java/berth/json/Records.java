package berth.json;

import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records to and from plain maps, by their fields' names. Null fields are left out, and unknown or missing ones are
 * allowed, so adding a field needs no migration. A record that only wraps a long is that number.
 */
final class Records {
    /** Says which record of a sealed interface a map is. */
    private static final String KIND = "@type";

    private static final Map<Class<?>, Object> WHEN_MISSING = Map.of(
            boolean.class,
            false,
            int.class,
            0,
            long.class,
            0L,
            double.class,
            0.0,
            List.class,
            List.of(),
            Set.class,
            Set.of(),
            Map.class,
            Map.of());

    private record Shape(List<RecordComponent> fields, Constructor<?> constructor, boolean oneOfSeveral) {
        boolean wrapsALong() {
            return !oneOfSeveral && fields.size() == 1 && fields.getFirst().getType() == long.class;
        }
    }

    private static final Map<Class<?>, Shape> SHAPES = new ConcurrentHashMap<>();

    private Records() {}

    /** One level: the fields may themselves be records. */
    static Object plain(Record record) {
        Shape shape = shapeOf(record.getClass());
        var fields = new LinkedHashMap<String, Object>();
        if (shape.oneOfSeveral) {
            fields.put(KIND, record.getClass().getSimpleName());
        }
        for (RecordComponent field : shape.fields) {
            try {
                Object value = field.getAccessor().invoke(record);
                if (value != null) {
                    fields.put(field.getName(), value);
                }
            } catch (ReflectiveOperationException failure) {
                throw new IllegalArgumentException("cannot read " + field, failure);
            }
        }
        return shape.wrapsALong() ? fields.lastEntry().getValue() : fields;
    }

    static Object bind(Object plain, Type type) {
        if (type instanceof ParameterizedType generic) {
            return bindAll(plain, generic);
        }
        Class<?> wanted = (Class<?>) type;
        if (wanted == int.class || wanted == Integer.class) {
            return Math.toIntExact((Long) plain);
        } else if (wanted == Instant.class) {
            return Instant.parse((String) plain);
        } else if (wanted == Duration.class) {
            return Duration.parse((String) plain);
        } else if (wanted.isEnum()) {
            return named(plain, wanted.getEnumConstants(), Object::toString);
        } else if (wanted.isSealed()) {
            return bind(
                    plain, named(((Map<?, ?>) plain).get(KIND), wanted.getPermittedSubclasses(), Class::getSimpleName));
        }
        return wanted.isRecord() ? construct(plain, shapeOf(wanted)) : plain;
    }

    private static Object bindAll(Object plain, ParameterizedType type) {
        Type[] parameters = type.getActualTypeArguments();
        if (plain instanceof Map<?, ?> entries) {
            var map = new LinkedHashMap<Object, Object>();
            entries.forEach((key, value) ->
                    map.put(bindKey((String) key, (Class<?>) parameters[0]), bind(value, parameters[1])));
            return map;
        }
        Collection<Object> items = type.getRawType() == Set.class ? new LinkedHashSet<>() : new ArrayList<>();
        ((List<?>) plain).forEach(item -> items.add(bind(item, parameters[0])));
        return items;
    }

    private static Object bindKey(String key, Class<?> type) {
        return bind(type == String.class || type.isEnum() ? key : Long.valueOf(key), type);
    }

    private static Object construct(Object plain, Shape shape) {
        @Nullable Object[] arguments = new Object[shape.fields.size()];
        for (int i = 0; i < arguments.length; i++) {
            RecordComponent field = shape.fields.get(i);
            Object value = shape.wrapsALong() ? plain : ((Map<?, ?>) plain).get(field.getName());
            arguments[i] = value == null ? WHEN_MISSING.get(field.getType()) : bind(value, field.getGenericType());
        }
        try {
            return shape.constructor.newInstance(arguments);
        } catch (ReflectiveOperationException failure) {
            throw new IllegalArgumentException("cannot make a " + shape.constructor.getName(), failure);
        }
    }

    private static <T> T named(@Nullable Object name, T[] choices, Function<T, String> nameOf) {
        for (T choice : choices) {
            if (nameOf.apply(choice).equals(name)) {
                return choice;
            }
        }
        throw new IllegalArgumentException(name + " is not one of " + Arrays.toString(choices));
    }

    private static Shape shapeOf(Class<?> record) {
        return SHAPES.computeIfAbsent(record, _ -> {
            List<RecordComponent> fields = List.of(record.getRecordComponents());
            fields.forEach(field -> field.getAccessor().setAccessible(true));
            try {
                Constructor<?> canonical = record.getDeclaredConstructor(
                        fields.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
                canonical.setAccessible(true);
                return new Shape(
                        fields, canonical, Stream.of(record.getInterfaces()).anyMatch(Class::isSealed));
            } catch (NoSuchMethodException impossible) {
                throw new IllegalStateException("a record has a canonical constructor", impossible);
            }
        });
    }
}
