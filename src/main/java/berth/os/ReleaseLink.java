package berth.os;

import berth.model.PathNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/**
 * The link beside a service's socket, which leads to the release that served it last. Jobs know berth's files only by
 * it, so an old release can be removed under them. The relay's java.c follows it too.
 */
public final class ReleaseLink {
    /** The link's name goes into PATH, and into variables that shells and MPI libraries split. */
    private static final Pattern PLAIN = Pattern.compile("[\\w./+@-]+");

    private static final Duration PAUSE = Duration.ofMillis(200);

    private final Path link;

    public ReleaseLink(String socket) {
        this.link = Disk.path(PathNames.folderOf(socket) + "/release");
    }

    /** Returns the release under the name that jobs should know it by, which is its own where the link will not do. */
    public Release leadTo(Release release) {
        try {
            if (!Files.isSymbolicLink(link) || !Files.readSymbolicLink(link).equals(release.folder())) {
                Path draft = link.resolveSibling("release.new");
                Files.deleteIfExists(draft);
                Files.move(Files.createSymbolicLink(draft, release.folder()), link, StandardCopyOption.ATOMIC_MOVE);
            }
            return PLAIN.matcher(Disk.name(link)).matches() ? new Release(link) : release;
        } catch (IOException diskFull) {
            return release;
        }
    }

    /** For a command that may have outlived its release: that one, or else the one that has taken its place. */
    public Release orSuccessorOf(Release own) {
        var successor = new Release(link);
        pauseUntil(() -> own.isInPlace() || successor.isInPlace());
        return own.isInPlace() ? own : successor;
    }

    /** A job that is due while berth is being replaced waits, for the new files or for the new service. */
    public static void await(Release release, BooleanSupplier givenUp) {
        pauseUntil(() -> release.isInPlace() || givenUp.getAsBoolean());
    }

    private static void pauseUntil(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }
}
