package berth.json;

import berth.model.Text;
import java.io.CharArrayWriter;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/**
 * Records as JSON, for the store and the socket. Null fields are left out, and unknown or missing ones are allowed, so
 * adding a field needs no migration. Bytes that are not UTF-8 pass through as they are.
 *
 * <p>It uses only Jackson's streaming layer: starting its data binding would double the time that {@code berth run}
 * takes to queue a job.
 */
public final class Json {
    private static final JsonFactory FACTORY = new JsonFactory();

    private Json() {}

    public static byte[] write(Object value) {
        var text = new CharArrayWriter(0);
        try (JsonGenerator out = FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
            ValueWriter.write(value, out);
        }
        return Text.encode(text.toString());
    }

    public static <T> T read(byte[] json, Class<T> type) {
        try (JsonParser in = FACTORY.createParser(ObjectReadContext.empty(), Text.decode(json))) {
            in.nextToken();
            return type.cast(ValueReader.of(type).read(in));
        }
    }
}
