package berth.cluster;

import berth.model.Caller;
import berth.model.Text;
import berth.os.Disk;
import berth.os.Frame;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Slurm's latest answers, in private files on the user's own machine, so that a command run in a loop asks no more often
 * than one that stays. Where the files cannot be written, they last as long as the process.
 */
public final class Answers {
    private static final int VERSION = 1;

    /** Longer than any answer is used for. */
    private static final Duration SWEPT_AFTER = Duration.ofHours(1);

    /** Slurm is not asked the same again before {@code until}. */
    record Kept(Answer answer, Instant until) {
        /** A clock that was put back must not make it last. */
        boolean holdsAt(Instant now) {
            return now.isBefore(until) && !now.isBefore(answer.taken());
        }
    }

    private final Optional<Path> folder;
    private final String place;
    private final Map<String, Kept> inMemory = new ConcurrentHashMap<>();

    private Answers(Optional<Path> folder, String place) {
        this.folder = folder;
        this.place = place;
    }

    /** {@code caller} is the process on this machine, wherever the target is. */
    public static Answers of(Caller caller, String target) {
        Optional<Path> folder = caller.variable("XDG_RUNTIME_DIR")
                .filter(runtime ->
                        runtime.startsWith("/") && caller.variable("BERTH_HOME").isEmpty())
                .map(runtime -> runtime + "/berth")
                .or(caller::cacheFolder)
                .map(own -> Disk.path(own + "/slurm"));
        // Several clusters may share one home folder.
        return new Answers(
                folder,
                target + "\n" + Disk.read(Path.of("/proc/sys/kernel/hostname")).orElse(""));
    }

    /** It may have run out. Another process may have a newer one than this. */
    Optional<Kept> find(String key, Instant now) {
        return Optional.ofNullable(inMemory.get(key))
                .filter(kept -> kept.holdsAt(now))
                .or(() -> fileOf(key).flatMap(Answers::load))
                .or(() -> Optional.ofNullable(inMemory.get(key)));
    }

    void keep(String key, Kept kept) {
        inMemory.values().removeIf(old -> old.until.plus(SWEPT_AFTER).isBefore(kept.until));
        inMemory.put(key, kept);
        fileOf(key).ifPresent(file -> save(file, kept));
    }

    private Optional<Path> fileOf(String key) {
        return folder.map(path -> path.resolve(
                UUID.nameUUIDFromBytes(Text.encode(place + "\n" + key)).toString()));
    }

    private static Optional<Kept> load(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            Frame kept = Frame.read(in).expect("answer", 7);
            if (kept.number(0) != VERSION) {
                return Optional.empty();
            }
            String out = kept.text(5).replace(kept.text(3), Table.SEPARATOR);
            var reply = new LoginNode.Reply((int) kept.number(4), out, kept.text(6));
            return Optional.of(new Kept(
                    new Answer(reply, Instant.ofEpochMilli(kept.number(1))), Instant.ofEpochMilli(kept.number(2))));
        } catch (IOException | NumberFormatException _) {
            return Optional.empty();
        }
    }

    private void save(Path file, Kept kept) {
        LoginNode.Reply reply = kept.answer.reply();
        byte[] content = Frame.encode(List.of(Frame.of(
                "answer",
                VERSION,
                kept.answer.taken().toEpochMilli(),
                kept.until.toEpochMilli(),
                Table.SEPARATOR,
                reply.status(),
                reply.out(),
                reply.errors())));
        try {
            Path parent = Files.createDirectories(folder.orElseThrow());
            // A temporary file is for its owner alone.
            Path draft = Files.createTempFile(parent, "draft", "");
            Files.move(Files.write(draft, content), file, StandardCopyOption.ATOMIC_MOVE);
            sweep(parent);
        } catch (IOException _) {
            // This process still remembers it.
        }
    }

    private static void sweep(Path folder) throws IOException {
        Instant oldest = Instant.now().minus(SWEPT_AFTER);
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                if (Files.getLastModifiedTime(file).toInstant().isBefore(oldest)) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }
}
