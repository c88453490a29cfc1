package berth.web;

import berth.slurm.option.BatchScript;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.router.InternalRouter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** A web server on loopback, with an origin of its own, whose every route is behind a {@link Guard}. */
public final class Server implements AutoCloseable {
    /** Nothing inline, and nothing from anywhere else. */
    public static final String CONTENT_POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
                    + "form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    /** A form's encoding can make the largest script three times as long. */
    private static final long LARGEST_REQUEST_BYTES = 4L * BatchScript.LARGEST_BYTES;

    /** Login nodes limit a user's threads. */
    private static final int MOST_THREADS = 48;

    /** {@code method} is "WS" for a WebSocket. */
    public record Route(String method, String path) {}

    private final Access access;
    private final Loopback loopback;
    private final Javalin javalin;

    /** Returns once it listens. Port zero is any that is free. */
    public Server(Access access, int port, Origins others, Consumer<RoutesConfig> routes) {
        this.access = access;
        this.loopback = Loopback.listen(port);
        this.javalin = Javalin.start(config -> {
            configure(config, others);
            routes.accept(config.routes);
        });
    }

    public Access access() {
        return access;
    }

    public int port() {
        return loopback.port();
    }

    public List<Route> routes() {
        InternalRouter router = javalin.unsafe.internalRouter;
        return Stream.concat(
                        router.allHttpHandlers().stream()
                                .map(parsed -> parsed.endpoint)
                                .filter(endpoint -> endpoint.method.isHttpMethod())
                                .map(endpoint -> new Route(endpoint.method.name(), endpoint.path)),
                        router.allWsHandlers().stream().map(socket -> new Route("WS", socket.getPath())))
                .toList();
    }

    @Override
    public void close() {
        javalin.stop();
    }

    private void configure(JavalinConfig config, Origins others) {
        config.startup.showJavalinBanner = false;
        config.startup.showOldJavalinVersionWarning = false;
        config.startup.startupWatcherEnabled = false;
        config.http.maxRequestSize = LARGEST_REQUEST_BYTES;
        config.http.compressionStrategy = CompressionStrategy.GZIP;
        config.jetty.threadPool = new QueuedThreadPool(MOST_THREADS, 2);
        // Programs write some tasks' ids as they are: /jobs/7_[3-5].
        config.jetty.modifyHttpConfiguration(http -> http.setUriCompliance(
                http.getUriCompliance().with("berth", UriCompliance.Violation.ILLEGAL_PATH_CHARACTERS)));
        config.jetty.modifyServer(server -> {
            server.insertHandler(new Guard(access));
            server.insertHandler(others);
        });
        for (ServerSocketChannel channel : loopback.channels()) {
            config.jetty.addConnector((server, http) -> {
                var connector = new ServerConnector(server, 1, 1, new HttpConnectionFactory(http));
                try {
                    connector.open(channel);
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
                return connector;
            });
        }
    }
}
