package berth.os;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import jdk.net.ExtendedSocketOptions;

/** A Unix socket that carries frames. One thread may receive while another sends. */
public final class Link implements AutoCloseable {
    private final SocketChannel channel;
    private final InputStream in;

    public Link(SocketChannel channel) {
        this.channel = channel;
        this.in = new BufferedInputStream(Channels.newInputStream(channel));
    }

    /** Empty if nothing listens there. */
    public static Optional<Link> connect(UnixDomainSocketAddress address) {
        try {
            return Optional.of(new Link(SocketChannel.open(address)));
        } catch (IOException nobodyThere) {
            return Optional.empty();
        }
    }

    /** Asks the kernel, so nothing that the peer says can change the answer. */
    public boolean peerIs(UserPrincipal user) throws IOException {
        return channel.getOption(ExtendedSocketOptions.SO_PEERCRED).user().equals(user);
    }

    /** As {@link #peerIs}, in full. */
    public Peer peer() throws IOException {
        return Peer.of(channel);
    }

    /** Far cheaper than {@link #peer}. */
    public long peerUid() throws IOException {
        return Peer.uidOf(channel);
    }

    public Frame receive() throws IOException {
        return Frame.read(in);
    }

    /** As {@link Frame#read(InputStream, LongConsumer)}. */
    public Frame receive(LongConsumer claim) throws IOException {
        return Frame.read(in, claim);
    }

    public void send(Frame... frames) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Frame.encode(List.of(frames)));
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
