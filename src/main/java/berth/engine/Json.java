package berth.engine;

import berth.model.Text;
import com.fasterxml.jackson.annotation.JsonInclude;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Records as JSON, for the store and the socket. Bytes that are not UTF-8 pass through as they are. */
public final class Json {
    /** Unknown and missing fields are allowed, so that adding one needs no migration. */
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .changeDefaultPropertyInclusion(inclusion -> inclusion.withValueInclusion(JsonInclude.Include.NON_NULL))
            .disable(
                    DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                    DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    private Json() {}

    public static byte[] write(Object value) {
        return Text.encode(MAPPER.writeValueAsString(value));
    }

    public static <T> T read(byte[] json, Class<T> type) {
        return MAPPER.readValue(Text.decode(json), type);
    }
}
