package berth.modules;

import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** A number that changes when a module file comes, goes or is edited. It costs one stat for each, and opens none. */
final class Stamp extends SimpleFileVisitor<Path> {
    private static final int DEEPEST = 16;
    private static final int MOST_FILES = 200_000;

    private final List<FileTime> times = new ArrayList<>();
    private long sum;

    private Stamp() {}

    /** {@code opened} are the folders of its hierarchy. */
    static Stamp of(String folder, Collection<String> opened) {
        var stamp = new Stamp();
        Path top = Disk.path(folder);
        stamp.walk(top, DEEPEST);
        var above = new HashSet<Path>();
        for (String each : opened) {
            Path branch = Disk.path(each);
            stamp.walk(branch, DEEPEST);
            // The folder for a new compiler's modules shows in the time of a folder above the others.
            for (Path parent = branch.getParent();
                    parent != null && !top.startsWith(parent);
                    parent = parent.getParent()) {
                above.add(parent);
            }
        }
        above.forEach(parent -> stamp.walk(parent, 0));
        return stamp;
    }

    long value() {
        return sum;
    }

    boolean changedBetween(Instant start, Instant end) {
        return times.stream().map(FileTime::toInstant).anyMatch(time -> time.isAfter(start) && time.isBefore(end));
    }

    private void walk(Path folder, int depth) {
        try {
            Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), depth, this);
        } catch (IOException _) {
            // What cannot be listed adds nothing, now or the next time.
        }
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
        return visitFile(folder, attributes);
    }

    /** A sum, since folders are listed in no fixed order. */
    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
        times.add(attributes.lastModifiedTime());
        if (times.size() > MOST_FILES) {
            throw new Problem("the module paths hold over 200,000 files, such as " + Text.printable(Disk.name(file))
                    + "; name only folders of module files");
        }
        long mixed = (file.hashCode() + attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS)) * 0x9e3779b97f4a7c15L
                + attributes.size();
        sum += mixed ^ (mixed >>> 29);
        return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) {
        return FileVisitResult.CONTINUE;
    }
}
