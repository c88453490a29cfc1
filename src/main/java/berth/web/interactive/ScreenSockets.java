package berth.web.interactive;

import static java.util.Objects.requireNonNullElse;

import berth.model.Problem;
import berth.web.CachedTarget;
import io.javalin.config.RoutesConfig;
import io.javalin.http.HttpStatus;
import io.javalin.websocket.WsCloseStatus;
import io.javalin.websocket.WsContext;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.eclipse.jetty.websocket.api.Callback;

/**
 * Joins a browser's WebSocket to a terminal or a desktop. Binary messages are its bytes, and a text such as "80x24" is a
 * terminal's new size.
 */
record ScreenSockets(CachedTarget target, JobConnections connections) {
    private static final String CHANNEL = "channel";

    /** noVNC sends a clipboard in pieces, and terminal.js does the same. */
    private static final int LARGEST_MESSAGE_BYTES = 1 << 20;

    void addTo(RoutesConfig routes) {
        // A browser does not tell a page why a WebSocket failed, so the page asks here first.
        routes.post("/interactive/{job}/reach", request -> {
            connections.to(Session.named(request.pathParam("job"), target)).bridge();
            request.status(HttpStatus.NO_CONTENT);
        });
        routes.ws("/interactive/{job}/screen", socket -> {
            socket.onConnect(this::open);
            socket.onBinaryMessage(browser -> channel(browser).ifPresent(channel -> {
                try {
                    channel.write(browser.data());
                } catch (IOException ended) {
                    browser.closeSession();
                }
            }));
            socket.onMessage(browser ->
                    channel(browser).ifPresent(channel -> channel.resize(Channel.Size.parse(browser.message()))));
            socket.onClose(browser -> channel(browser).ifPresent(Channel::close));
            socket.onError(browser -> channel(browser).ifPresent(Channel::close));
        });
    }

    private void open(WsContext browser) {
        browser.session.setIdleTimeout(Duration.ZERO);
        browser.session.setMaxBinaryMessageSize(LARGEST_MESSAGE_BYTES);
        try {
            Session session = Session.named(browser.pathParam("job"), target);
            Channel channel = switch (session.kind()) {
                case TERMINAL ->
                    connections
                            .to(session)
                            .bridge()
                            .toTerminal(Channel.Size.parse(requireNonNullElse(browser.queryParam("size"), "")));
                case DESKTOP -> connections.to(session).bridge().toSocket();
                case JUPYTERLAB -> throw new Problem("a notebook has no screen");
            };
            browser.attribute(CHANNEL, channel);
            Thread.startVirtualThread(() -> show(channel, browser));
        } catch (Problem _) {
            browser.closeSession(WsCloseStatus.TRY_AGAIN_LATER);
        }
    }

    /** Each piece waits for the last, so a slow browser slows the program and fills no memory. */
    private static void show(Channel channel, WsContext browser) {
        byte[] buffer = new byte[Channel.LARGEST_DATA];
        try (channel) {
            for (int size = channel.read(buffer); size >= 0; size = channel.read(buffer)) {
                var sent = new Callback.Completable();
                browser.session.sendBinary(ByteBuffer.wrap(buffer, 0, size), sent);
                sent.get();
            }
        } catch (IOException | ExecutionException | InterruptedException _) {
            // The tab is gone.
        }
        browser.closeSession();
    }

    private static Optional<Channel> channel(WsContext browser) {
        return Optional.ofNullable(browser.attribute(CHANNEL));
    }
}
