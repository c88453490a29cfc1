package berth.confine;

import static java.util.stream.Collectors.joining;

import berth.model.Text;
import berth.os.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * A cgroup in one hierarchy, which need not exist yet.
 *
 * @param unified whether it is of version 2
 * @param controllers those that berth uses in this hierarchy
 */
record Cgroup(Path folder, boolean unified, Set<CgroupController> controllers) {
    /** Whatever the service's umask, since runtimes read their own limits. */
    private static final Set<PosixFilePermission> READABLE = PosixFilePermissions.fromString("rwxr-xr-x");

    private static final Duration FIRST_PAUSE = Duration.ofMillis(1);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);
    private static final int EMPTY_TRIES = 12;

    Cgroup {
        controllers = Set.copyOf(controllers);
    }

    String name() {
        return folder.getFileName().toString();
    }

    boolean has(CgroupController controller) {
        return controllers.contains(controller);
    }

    /** Whether each step has a cgroup of its own here. That only serves to count and to find its processes. */
    boolean tracksSteps() {
        return unified || has(CgroupController.MEMORY) || has(CgroupController.PIDS);
    }

    Cgroup child(String name) {
        return new Cgroup(folder.resolve(name), unified, controllers);
    }

    Cgroup with(Set<CgroupController> others) {
        return new Cgroup(folder, unified, others);
    }

    boolean exists() {
        return Files.exists(folder);
    }

    boolean offers(String file) {
        return Files.exists(folder.resolve(file));
    }

    /** Safe to repeat. */
    void create() throws IOException {
        try {
            Files.createDirectory(folder);
        } catch (FileAlreadyExistsException begun) {
            // By a service that died just then.
        } catch (IOException failure) {
            throw new IOException("cannot create " + folder + ": " + Disk.reason(failure), failure);
        }
        Files.setPosixFilePermissions(folder, READABLE);
    }

    /** Version 2 gives children only the controllers that their parent hands down. */
    void handDown(Set<CgroupController> wanted) throws IOException {
        String names = wanted.stream()
                .filter(controller -> has(controller) && controller != CgroupController.DEVICES)
                .map(controller -> "+" + controller.kernelName())
                .collect(joining(" "));
        if (unified && !names.isEmpty()) {
            write("cgroup.subtree_control", names);
        }
    }

    Optional<String> read(String file) {
        return Disk.read(folder.resolve(file));
    }

    void write(String file, Object value) throws IOException {
        try {
            Files.write(folder.resolve(file), Text.encode(value.toString()), StandardOpenOption.WRITE);
        } catch (IOException failure) {
            throw new IOException("cannot write " + folder.resolve(file) + ": " + Disk.reason(failure), failure);
        }
    }

    /** Returns whether it could. */
    boolean tryToWrite(String file, Object value) {
        try {
            write(file, value);
            return true;
        } catch (IOException refused) {
            return false;
        }
    }

    /** A folder has two links, and one more for each folder in it. That is far quicker to ask than a listing. */
    boolean hasChildren() {
        try {
            return !Files.getAttribute(folder, "unix:nlink").equals(2);
        } catch (IOException removed) {
            return false;
        }
    }

    List<Cgroup> children() {
        if (!hasChildren()) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(Files::isDirectory)
                    .map(child -> new Cgroup(child, unified, controllers))
                    .toList();
        } catch (IOException | UncheckedIOException removed) {
            return List.of();
        }
    }

    /** Itself and all below it, each parent before its children. */
    List<Cgroup> tree() {
        return Stream.concat(Stream.of(this), children().stream().flatMap(child -> child.tree().stream()))
                .toList();
    }

    /** Not those of its children. One in another pid namespace is listed as 0. */
    List<Long> processes() {
        return read("cgroup.procs").orElse("").lines().map(Long::valueOf).toList();
    }

    /** Returns whether it is gone. */
    boolean removeIfEmpty() {
        List<Cgroup> tree = tree();
        return tree.stream().allMatch(each -> each.processes().isEmpty())
                && tree.reversed().stream().allMatch(Cgroup::tryToRemove);
    }

    /**
     * Kills all that is in it, and removes it. It waits for as long as a process is stuck in the kernel, since that
     * process still holds its devices.
     */
    void destroy() {
        Duration pause = FIRST_PAUSE;
        for (int emptyTries = 0; !tryToRemove() && !removeIfEmpty(); ) {
            if (!kill() && ++emptyTries == EMPTY_TRIES) {
                System.getLogger("berth").log(System.Logger.Level.WARNING, "cannot remove the empty cgroup " + folder);
                return;
            }
            LockSupport.parkNanos(pause.toNanos());
            pause = pause.compareTo(LONGEST_PAUSE) < 0 ? pause.multipliedBy(2) : pause;
        }
    }

    /** Returns whether there was any process. Without cgroup.kill, forks are stopped first so that the list holds. */
    private boolean kill() {
        boolean isKilled = unified && tryToWrite("cgroup.kill", 1);
        if (!isKilled && has(CgroupController.PIDS)) {
            tryToWrite("pids.max", 0);
        }
        List<Long> pids =
                tree().stream().flatMap(each -> each.processes().stream()).toList();
        pids.stream()
                .filter(pid -> !isKilled && pid > 0)
                .flatMap(pid -> ProcessHandle.of(pid).stream())
                .forEach(ProcessHandle::destroyForcibly);
        return !pids.isEmpty();
    }

    private boolean tryToRemove() {
        try {
            Files.delete(folder);
            return true;
        } catch (NoSuchFileException gone) {
            return true;
        } catch (IOException busy) {
            return false;
        }
    }
}
