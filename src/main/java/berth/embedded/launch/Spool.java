package berth.embedded.launch;

import berth.embedded.Timekeeper;
import berth.model.Outcome;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import berth.os.Frame;
import berth.os.SocketFolder;
import java.io.IOException;
import java.io.InputStream;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The folder with each running step's socket, exit record and copy of its script. */
public final class Spool {
    /** An empty file, whose absence shows that the folder has been made anew or emptied. */
    private static final String SEAL = ".seal";

    private static final int OUTPUT_KEPT = 4096;

    private final Path folder;
    private final String folderName;
    private final SocketFolder sockets;
    private final boolean isNew;

    Spool(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.isNew = Files.notExists(folder.resolve(SEAL));
        if (isNew) {
            Files.createFile(folder.resolve(SEAL));
        }
        this.folderName = Disk.name(folder);
        this.sockets = new SocketFolder(folder);
    }

    public Path folder() {
        return folder;
    }

    /** If it is, a missing record proves nothing. */
    boolean isNew() {
        return isNew;
    }

    UnixDomainSocketAddress address(StepId step) {
        return sockets.address(step + ".socket");
    }

    String socket(StepId step) {
        return folderName + "/" + step + ".socket";
    }

    /** Named as Slurm names it, since scripts test their own name to learn whether they are a job. */
    String script(StepId step) {
        return folderName + "/" + step + "/slurm_script";
    }

    /** For a prolog or an epilog, which has no script and so has the use of its folder's name. Only the service can read it. */
    String makeOutput(StepId hook) {
        try {
            return Disk.name(Files.createFile(
                    folder.resolve(hook.toString()),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))));
        } catch (IOException failure) {
            throw new Problem("cannot make a file for its output: " + Disk.reason(failure));
        }
    }

    /** Empty if it printed nothing, or that is lost. */
    Optional<String> endOfOutput(StepId hook) {
        Path file = folder.resolve(hook.toString());
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(Math.max(0, Files.size(file) - OUTPUT_KEPT));
            return Optional.of(Text.decode(in.readNBytes(OUTPUT_KEPT))).filter(text -> !text.isBlank());
        } catch (IOException lost) {
            return Optional.empty();
        }
    }

    String record(StepId step) {
        return folderName + "/" + step + ".record";
    }

    /** A shepherd makes the record, empty, before it runs anything. */
    public boolean wasLaunched(StepId step) {
        return Files.exists(folder.resolve(step + ".record"));
    }

    /** Empty if the shepherd did not live to write it whole. */
    Optional<Outcome> outcome(StepId step, boolean sameBoot) {
        try (InputStream in = Files.newInputStream(folder.resolve(step + ".record"))) {
            Frame record = Frame.read(in).expect("ended", 9);
            var usage =
                    new Outcome.Usage(microseconds(record.number(5)), microseconds(record.number(6)), record.number(7));
            var cause = Outcome.Cause.valueOf(record.text(1));
            Instant at = Instant.ofEpochMilli(record.number(4));
            return Optional.of(new Outcome(
                    cause,
                    (int) record.number(2),
                    (int) record.number(3),
                    sameBoot && record.fields().size() > 9 ? Timekeeper.corrected(at, record.number(9)) : at,
                    usage.peakKibibytes() == 0 ? null : usage,
                    record.text(8).isEmpty() ? null : record.text(8)));
        } catch (IOException | IllegalArgumentException unreadable) {
            return Optional.empty();
        }
    }

    void remove(StepId step) {
        for (String ending : List.of(".socket", ".record", "")) {
            discard(folder.resolve(step + ending));
        }
    }

    /** Removes what an earlier service recorded but did not live to remove. */
    void keepOnly(Collection<StepId> steps) throws IOException {
        Set<String> kept = Stream.concat(Stream.of(SEAL), steps.stream().map(StepId::toString))
                .collect(Collectors.toSet());
        try (var files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                if (!kept.contains(file.getFileName().toString().replaceFirst("\\.(socket|record)$", ""))) {
                    discard(file);
                }
            }
        }
    }

    /** What cannot be removed is only clutter, and must not keep the service from starting. */
    private static void discard(Path path) {
        try {
            removeTree(path);
        } catch (IOException failure) {
            System.getLogger("berth").log(System.Logger.Level.WARNING, "cannot remove " + path, failure);
        }
    }

    /** A script may have written beside itself. */
    public static void removeTree(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            try (var children = Files.newDirectoryStream(path)) {
                for (Path child : children) {
                    removeTree(child);
                }
            }
        }
        Files.deleteIfExists(path);
    }

    private static Duration microseconds(long count) {
        return Duration.ofNanos(count * 1000);
    }
}
