package berth.cli;

import berth.json.Json;
import berth.os.Libc;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.SocketChannel;

/**
 * Sets up the parts of the JDK that most commands need and that its cache cannot hold, on another core while the
 * command reads its arguments. Each takes 5 to 15 ms the first time.
 */
final class Warming {
    private Warming() {}

    static void begin() {
        Thread.ofPlatform().name("warming").daemon().start(Warming::run);
    }

    private static void run() {
        try {
            SocketChannel.open(StandardProtocolFamily.UNIX).close();
        } catch (IOException _) {
            // The command tells of it, if it needs a socket.
        }
        var _ = Json.read(Json.write(true), Boolean.class);
        var _ = Libc.currentUser();
    }
}
