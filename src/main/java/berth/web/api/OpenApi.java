package berth.web.api;

import berth.os.Release;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** The API's description, made from its operations and the records that they read and write. */
final class OpenApi {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(SerializationFeature.INDENT_OUTPUT, SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .build();

    private final Schemas schemas = new Schemas();

    private OpenApi() {}

    static String of(List<Operation<?>> operations) {
        return MAPPER.writeValueAsString(new OpenApi().document(operations));
    }

    private Map<String, Object> document(List<Operation<?>> operations) {
        var paths = new TreeMap<String, Map<String, Object>>();
        for (Operation<?> operation : operations) {
            paths.computeIfAbsent(operation.path(), _ -> new TreeMap<>())
                    .put(operation.method().name().toLowerCase(Locale.ROOT), described(operation));
        }
        return Map.of(
                "openapi", "3.1.0",
                "info",
                        Map.of(
                                "title", "berth",
                                "version", Release.version(),
                                "description", "A target's nodes and jobs. Answers may gain fields. Null is unknown."),
                "servers", List.of(Map.of("url", Api.ROOT)),
                "security", List.of(Map.of("token", List.of())),
                "paths", paths,
                "components",
                        Map.of(
                                "schemas", schemas.named(),
                                "securitySchemes", Map.of("token", Map.of("type", "http", "scheme", "bearer"))));
    }

    private Map<String, Object> described(Operation<?> operation) {
        var responses = new TreeMap<String, Object>();
        responses.put("200", response("Done.", operation.answer()));
        for (Failure.Kind kind : Failure.Kind.values()) {
            responses.put(
                    Integer.toString(kind.status.getCode()),
                    response(Parameter.word(kind) + ": " + kind.meaning, Failure.Json.class));
        }
        var described = new LinkedHashMap<String, Object>();
        described.put("operationId", operation.id());
        described.put("summary", operation.summary());
        described.put(
                "parameters",
                operation.parameters().stream().map(OpenApi::parameter).toList());
        described.put("responses", responses);
        if (operation.body() != null) {
            described.put(
                    "requestBody", Map.of("required", true, "content", asJson(schemas.ofRequest(operation.body()))));
        }
        return described;
    }

    private Map<String, Object> response(String meaning, Class<?> answer) {
        return Map.of("description", meaning, "content", asJson(schemas.ofAnswer(answer)));
    }

    private static Map<String, Object> parameter(Parameter<?> parameter) {
        return Map.of(
                "name", parameter.name(),
                "in", Parameter.word(parameter.place()),
                "required", parameter.place() == Parameter.Place.PATH,
                "description", parameter.meaning(),
                "schema", parameter.schema());
    }

    private static Map<String, Object> asJson(Map<String, Object> schema) {
        return Map.of("application/json", Map.of("schema", schema));
    }
}
