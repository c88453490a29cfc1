package berth.service.install;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_EXECUTE;
import static java.util.Objects.requireNonNull;

import berth.model.Problem;
import berth.os.Disk;
import berth.os.Release;
import berth.os.RootOnly;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;

/** Root's own copy of a release. A new one is made beside it, and the one before is kept until the new one works. */
final class ReleaseCopy {
    static final Release INSTALLED = new Release(Path.of("/usr/local/lib/berth"));

    private static final Path NEXT = Path.of(INSTALLED.folder() + ".new");
    private static final Path PREVIOUS = Path.of(INSTALLED.folder() + ".old");

    private ReleaseCopy() {}

    /** A release can stay where it is if that is a lasting place, for all to use and for root alone to change. */
    static boolean isNeededFor(Release release) {
        try {
            RootOnly.requireTree(release.folder());
            return !Disk.name(release.folder()).matches("/(opt|usr)/[\\w./+-]+") || !isOpenToAll(release.folder());
        } catch (Problem | IOException unfit) {
            return true;
        }
    }

    static void requireSafePlace() {
        try {
            RootOnly.require(requireNonNull(NEXT.getParent()));
        } catch (Problem exposed) {
            throw new Problem(
                    exposed.getMessage()
                            + "\nmend that with `chown root` and `chmod go-w`, or unpack berth under /opt as root and install it from there");
        }
        if (Files.exists(INSTALLED.folder(), NOFOLLOW_LINKS) && !exists()) {
            throw new Problem(INSTALLED.folder() + " is in the way, and is no release of berth; move it away");
        }
    }

    static boolean exists() {
        return Files.exists(INSTALLED.jar());
    }

    static void prepare(Release source) throws IOException {
        RootFiles.remove(NEXT);
        try {
            for (Path file : RootFiles.tree(source.folder())) {
                copy(file, NEXT.resolve(source.folder().relativize(file)), source);
            }
        } catch (IOException failure) {
            RootFiles.remove(NEXT);
            throw failure;
        }
    }

    static void putInPlace() throws IOException {
        RootFiles.remove(PREVIOUS);
        if (Files.exists(INSTALLED.folder())) {
            Files.move(INSTALLED.folder(), PREVIOUS);
        }
        Files.move(NEXT, INSTALLED.folder());
    }

    static void takeBack() throws IOException {
        Files.move(INSTALLED.folder(), NEXT);
        if (Files.exists(PREVIOUS)) {
            Files.move(PREVIOUS, INSTALLED.folder());
        }
        RootFiles.remove(NEXT);
    }

    static boolean hasPrevious() {
        return Files.exists(PREVIOUS);
    }

    static void removePrevious() throws IOException {
        RootFiles.remove(PREVIOUS);
    }

    static void remove() throws IOException {
        RootFiles.remove(NEXT);
        RootFiles.remove(PREVIOUS);
        RootFiles.remove(INSTALLED.folder());
    }

    /** Times are kept, since the ahead-of-time cache is valid only for a jar of the same time. */
    private static void copy(Path file, Path copy, Release source) throws IOException {
        if (Files.isSymbolicLink(file)) {
            Path target = Files.readSymbolicLink(file);
            if (target.isAbsolute() || !file.resolveSibling(target).normalize().startsWith(source.folder())) {
                throw new FileSystemException(Disk.name(file), null, "this link leads out of the release");
            }
            Files.createSymbolicLink(copy, target);
        } else if (Files.isDirectory(file)) {
            RootFiles.makeFolder(copy);
        } else if (Files.isRegularFile(file)) {
            try (InputStream content = Files.newInputStream(file, NOFOLLOW_LINKS)) {
                Files.copy(content, copy);
            }
            Files.setLastModifiedTime(copy, Files.getLastModifiedTime(file));
            RootFiles.seal(copy, Files.getPosixFilePermissions(file).contains(OWNER_EXECUTE));
        }
    }

    private static boolean isOpenToAll(Path folder) throws IOException {
        for (Path above = folder.getParent(); above != null; above = above.getParent()) {
            if (!Files.getPosixFilePermissions(above).contains(OTHERS_EXECUTE)) {
                return false;
            }
        }
        for (Path file : RootFiles.tree(folder)) {
            Set<PosixFilePermission> allowed = Files.getPosixFilePermissions(file, NOFOLLOW_LINKS);
            if (!allowed.contains(OTHERS_READ) || allowed.contains(OWNER_EXECUTE) != allowed.contains(OTHERS_EXECUTE)) {
                return false;
            }
        }
        return true;
    }
}
