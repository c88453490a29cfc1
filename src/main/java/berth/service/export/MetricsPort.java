package berth.service.export;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import berth.metrics.Scrape;
import berth.model.Problem;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Answers GET /metrics, and nothing else. It is root's only identities to the network, so it takes no parameter and no body,
 * and a caller without the token never reaches the engine.
 */
final class MetricsPort {
    /** The JDK's server reads its limits once, from properties. Times are in seconds. */
    private static final Map<String, String> LIMITS = Map.of(
            "jdk.httpserver.maxConnections", "64",
            "sun.net.httpserver.maxReqHeaderSize", "8192",
            "sun.net.httpserver.maxReqTime", "5",
            "sun.net.httpserver.maxRspTime", "60");

    private static final Duration FRESH = Duration.ofSeconds(1);

    private final InetSocketAddress address;
    private final Supplier<byte[]> scrape;
    private final HttpServer server;
    private volatile MetricsToken token;
    private byte[] last = new byte[0];
    private long lastIsFreshUntil = System.nanoTime();

    MetricsPort(InetSocketAddress address, MetricsToken token, Supplier<byte[]> scrape) {
        this.address = address;
        this.token = token;
        this.scrape = scrape;
        LIMITS.forEach(System::setProperty);
        try {
            server = HttpServer.create(address, 0);
        } catch (IOException failure) {
            throw new Problem("cannot listen on port %d of %s: %s; choose another in [metrics]"
                    .formatted(address.getPort(), address.getHostString(), failure.getMessage()));
        }
        server.createContext("/", this::answer);
        server.setExecutor(Thread.ofPlatform().name("metrics").daemon()::start);
        server.start();
    }

    InetSocketAddress address() {
        return address;
    }

    /** In place of the last one. */
    void admit(MetricsToken other) {
        token = other;
    }

    void close() {
        server.stop(0);
    }

    /** After {@link #close}. */
    MetricsPort reopened() {
        return new MetricsPort(address, token, scrape);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (!token.isIn(requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), ""))) {
                exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
                refuse(exchange, HTTP_UNAUTHORIZED, "the token is missing or wrong");
            } else if (!"/metrics".equals(exchange.getRequestURI().getPath())) {
                refuse(exchange, HTTP_NOT_FOUND, "there is only /metrics here");
            } else if (!exchange.getRequestMethod().equals("GET")) {
                exchange.getResponseHeaders().set("Allow", "GET");
                refuse(exchange, HTTP_BAD_METHOD, "the method must be GET");
            } else {
                sendMetrics(exchange);
            }
        }
    }

    private void sendMetrics(HttpExchange exchange) throws IOException {
        try {
            send(exchange, HTTP_OK, Scrape.CONTENT_TYPE, recent());
        } catch (RuntimeException fault) {
            System.getLogger("berth").log(System.Logger.Level.ERROR, "a scrape failed", fault);
            refuse(exchange, HTTP_INTERNAL_ERROR, "the scrape failed; the details are in the service's log");
        }
    }

    private synchronized byte[] recent() {
        if (System.nanoTime() - lastIsFreshUntil >= 0) {
            last = scrape.get();
            lastIsFreshUntil = System.nanoTime() + FRESH.toNanos();
        }
        return last;
    }

    private static void refuse(HttpExchange exchange, int status, String cause) throws IOException {
        exchange.getResponseHeaders().set("Connection", "close");
        send(exchange, status, "text/plain; charset=utf-8", ("berth: " + cause + "\n").getBytes(UTF_8));
    }

    /** The server would log a body in answer to HEAD, so that anyone could fill the log. */
    private static void send(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", type);
        if (exchange.getRequestMethod().equalsIgnoreCase("HEAD")) {
            exchange.sendResponseHeaders(status, -1);
        } else {
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
