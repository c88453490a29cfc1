package berth.json;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Reads a record by its fields' names. Unknown ones are skipped, and missing ones are empty, zero or null. */
final class RecordReader implements ValueReader {
    private static final Map<Class<?>, Object> WHEN_MISSING = Map.ofEntries(
            Map.entry(boolean.class, false),
            Map.entry(int.class, 0),
            Map.entry(long.class, 0L),
            Map.entry(double.class, 0.0),
            Map.entry(List.class, List.of()),
            Map.entry(Set.class, Set.of()),
            Map.entry(Map.class, Map.of()));

    private final Shape shape;
    private final Map<String, Integer> places = new HashMap<>();
    private final @Nullable Object[] whenMissing;

    /** Each is made when its field is first met, since a record may hold its own kind. Two threads make the same. */
    private final @Nullable ValueReader[] readers;

    RecordReader(Shape shape) {
        this.shape = shape;
        this.whenMissing = new Object[shape.parts().size()];
        this.readers = new ValueReader[whenMissing.length];
        for (Shape.Part part : shape.parts()) {
            whenMissing[places.size()] = WHEN_MISSING.get(part.field().getType());
            places.put(part.name().getValue(), places.size());
        }
    }

    @Override
    public Object read(JsonParser in) {
        if (shape.wrapsALong()) {
            return shape.construct(in.getLongValue());
        }
        ValueReader.require(in, JsonToken.START_OBJECT);
        return readFields(in);
    }

    /** Those that are left of an object. */
    Object readFields(JsonParser in) {
        @Nullable Object[] values = whenMissing.clone();
        for (String name = in.nextName(); name != null; name = in.nextName()) {
            in.nextToken();
            Integer place = places.get(name);
            if (place == null) {
                in.skipChildren();
            } else {
                values[place] = readerAt(place).read(in);
            }
        }
        return shape.construct(values);
    }

    private ValueReader readerAt(int place) {
        ValueReader reader = readers[place];
        if (reader == null) {
            reader = ValueReader.of(shape.parts().get(place).type());
            readers[place] = reader;
        }
        return reader;
    }
}
