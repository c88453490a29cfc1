package berth.web.api;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.model.Text;
import berth.web.Portal;
import berth.web.Portals;
import berth.web.RunningPortal;
import berth.web.Server;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import tools.jackson.databind.JsonNode;

/** The portal runs in this JVM, so that its routes can be compared with their description. */
@Execution(ExecutionMode.SAME_THREAD)
class ApiTest {
    private static final String TRUE = "#!/bin/sh\ntrue\n";
    private static final String KEY = "Idempotency-Key";

    private static Lab lab;
    private static Portal portal;
    private static Client api;

    @BeforeAll
    static void start() {
        lab = Lab.onBox().open();
        portal = Portals.inThisJvm(lab);
        api = clientOf(portal);
    }

    @AfterAll
    static void stop() {
        portal.close();
        lab.close();
    }

    @Test
    void theDescriptionIsValidAndHasExactlyTheRoutes() {
        assertThat(portal.server().routes().stream()
                        .filter(route -> route.path().matches("/api/v1/(?!openapi.json).*"))
                        .map(route -> route.method() + " " + route.path().substring("/api/v1".length())))
                .containsExactlyInAnyOrderElementsOf(api.described());
        assertThat(portal.server().routes()).contains(new Server.Route("GET", "/metrics"));
        assertThat(lab.out("cat $PROJECT/docs/reference/json.md"))
                .contains(
                        api.described().stream().map(route -> "`" + route + "`").toList());

        String validator = System.getenv("OPENAPI_VALIDATOR");
        Lab.need(validator != null, "$OPENAPI_VALIDATOR");
        lab.write("openapi.json", api.description().toString());
        assertThat(lab.out(Text.shellQuoted(validator) + " openapi.json")).isEqualTo("openapi.json: OK\n");
    }

    @Test
    void aJobsWholeLifeUsesEveryRoute() {
        Client own = clientOf(portal);
        Map<String, ?> job = Map.of(
                "script",
                "#!/bin/sh\n#SBATCH --gpus=1 --time=5\necho \"$1\"; echo bad >&2; exec sleep 300\n",
                "name",
                "train.sh",
                "options",
                List.of("-H", "-e", "errors-%j"),
                "arguments",
                List.of("$(touch hurt) <b>"));
        assertThat(own.post("/check", job).ok().at("/grant/simulated").asBoolean())
                .isTrue();
        String at = "/jobs/" + own.post("/jobs", job).ok().path("job").asString();

        JsonNode held = own.post(at + "/hold").ok().at("/jobs/0");
        assertThat(fields(held, "name state held reason exit_code"))
                .isEqualTo("train.sh PENDING true JobHeldUser null");
        assertThat(own.get(at + "/why").ok().at("/groups/0/causes/0/code").asString())
                .isEqualTo("held");
        assertThat(own.get(at + "/usage").refusal()).startsWith("409 conflict");
        assertThat(own.get(at + "/log").ok().path("note").asString()).contains("once the job starts");
        assertThat(own.get(at + "/script").ok().path("script").asString()).isEqualTo(job.get("script"));

        own.post(at + "/release").ok();
        own.await(at + "/log?stream=error", log -> log.path("text").asString().equals("bad\n"));
        assertThat(fields(own.get(at + "/log").ok(), "text complete")).isEqualTo("$(touch hurt) <b>\n false");
        assertThat(own.post(at + "/hold").refusal()).startsWith("409 conflict");
        assertThat(own.get("/devices").ok().findValuesAsString("name")).contains("train.sh");
        assertThat(own.get("/nodes").ok().at("/models/0/held").asInt()).isEqualTo(1);

        assertThat(own.metrics().lines().filter(line -> !line.startsWith("#")))
                .allMatch(line -> line.contains("simulated=\"true\""))
                .anyMatch(line -> line.matches("berth_device_holder.*job_name=\"train.sh\".*"))
                .noneMatch(line -> line.startsWith("berth_device_utilisation"));

        own.post(at + "/cancel").ok();
        own.await(at, shown -> shown.path("ended").asBoolean());
        assertThat(own.post(at + "/cancel").ok().at("/jobs/0/state").asString()).isEqualTo("CANCELLED");
        assertThat(own.get(at + "/usage").ok().at("/job/gpus")).hasSize(1);
        assertThat(own.get(at + "/usage?run=2").refusal()).startsWith("404");
        assertThat(own.get("/usage?by=user,day&since=2020-01-01T00:00:00Z")
                        .ok()
                        .at("/totals/gpu_seconds")
                        .asDouble())
                .isPositive();

        String again = own.post(at + "/again", KEY, "again").ok().path("job").asString();
        assertThat(own.post(at + "/again", KEY, "again").ok().path("job").asString())
                .isEqualTo(again);
        assertThat(own.get("/jobs?name=TRAIN").ok().findValuesAsString("state"))
                .containsExactly("PENDING", "CANCELLED");
        assertThat(own.succeeded()).containsExactlyInAnyOrderElementsOf(own.described());
    }

