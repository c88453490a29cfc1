package berth.modules;

import berth.model.Caller;
import berth.model.Text;
import berth.os.Frame;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Keeps what was read of each folder of MODULEPATH, on the same machine, in a file that docs/reference/formats.md describes. A file that is
 * stale, damaged or of another version is replaced, and one that cannot be written is done without.
 */
final class Cache {
    private static final int VERSION = 1;
    private static final int MOST_BYTES = 64 << 20;

    /** A module file may answer differently without having changed, as when it looks at the date or at other files. */
    private static final Duration LIFE = Duration.ofDays(1);

    private final ModuleHost machine;
    private final Optional<String> home;
    private final boolean trusted;

    /** One that is not trusted is written, and never read. */
    Cache(ModuleHost machine, Caller caller, boolean trusted) {
        this.machine = machine;
        this.trusted = trusted;
        this.home = caller.cacheFolder();
    }

    /** {@code reader} tells apart those who would read the same folder differently. */
    List<Entry> entries(String folder, String reader, Supplier<List<Entry>> read) {
        if (home.isEmpty()) {
            return read.get();
        }
        String file = home.get() + "/modules/" + UUID.nameUUIDFromBytes(Text.encode(reader + "\n" + folder));
        return (trusted ? load(file, folder) : Optional.<List<Entry>>empty()).orElseGet(() -> {
            Instant start = Instant.now();
            List<Entry> entries = read.get();
            Set<String> opened = Catalog.openedBy(entries);
            Stamp.of(machine, folder, opened, Duration.between(start, Instant.now()))
                    .filter(stamp -> !stamp.isFresh())
                    .ifPresent(stamp -> save(
                            file,
                            Frame.of(
                                    "modules",
                                    VERSION,
                                    start.getEpochSecond(),
                                    stamp.value(),
                                    String.join(":", opened),
                                    EntryText.write(entries))));
            return entries;
        });
    }

    private Optional<List<Entry>> load(String file, String folder) {
        byte[] content = machine.host().readAll(List.of(file), MOST_BYTES).get(file);
        if (content == null) {
            return Optional.empty();
        }
        try {
            Frame kept = Frame.read(new ByteArrayInputStream(content)).expect("modules", 5);
            if (kept.number(0) != VERSION
                    || Math.abs(Instant.now().getEpochSecond() - kept.number(1)) > LIFE.toSeconds()) {
                return Optional.empty();
            }
            // Each takes about as long as the other.
            var entries = CompletableFuture.supplyAsync(
                    () -> EntryText.read(kept.text(4)), Thread.ofPlatform().daemon()::start);
            return Stamp.of(machine, folder, Text.words(kept.text(3), ':'), Duration.ZERO)
                    .filter(now -> now.value().equals(kept.text(2)))
                    .flatMap(_ -> entries.join());
        } catch (IOException | NumberFormatException _) {
            return Optional.empty();
        }
    }

    private void save(String file, Frame frame) {
        try {
            machine.host().write(file, Frame.encode(List.of(frame)));
        } catch (IOException _) {
            // The next search reads the tree again.
        }
    }
}
