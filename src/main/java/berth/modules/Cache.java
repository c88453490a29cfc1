package berth.modules;

import static java.util.Objects.requireNonNull;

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
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Keeps what was read of each folder of MODULEPATH, in a file that docs/modules.md describes. A file that is
 * stale, damaged or of another version is replaced, and one that cannot be written is done without.
 */
final class Cache {
    private static final int VERSION = 1;

    /** A module file may answer differently without having changed, as when it looks at the date or at other files. */
    private static final Duration LIFE = Duration.ofDays(1);

    private final Optional<String> home;
    private final boolean trusted;

    /** One that is not trusted is written, and never read. */
    Cache(Caller caller, boolean trusted) {
        this.trusted = trusted;
        this.home = Stream.of(
                        caller.variable("BERTH_HOME").map(folder -> folder + "/cache"),
                        caller.variable("XDG_CACHE_HOME").map(folder -> folder + "/berth"),
                        caller.variable("HOME").map(folder -> folder + "/.cache/berth"))
                .flatMap(Optional::stream)
                .filter(folder -> folder.startsWith("/"))
                .findFirst();
    }

    /** {@code reader} tells apart those who would read the same folder differently. */
    List<Entry> entries(String folder, String reader, Supplier<List<Entry>> read) {
        if (home.isEmpty()) {
            return read.get();
        }
        Path file = Disk.path(home.get() + "/modules/" + UUID.nameUUIDFromBytes(Text.encode(reader + "\n" + folder)));
        return (trusted ? load(file, folder) : Optional.<List<Entry>>empty()).orElseGet(() -> {
            Instant start = Instant.now();
            List<Entry> entries = read.get();
            Set<String> opened = Catalog.openedBy(entries);
            Stamp stamp = Stamp.of(folder, opened);
            if (!stamp.changedBetween(start, Instant.now())) {
                save(
                        file,
                        Frame.of(
                                "modules",
                                VERSION,
                                start.getEpochSecond(),
                                stamp.value(),
                                String.join(":", opened),
                                EntryText.write(entries)));
            }
            return entries;
        });
    }

    private static Optional<List<Entry>> load(Path file, String folder) {
        try (InputStream in = Files.newInputStream(file)) {
            Frame kept = Frame.read(in).expect("modules", 5);
            if (kept.number(0) != VERSION
                    || Math.abs(Instant.now().getEpochSecond() - kept.number(1)) > LIFE.toSeconds()) {
                return Optional.empty();
            }
            // Each takes about as long as the other.
            var entries = CompletableFuture.supplyAsync(
                    () -> EntryText.read(kept.text(4)), Thread.ofPlatform().daemon()::start);
            return Stamp.of(folder, Text.words(kept.text(3), ':')).value() == kept.number(2)
                    ? entries.join()
                    : Optional.empty();
        } catch (IOException | NumberFormatException _) {
            return Optional.empty();
        }
    }

    private static void save(Path file, Frame frame) {
        byte[] content = Frame.encode(List.of(frame));
        try {
            Path draft = Files.createTempFile(Files.createDirectories(requireNonNull(file.getParent())), "draft", "");
            try {
                Files.move(Files.write(draft, content), file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException _) {
            // The next search reads the tree again.
        }
    }
}
