package berth.web.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A program that uses the API, and holds every answer to the description that the portal serves. */
public final class Client {
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final JsonMapper JSON = new JsonMapper();
    private static final SchemaRegistry SCHEMAS = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
    private static final int MOST_LOOKS = 600;

    public record Answer(int status, JsonNode body) {
        public JsonNode ok() {
            assertThat(status).as(body.toString()).isEqualTo(200);
            return body;
        }

        /** "404 not_found: there is no job 9". */
        public String refusal() {
            return status + " " + body.path("error").asString() + ": "
                    + body.path("message").asString();
        }
    }

    private final String root;
    private final String token;
    private final JsonNode description;
    private final JsonNode closedComponents;
    private final Set<String> succeeded = ConcurrentHashMap.newKeySet();

    public Client(int port, String token) {
        this.root = "http://127.0.0.1:" + port + "/api/v1";
        this.token = token;
        this.description = JSON.readTree(exchange("GET", "/openapi.json", "").body());
        this.closedComponents = description.path("components").deepCopy();
        // The description lets answers gain fields. Here one that it lacks is a fault.
        closedComponents.path("schemas").forEach(schema -> ((ObjectNode) schema).put("additionalProperties", false));
    }

    JsonNode description() {
        return description;
    }

    /** Those that have been answered with 200, as "GET /jobs/{job}". */
    Set<String> succeeded() {
        return succeeded;
    }

    Set<String> described() {
        var all = new TreeSet<String>();
        description
                .path("paths")
                .forEachEntry((path, methods) -> methods.propertyNames()
                        .forEach(method -> all.add(method.toUpperCase(Locale.ROOT) + " " + path)));
        return all;
    }

    public Answer get(String path) {
        return send("GET", path, "");
    }

    public Answer post(String path, String... headers) {
        return send("POST", path, "", headers);
    }

    public Answer post(String path, Map<String, ?> body, String... headers) {
        String text = JSON.writeValueAsString(body);
        Answer answer = send("POST", path, text, headers);
        if (answer.status == 200) {
            holdTo(description.path("paths").path(path).at("/post/requestBody"), JSON.readTree(text));
        }
        return answer;
    }

    public String metrics() {
        return exchange("GET", "/../../metrics", "").body();
    }

    /** Asks until the answer is so. */
    public JsonNode await(String path, Predicate<JsonNode> condition) {
        for (int looks = 1; ; looks++) {
            Answer answer = get(path);
            if (answer.status == 200 && condition.test(answer.body)) {
                return answer.body;
            }
            assertThat(looks).as(path + " stays at " + answer).isLessThan(MOST_LOOKS);
            LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
        }
    }

    Answer send(String method, String path, String body, String... headers) {
        HttpResponse<String> response = exchange(method, path, body, headers);
        assertThat(response.headers().firstValue("Content-Type"))
                .as(response.body())
                .contains("application/json");
        var answer = new Answer(response.statusCode(), JSON.readTree(response.body()));
        String called = method + " " + path.replaceFirst("\\?.*", "").replaceFirst("^/jobs/[^/]+", "/jobs/{job}");
        Optional<String> known = Optional.of(called).filter(described()::contains);
        String[] operation = known.orElse("GET /jobs").split(" ", 2);
        holdTo(
                description
                        .path("paths")
                        .path(operation[1])
                        .path(operation[0].toLowerCase(Locale.ROOT))
                        .at("/responses/" + answer.status),
                answer.body);
        if (answer.status == 200) {
            succeeded.add(known.orElseThrow());
        }
        return answer;
    }

    private void holdTo(JsonNode message, JsonNode body) {
        var schema = (ObjectNode)
                message.requiredAt("/content/application~1json/schema").deepCopy();
        schema.set("components", closedComponents);
        assertThat(SCHEMAS.getSchema(schema).validate(body)).as(body.toString()).isEmpty();
    }

    private HttpResponse<String> exchange(String method, String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(root + path).normalize())
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .header("Authorization", "Bearer " + token);
        for (int at = 0; at < headers.length; at += 2) {
            request.setHeader(headers[at], headers[at + 1]);
        }
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }
}
