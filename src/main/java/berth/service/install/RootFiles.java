package berth.service.install;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import berth.model.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;

/** Files that all may read and only root may change, whatever the umask. Each appears whole or not at all. */
final class RootFiles {
    private RootFiles() {}

    static void write(Path file, String text) throws IOException {
        Path draft = Files.write(draftOf(file), Text.encode(text));
        seal(draft, false);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    static void link(Path link, Path target) throws IOException {
        Files.move(Files.createSymbolicLink(draftOf(link), target), link, StandardCopyOption.ATOMIC_MOVE);
    }

    static void makeFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            makeFolder(requireNonNull(folder.getParent()));
            seal(Files.createDirectory(folder), true);
        }
    }

    static void seal(Path file, boolean executable) throws IOException {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(executable ? "rwxr-xr-x" : "rw-r--r--"));
        try (FileChannel written = FileChannel.open(file)) {
            written.force(true);
        }
    }

    /** A folder comes before what it holds. Links are not followed. */
    static List<Path> tree(Path top) throws IOException {
        try (Stream<Path> files = Files.walk(top)) {
            return files.toList();
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
    }

    static void remove(Path top) throws IOException {
        if (Files.exists(top, NOFOLLOW_LINKS)) {
            for (Path file : tree(top).reversed()) {
                Files.delete(file);
            }
        }
    }

    private static Path draftOf(Path file) throws IOException {
        makeFolder(requireNonNull(file.getParent()));
        Path draft = file.resolveSibling("." + file.getFileName() + ".new");
        Files.deleteIfExists(draft);
        return draft;
    }
}
