package berth.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.os.proc.Processes;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** The real {@code berth portal}, started from a lab's shell. Its requests are a program's; {@link Tab} has a browser's. */
public final class RunningPortal implements AutoCloseable {
    /** Only so that a broken test ends. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(500);
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private final Lab lab;
    private final ProcessHandle process;
    private final URI address;

    /** {@code setUp} is lines for that shell. */
    public RunningPortal(Lab lab, String setUp) {
        this.lab = lab;
        List<String> said = lab.out(setUp + """

                        rm -f portal.said
                        berth portal >portal.address 2>portal.said & pid=$!
                        await "grep Ctrl-C portal.said || gone $pid"
                        cat portal.said >&2; test -s portal.address; echo $pid; cat portal.address
                        """).lines().toList();
        this.process =
                ProcessHandle.of(Long.parseLong(said.get(said.size() - 2))).orElseThrow();
        this.address = URI.create(said.getLast());
    }

    public RunningPortal(Lab lab) {
        this(lab, "");
    }

    /** With the token. */
    public URI address() {
        return address;
    }

    public String token() {
        return address.getQuery().substring("token=".length());
    }

    /** On its standard error, so far. */
    public String said() {
        return lab.out("cat portal.said");
    }

    public HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + address.getPort() + path))
                .header("Authorization", "Bearer " + token());
    }

    public HttpResponse<String> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    public HttpResponse<String> get(String path) {
        return send(request(path));
    }

    /** Waits until the page has these words, and returns it. Any answer but a page fails the test. */
    public String await(String path, String words) {
        for (Instant end = Instant.now().plus(PATIENCE); ; LockSupport.parkNanos(BETWEEN_LOOKS.toNanos())) {
            HttpResponse<String> answer = get(path);
            assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
            if (answer.body().contains(words)) {
                return answer.body();
            }
            assertThat(Instant.now())
                    .as("waiting for %s in %s", words, answer.body())
                    .isBefore(end);
        }
    }

    public HttpResponse<String> post(String path, Map<String, String> form) {
        return send(request(path)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(form.entrySet().stream()
                        .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                        .collect(joining("&")))));
    }

    @Override
    public void close() {
        process.destroy();
        Processes.awaitExit(process);
        assertThat(said()).doesNotContain("a fault in berth");
    }
}