    @Test
    void anArrayIsFilteredSortedPagedAndSummed() {
        String id = submit("#!/bin/sh\nexit $((SLURM_ARRAY_TASK_ID % 2))\n", "--array=1-5", "-J", "paged");
        assertThat(fields(api.await("/jobs/" + id, array -> array.path("ended").asBoolean()), "array total"))
                .isEqualTo("true 5");

        String failed = "/jobs?job=" + id + "&state=failed,TIMEOUT&state=node_fail&order=ascending&limit=2";
        JsonNode first = api.get(failed).ok();
        JsonNode last = api.get(failed + "&offset=" + first.path("next_offset")).ok();
        assertThat(fields(first, "total next_offset") + " " + fields(last, "next_offset"))
                .isEqualTo("3 2 null");
        assertThat(Stream.of(first, last).flatMap(page -> page.findValuesAsString("job").stream()))
                .containsExactlyInAnyOrder(id + "_1", id + "_3", id + "_5");
        assertThat(api.get("/jobs/" + id + "/usage").ok().at("/array/runs").asInt())
                .isEqualTo(5);
        assertThat(api.get("/jobs/" + id + "/why").ok().path("groups")).hasSize(2);
        assertThat(api.get("/jobs/" + id + "/log").refusal()).contains("name one");
    }

    @Test
    void piecesOfALogKeepEveryCharacterAndByte() {
        String log = "/jobs/" + submit("#!/bin/sh\nprintf 'abc€€\\377!'\n") + "/log";
        api.await(log, piece -> piece.path("complete").asBoolean());

        assertThat(fields(api.get(log + "?limit=5").ok(), "text next_offset base64 complete"))
                .isEqualTo("abc 3 null false");
        JsonNode rest = api.get(log + "?offset=3").ok();
        assertThat(Text.decode(Base64.getDecoder().decode(rest.path("base64").asString())))
                .isEqualTo("€€\uDCFF!");
        assertThat(fields(api.get(log + "?offset=-1").ok(), "offset text complete"))
                .isEqualTo("10 ! true");
        assertThat(fields(api.get(log + "?offset=11").ok(), "offset text complete"))
                .isEqualTo("11  true");
        assertThat(api.get(log + "?offset=12").ok().path("offset").asInt()).isZero();
    }

