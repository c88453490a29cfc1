package berth.os;

import static java.util.Objects.requireNonNull;

import berth.model.Problem;
import berth.model.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Makes sure that only root can change what root is about to run or obey. */
public final class RootOnly {
    private static final int OTHERS_WRITE = 0022;
    private static final int STICKY = 01000;

    private final Set<Path> followed = new HashSet<>();
    private final boolean wholeTree;

    private RootOnly(boolean wholeTree) {
        this.wholeTree = wholeTree;
    }

    /** Checks the path and the way to it, through any links. If it does not exist, only root may be able to make it. */
    public static void require(Path path) {
        new RootOnly(false).check(path);
    }

    /** As {@link #require}, and for all that a folder holds. */
    public static void requireTree(Path folder) {
        new RootOnly(true).check(folder);
    }

    private void check(Path path) {
        try {
            walk(path.getRoot(), path);
        } catch (IOException failure) {
            throw new Problem("cannot tell who may change " + shown(path) + ": " + Disk.reason(failure));
        }
    }

    /** {@code from} is a real path that has been checked. */
    private void walk(Path from, Path rest) throws IOException {
        Path at = rest.isAbsolute() ? rest.getRoot() : from;
        for (int index = 0; index < rest.getNameCount(); index++) {
            Path next = at.resolve(rest.getName(index)).normalize();
            if (!Files.exists(next, LinkOption.NOFOLLOW_LINKS)) {
                break;
            }
            // Others may add to a sticky folder such as /tmp, but cannot replace what root has there.
            requireRoots(next, true);
            if (Files.isSymbolicLink(next)) {
                follow(
                        next,
                        index + 1 < rest.getNameCount() ? rest.subpath(index + 1, rest.getNameCount()) : Path.of(""));
                return;
            }
            at = next;
            if (wholeTree && index == rest.getNameCount() - 1 && Files.isDirectory(at)) {
                descend(at);
            }
        }
        requireRoots(at, false);
    }

    private void follow(Path link, Path rest) throws IOException {
        if (!Files.exists(link)) {
            throw new NoSuchFileException(link.toString());
        }
        walk(requireNonNull(link.getParent()), Files.readSymbolicLink(link).resolve(rest));
    }

    private void descend(Path folder) throws IOException {
        if (followed.add(folder)) {
            try (var children = Files.newDirectoryStream(folder)) {
                for (Path child : children) {
                    // A Java runtime may link to optional files that are not installed.
                    if (Files.exists(child)) {
                        walk(folder, child.getFileName());
                    }
                }
            }
        }
    }

    private static void requireRoots(Path path, boolean mayBeSticky) throws IOException {
        Map<String, Object> facts = Files.readAttributes(path, "unix:uid,mode", LinkOption.NOFOLLOW_LINKS);
        int mode = (int) requireNonNull(facts.get("mode"));
        if ((int) requireNonNull(facts.get("uid")) != 0) {
            throw new Problem(shown(path) + " belongs to "
                    + Text.printable(
                            Files.getOwner(path, LinkOption.NOFOLLOW_LINKS).getName())
                    + ", who could become root through it");
        }
        boolean guarded = Files.isSymbolicLink(path) || (mayBeSticky && (mode & STICKY) != 0);
        if ((mode & OTHERS_WRITE) != 0 && !guarded) {
            throw new Problem(
                    "users other than root can write to " + shown(path) + ", and could become root through it");
        }
    }

    private static String shown(Path path) {
        return Text.printable(Disk.name(path));
    }
}
