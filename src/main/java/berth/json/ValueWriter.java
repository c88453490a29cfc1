package berth.json;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import tools.jackson.core.JsonGenerator;

/** Writes a value by what it is, whatever type it was declared with. Each job passes through here three times. */
final class ValueWriter {
    private ValueWriter() {}

    @SuppressWarnings("IfChainToSwitch") // a switch on types is several times slower without the optimising compiler
    static void write(Object value, JsonGenerator out) {
        if (value instanceof String text) {
            out.writeString(text);
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Record record) {
            writeRecord(record, out);
        } else if (value instanceof Double number) {
            out.writeNumber(number);
        } else if (value instanceof Number number) {
            out.writeNumber(number.longValue());
        } else if (value instanceof Enum<?> || value instanceof Instant || value instanceof Duration) {
            out.writeString(value.toString());
        } else if (value instanceof Collection<?> items) {
            out.writeStartArray();
            for (Object item : items) {
                write(item, out);
            }
            out.writeEndArray();
        } else if (value instanceof Map<?, ?> entries) {
            out.writeStartObject();
            entries.forEach((name, entry) -> write(entry, out.writeName(name.toString())));
            out.writeEndObject();
        } else {
            throw new IllegalArgumentException("no JSON form for " + value.getClass());
        }
    }

    private static void writeRecord(Record record, JsonGenerator out) {
        Shape shape = Shape.of(record.getClass());
        if (shape.wrapsALong() && shape.parts().getFirst().valueIn(record) instanceof Long number) {
            out.writeNumber(number);
            return;
        }
        out.writeStartObject();
        if (shape.kind() != null) {
            out.writeStringProperty(Shape.KIND, shape.kind());
        }
        for (Shape.Part part : shape.parts()) {
            Object value = part.valueIn(record);
            if (value != null) {
                write(value, out.writeName(part.name()));
            }
        }
        out.writeEndObject();
    }
}
