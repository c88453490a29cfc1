package berth.web.interactive;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.eclipse.jetty.io.AbstractConnection;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Blocker;
import org.eclipse.jetty.util.BufferUtil;

/** What a browser's connection becomes once Jupyter has agreed to a WebSocket: its bytes pass both ways, unread. */
final class Tunnel extends AbstractConnection {
    private final Channel channel;
    private final ByteBuffer fromBrowser = BufferUtil.allocate(Channel.LARGEST_DATA);

    Tunnel(Request request, Channel channel) {
        super(request.getConnectionMetaData().getConnection().getEndPoint(), Thread::startVirtualThread);
        this.channel = channel;
    }

    @Override
    public void onOpen() {
        super.onOpen();
        getEndPoint().setIdleTimeout(0);
        getExecutor().execute(this::carryToBrowser);
        fillInterested();
    }

    @Override
    public void onFillable() {
        try {
            BufferUtil.clear(fromBrowser);
            if (getEndPoint().fill(fromBrowser) < 0) {
                close();
                return;
            }
            channel.write(fromBrowser);
            fillInterested();
        } catch (IOException ended) {
            close();
        }
    }

    @Override
    public void onClose(Throwable cause) {
        getExecutor().execute(channel::close);
        super.onClose(cause);
    }

    private void carryToBrowser() {
        byte[] buffer = new byte[Channel.LARGEST_DATA];
        try {
            for (int size = channel.read(buffer); size >= 0; size = channel.read(buffer)) {
                try (Blocker.Callback written = Blocker.callback()) {
                    getEndPoint().write(written, ByteBuffer.wrap(buffer, 0, size));
                    written.block();
                }
            }
        } catch (IOException _) {
            // The tab is gone.
        }
        close();
    }
}
