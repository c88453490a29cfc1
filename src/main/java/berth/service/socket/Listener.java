package berth.service.socket;

import static java.util.Objects.requireNonNull;

import berth.embedded.Setting;
import berth.model.Actor;
import berth.model.Problem;
import berth.model.ServiceLimits;
import berth.os.Disk;
import berth.os.Frame;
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
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The service's socket. Only those whom the {@link Identities} admits get an answer, each within their {@link UserQuota}. */
public final class Listener {
    /** For a client to say what it wants. One that was only suspended connects again. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Path file;
    private final UnixDomainSocketAddress address;
    private final String permissions;
    private final Identities identities;
    private final ExecutorService threads;
    private final Dispatcher dispatcher;
    private final BooleanSupplier stays;
    private final Supplier<ServiceLimits> limits;
    private final Map<Long, UserQuota> quotas = new ConcurrentHashMap<>();
    private final AtomicInteger open = new AtomicInteger();
    private final AtomicBoolean used = new AtomicBoolean(true);
    private @Nullable ServerSocketChannel channel;

    /** {@code stays} is asked before each answer. If it says no, the socket goes, and the client starts a new service. */
    public Listener(
            Setting setting,
            Identities identities,
            ExecutorService threads,
            Dispatcher dispatcher,
            BooleanSupplier stays)
            throws IOException {
        this.stays = stays;
        this.file = Disk.path(setting.socket());
        this.address = new SocketFolder(requireNonNull(file.getParent())).address("socket");
        this.permissions = setting.isShared() ? "rw-rw-rw-" : "rw-------";
        this.identities = identities;
        this.limits = () -> setting.site().policy().serviceLimits();
        this.threads = threads;
        this.dispatcher = dispatcher;
    }

    /** Binds the socket, unless it is bound and its file is still there. */
    public void listen() throws IOException {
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

    public void close() throws IOException {
        Files.deleteIfExists(file);
        if (channel != null) {
            channel.close();
        }
    }

    public boolean hasConnections() {
        return open.get() > 0;
    }

    /** Whether anyone has connected since this was last asked. */
    public boolean wasUsed() {
        return used.getAndSet(false);
    }

    private void accept(ServerSocketChannel bound) {
        while (bound.isOpen()) {
            try {
                admit(new Link(bound.accept()));
            } catch (IOException closedOrOutOfDescriptors) {
                LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
            }
        }
    }

    /** On the one thread that accepts, so it never waits. A connection past a limit gets no thread. */
    private void admit(Link link) {
        used.set(true);
        try {
            var use = new QuotaUse(quotas.computeIfAbsent(identities.uidOf(link), _ -> new UserQuota(limits)));
            open.incrementAndGet();
            try {
                threads.execute(() -> serve(link, use));
            } catch (OutOfMemoryError noThread) {
                open.decrementAndGet();
                use.close();
                throw new Problem(
                        "the service cannot start another thread; try again, or raise its limit on processes");
            }
        } catch (Problem refusal) {
            try (link) {
                link.send(Frame.of("problem", refusal.getMessage()));
            } catch (IOException gone) {
                // It has not waited to hear why.
            }
        } catch (IOException unknown) {
            link.close();
        }
    }

    private void serve(Link link, QuotaUse use) {
        try (link;
                use;
                var conversation = new Conversation(link, use, threads, PATIENCE)) {
            if (!stays.getAsBoolean()) {
                Files.deleteIfExists(file);
                return;
            }
            Optional<Actor> actor = identities.admit(link);
            if (actor.isPresent()) {
                dispatcher.answer(conversation, actor.get());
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
