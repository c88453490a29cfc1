package berth.json;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.SerializedString;

/**
 * A record class, as reflection shows it.
 *
 * @param kind its name, if it is one of a sealed interface's records
 */
record Shape(
        List<Part> parts,
        Constructor<?> constructor,
        @Nullable String kind) {
    /** The first field of one of a sealed interface's records, which says which one it is. */
    static final String KIND = "@type";

    private static final Map<Class<?>, Shape> KNOWN = new ConcurrentHashMap<>();

    record Part(SerializedString name, Type type, Field field) {
        @Nullable
        Object valueIn(Object record) {
            try {
                return field.get(record);
            } catch (IllegalAccessException impossible) {
                throw new IllegalStateException(field + " was made accessible", impossible);
            }
        }
    }

    static Shape of(Class<?> record) {
        return KNOWN.computeIfAbsent(record, Shape::reflect);
    }

    /** Such a record is written as that number. */
    boolean wrapsALong() {
        return kind == null && parts.size() == 1 && parts.getFirst().field.getType() == long.class;
    }

    Object construct(@Nullable Object... values) {
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException failure) {
            throw new IllegalArgumentException("cannot make a " + constructor.getName(), failure);
        }
    }

    private static Shape reflect(Class<?> record) {
        try {
            var parts = new ArrayList<Part>();
            for (RecordComponent component : record.getRecordComponents()) {
                Field field = record.getDeclaredField(component.getName());
                field.setAccessible(true);
                parts.add(new Part(new SerializedString(field.getName()), field.getGenericType(), field));
            }
            Constructor<?> canonical = record.getDeclaredConstructor(
                    parts.stream().map(part -> part.field.getType()).toArray(Class<?>[]::new));
            canonical.setAccessible(true);
            boolean isOneOfSeveral = Stream.of(record.getInterfaces()).anyMatch(Class::isSealed);
            return new Shape(parts, canonical, isOneOfSeveral ? record.getSimpleName() : null);
        } catch (ReflectiveOperationException impossible) {
            throw new IllegalStateException("a record has its fields and a canonical constructor", impossible);
        }
    }
}
