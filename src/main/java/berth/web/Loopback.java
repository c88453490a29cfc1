package berth.web;

import berth.model.Problem;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.util.List;

/**
 * One port on both loopback addresses. A browser tries both for a name under .localhost, so another user who held
 * either would be sent the token.
 */
record Loopback(int port, List<ServerSocketChannel> channels) {
    private static final int MOST_TRIES = 20;
    private static final InetAddress V4 = InetAddress.ofLiteral("127.0.0.1");
    private static final InetAddress V6 = InetAddress.ofLiteral("::1");

    /** Zero is any free port. */
    static Loopback listen(int port) {
        for (int tries = 1; ; tries++) {
            try {
                return onBoth(port);
            } catch (IOException failure) {
                if (port != 0 || tries == MOST_TRIES) {
                    throw new Problem("cannot listen on " + (port == 0 ? "any port" : "port " + port) + ": "
                            + failure.getMessage() + (port == 0 ? "" : "; choose another, or leave out --port"));
                }
            }
        }
    }

    private static Loopback onBoth(int wanted) throws IOException {
        ServerSocketChannel first = bound(StandardProtocolFamily.INET, V4, wanted);
        int port = first.socket().getLocalPort();
        try {
            return new Loopback(
                    port, hasV6() ? List.of(first, bound(StandardProtocolFamily.INET6, V6, port)) : List.of(first));
        } catch (IOException taken) {
            first.close();
            throw taken;
        }
    }

    private static boolean hasV6() throws IOException {
        try {
            bound(StandardProtocolFamily.INET6, V6, 0).close();
            return true;
        } catch (UnsupportedOperationException | BindException _) {
            return false;
        }
    }

    private static ServerSocketChannel bound(StandardProtocolFamily family, InetAddress address, int port)
            throws IOException {
        ServerSocketChannel channel = ServerSocketChannel.open(family);
        try {
            return channel.bind(new InetSocketAddress(address, port));
        } catch (IOException failure) {
            channel.close();
            throw failure;
        }
    }
}