    @Test
    void aKeyQueuesOneJobHoweverItIsRepeated() {
        Map<String, ?> job = Map.of("script", TRUE, "name", "keyed");
        assertThat(api.post("/jobs", Map.of("script", "oops"), KEY, "k").status())
                .isEqualTo(422);
        List<CompletableFuture<JsonNode>> atOnce = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> api.post("/jobs", job, KEY, "k").ok().path("job"), Thread.ofVirtual()::start))
                .limit(4)
                .toList();
        JsonNode id = atOnce.getFirst().join();
        assertThat(atOnce).allMatch(each -> each.join().equals(id));
        assertThat(api.post("/jobs", Map.of("script", TRUE), KEY, "k").refusal())
                .startsWith("409 conflict");

        try (Portal next = Portals.inThisJvm(lab)) {
            assertThat(clientOf(next).post("/jobs", job, KEY, "k").ok().path("job"))
                    .isEqualTo(id);
        }
        assertThat(api.get("/jobs?name=keyed").ok().path("total").asInt()).isEqualTo(1);
    }

    @Test
    void whatIsWrongIsSaidInJsonAndQueuesNothing() {
        for (String path : List.of(
                "/jobs?limit=1001",
                "/jobs?offset=-1",
                "/jobs?state=gone",
                "/jobs?stat=running",
                "/jobs?user=",
                "/jobs?sort=id&sort=name",
                "/jobs/x",
                "/usage?since=then",
                "/usage?since=2999-01-01")) {
            assertThat(api.get(path).refusal()).as(path).startsWith("400 bad_request");
        }
        String script = "{\"name\": \"wrong\", \"script\": \"#!/bin/sh\\ntrue\"";
        for (String body : List.of(
                "",
                "[]",
                "{\"script\": 1}",
                script,
                script + "} {}",
                script + ", \"name\": \"b\"}",
                script + ", \"option\": []}",
                script + ", \"options\": \"-H\"}",
                script + ", \"options\": [\"a.sh\"]}",
                script + ", \"options\": [\"--wait\"]}",
                script + ", \"arguments\": [\"\\u0000\"]}")) {
            assertThat(api.send("POST", "/jobs", body).refusal())
                    .as(body)
                    .startsWith("400 bad_request")
                    .doesNotContain("Source:");
        }
        for (String more : List.of("\"folder\": \"none\"", "\"options\": [\"--gpsu=1\"]", "\"options\": [\"-p\"]")) {
            assertThat(api.send("POST", "/jobs", script + ", " + more + "}").refusal())
                    .startsWith("422 refused");
        }
        Client.Answer greedy = api.send("POST", "/jobs", script + ", \"options\": [\"--gpus=99\"]}");
        assertThat(greedy.body().at("/check/findings/0/code").asString()).isEqualTo("too-many-gpus");
        assertThat(api.post("/jobs", Map.of("script", TRUE + "#".repeat(4 << 20)))
                        .refusal())
                .startsWith("413");
        assertThat(api.get("/jobs/999").refusal()).startsWith("404 not_found: there is no job 999");
        assertThat(api.post("/jobs", "Authorization", "Bearer wrong").refusal()).startsWith("401 unauthorised");
        assertThat(api.get("/nowhere").refusal()).startsWith("404 not_found");
        assertThat(api.get("/jobs/1/cancel").refusal()).isEqualTo("405 wrong_method: this route takes POST");
        assertThat(api.send("POST", "/jobs/1/again", script + "}").refusal()).contains("takes no body");
        assertThat(api.get("/jobs?name=wrong").ok().path("jobs")).isEmpty();
    }

    @Test
    void onRealSlurmAKeyOutlivesThePortalAndTheSchedulerIsMeasured() {
        try (Lab cluster = Lab.onSlurm().open()) {
            Map<String, ?> job =
                    Map.of("script", "#!/bin/sh\necho \"$1\"\n", "options", List.of("-H"), "arguments", List.of("é"));
            String key = cluster.folder().toString();
            JsonNode id;
            try (var first = new RunningPortal(cluster)) {
                id = clientOf(first).post("/jobs", job, KEY, key).ok().path("job");
            }
            try (var second = new RunningPortal(cluster, "rm portal.said\n")) {
                Client slurm = clientOf(second);
                String at = "/jobs/" + id.asString();
                assertThat(slurm.post("/jobs", job, KEY, key).ok().path("job")).isEqualTo(id);
                assertThat(cluster.out("ours -o %i")).isEqualTo(id.asString() + "\n");
                assertThat(slurm.metrics())
                        .contains("berth_scheduler_passes_total ", "reason=\"JobHeldUser\"", "berth_node_gpus{")
                        .doesNotContain("simulated", "pass_seconds_total");
                slurm.get(at + "/why").ok();
                slurm.get("/nodes").ok();
                slurm.post(at + "/release").ok();
                slurm.await(at + "/log", log -> log.path("text").asString().equals("é\n"));
            }
        }
    }

    private static String submit(String script, String... options) {
        return api.post("/jobs", Map.of("script", script, "options", List.of(options)))
                .ok()
                .path("job")
                .asString();
    }

    private static String fields(JsonNode object, String names) {
        return String.join(
                " ",
                Text.words(names, ' ').stream()
                        .map(object::required)
                        .map(value -> value.isString() ? value.asString() : value.toString())
                        .toList());
    }

    private static Client clientOf(Portal server) {
        return new Client(server.server().port(), server.server().access().token());
    }

    private static Client clientOf(RunningPortal server) {
        return new Client(server.address().getPort(), server.token());
    }
}
