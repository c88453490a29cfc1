package berth.service;

import static java.util.Objects.requireNonNull;

import berth.embedded.Setting;
import berth.model.Actor;
import berth.os.Disk;
import berth.os.Heap;
import berth.os.Link;
import berth.os.SocketFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The service's socket. Only those whom the {@link Door} admits get an answer. */
final class Listener {
    private final Path file;
    private final UnixDomainSocketAddress address;
    private final String permissions;
    private final Door door;
    private final ExecutorService threads;
    private final Dispatcher dispatcher;
    private final BooleanSupplier stays;
    private final AtomicInteger open = new AtomicInteger();
    private final AtomicBoolean used = new AtomicBoolean(true);
    private @Nullable ServerSocketChannel channel;

    /** {@code stays} is asked before each answer. If it says no, the socket goes, and the client starts a new service. */
    Listener(Setting setting, Door door, ExecutorService threads, Dispatcher dispatcher, BooleanSupplier stays)
            throws IOException {
        this.stays = stays;
        this.file = Disk.path(setting.socket());
        this.address = new SocketFolder(requireNonNull(file.getParent())).address("socket");
        this.permissions = setting.isShared() ? "rw-rw-rw-" : "rw-------";
        this.door = door;
        this.threads = threads;
        this.dispatcher = dispatcher;
    }

    /** Binds the socket, unless it is bound and its file is still there. */
    void listen() throws IOException {
        if (channel != null && Files.exists(file)) {
            return;
        }
        close();
        ServerSocketChannel bound =
                ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address, 4096);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions));
        channel = bound;
        threads.execute(() -> accept(bound));
    }

    void close() throws IOException {
        Files.deleteIfExists(file);
        if (channel != null) {
            channel.close();
        }
    }

    boolean hasConnections() {
        return open.get() > 0;
    }

    /** Whether anyone has connected since this was last asked. */
    boolean wasUsed() {
        return used.getAndSet(false);
    }

    private void accept(ServerSocketChannel bound) {
        while (bound.isOpen()) {
            try {
                var link = new Link(bound.accept());
                open.incrementAndGet();
                used.set(true);
                threads.execute(() -> serve(link));
            } catch (IOException closedOrOutOfDescriptors) {
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            }
        }
    }

    private void serve(Link link) {
        try (link) {
            if (!stays.getAsBoolean()) {
                Files.deleteIfExists(file);
                return;
            }
            Optional<Actor> actor = door.admit(link);
            if (actor.isPresent()) {
                dispatcher.answer(link, actor.get());
            }
        } catch (IOException | UncheckedIOException gone) {
            // A client may leave at any moment.
        } finally {
            open.decrementAndGet();
            // A long listing leaves megabytes behind.
            Heap.tidy();
        }
    }
}
