package berth.service;

import static java.util.Objects.requireNonNull;

import berth.embedded.EmbeddedEngine;
import berth.embedded.Setting;
import berth.engine.Futures;
import berth.model.Problem;
import berth.model.Text;
import berth.model.User;
import berth.os.Disk;
import berth.os.Libc;
import berth.os.Link;
import berth.os.Machine;
import berth.os.Release;
import berth.os.ReleaseLink;
import berth.os.SharedFolders;
import berth.os.SocketFolder;
import berth.service.export.MetricsExport;
import berth.service.settings.LoadedSite;
import berth.service.socket.Dispatcher;
import berth.service.socket.Identities;
import berth.service.socket.Listener;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Reference;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** The service's life: from taking the lock, to leaving when told to or when there is nothing to do. */
public final class Service {
    /** Another service won the race to start, which is no fault. */
    static final class AlreadyRunning extends RuntimeException {}

    /** It leaves at the first check that finds no job, and no client since the check before. */
    private static final Duration IDLE_CHECK = Duration.ofMinutes(10);

    private static final Duration LOCK_PATIENCE = Duration.ofSeconds(10);
    private static final Duration TIME_TO_ANSWER = Duration.ofMillis(300);
    private static final Duration PAUSE = Duration.ofMillis(10);

    private final Path folder;
    private final FileLock lock;
    private final EmbeddedEngine engine;
    private final LoadedSite loaded;
    private final Listener listener;
    private final WatchService deletions;
    private volatile boolean wasDismissed;

    /** Throws a {@link Problem} that the user should see, if the target cannot be served. */
    public Service(Target target, Release release) throws IOException, InterruptedException {
        SharedFolders shared = target.shared();
        folder = shared == null ? StateFolder.prepare(target) : SharedServer.prepare(shared, release);
        Path socketFolder = requireNonNull(Disk.path(target.socket()).getParent());
        lock = lock(folder.resolve("lock"), new SocketFolder(socketFolder).address("socket"));
        var startup = new Startup(target);
        User user = Libc.currentUser();

        ExecutorService threads = Executors.newCachedThreadPool(
                Thread.ofPlatform().name("client-", 0).daemon().factory());
        CompletableFuture<LoadedSite> loading =
                CompletableFuture.supplyAsync(() -> new LoadedSite(target, release, user), threads);
        EmbeddedEngine.warmUp(release);
        loaded = Futures.join(loading);
        var warnings = new ServiceWarnings(target, release, user, loaded);
        var setting = new Setting(
                loaded,
                loaded.monitor(),
                target.name(),
                folder,
                target.socket(),
                shared,
                new ReleaseLink(target.socket()).leadTo(release),
                Machine.THIS,
                user,
                InstantSource.system(),
                warnings);
        engine = new EmbeddedEngine(setting);
        Problem fault = loaded.reading().fault();
        if (fault != null && !engine.hasJobs()) {
            throw fault;
        }
        deletions = folder.getFileSystem().newWatchService();
        folder.register(deletions, StandardWatchEventKinds.ENTRY_DELETE);
        socketFolder.register(deletions, StandardWatchEventKinds.ENTRY_DELETE);
        listener = new Listener(
                setting,
                new Identities(setting, loaded::administrators),
                threads,
                new Dispatcher(engine, setting, this::dismiss),
                () -> staysWith(release));
        listener.listen();
        startup.close();
        if (shared != null) {
            SharedServer.announce(shared);
        }
    }

    /** Returns when the process should exit. Running jobs are left to their shepherds. */
    public void serve(boolean leavesWhenIdle) throws IOException, InterruptedException {
        engine.start(this::stop);
        MetricsExport.begin(engine, loaded);
        try {
            while (isWanted(leavesWhenIdle)) {
                listener.listen();
            }
        } catch (ClosedWatchServiceException stopped) {
            // stop() ends the wait this way.
        } finally {
            // An unreachable lock could be collected, and so released, while the engine still runs.
            Reference.reachabilityFence(lock);
        }
        listener.close();
        if (Files.exists(folder.resolve("lock"))) {
            engine.sampler().save();
        }
        if (engine.isInPlace()) {
            engine.checkpoint();
        }
        for (long left = TIME_TO_ANSWER.dividedBy(PAUSE); left > 0 && listener.hasConnections(); left--) {
            Thread.sleep(PAUSE);
        }
    }

    /** Waits until something in the folder is deleted, or for the next idle check. */
    private boolean isWanted(boolean leavesWhenIdle) throws InterruptedException {
        WatchKey deleted = deletions.poll(IDLE_CHECK.toMillis(), TimeUnit.MILLISECONDS);
        if (deleted == null) {
            return !leavesWhenIdle || listener.wasUsed() || listener.hasConnections() || engine.hasJobs();
        }
        // If the whole folder is being removed, a new socket would be in the way.
        Thread.sleep(TIME_TO_ANSWER);
        deleted.pollEvents();
        return deleted.reset() && Files.exists(folder.resolve("lock")) && engine.isInPlace();
    }

    /** Once its release has been moved it can start no job, so it makes way for a service from the new place. */
    private boolean staysWith(Release release) {
        boolean isInPlace = release.isInPlace();
        if (!isInPlace) {
            stop();
        }
        return isInPlace;
    }

    /** Stops it at someone's wish. */
    void dismiss() {
        wasDismissed = true;
        stop();
    }

    boolean wasDismissed() {
        return wasDismissed;
    }

    private void stop() {
        try {
            deletions.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** An earlier service may be on its way out. */
    private static FileLock lock(Path file, UnixDomainSocketAddress socket) throws IOException, InterruptedException {
        FileChannel channel;
        try {
            channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        } catch (IOException failure) {
            throw StateFolder.unwritable(requireNonNull(file.getParent()), failure);
        }
        for (long left = LOCK_PATIENCE.dividedBy(PAUSE); left > 0; left--) {
            FileLock lock = channel.tryLock();
            if (lock != null) {
                return lock;
            }
            Link.connect(socket).ifPresent(other -> {
                other.close();
                throw new AlreadyRunning();
            });
            Thread.sleep(PAUSE);
        }
        throw new Problem(
                "another service holds " + Text.printable(Disk.name(file)) + " but does not answer; end its process");
    }
}
