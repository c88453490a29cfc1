package berth.modules;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import berth.model.Caller;
import berth.model.Text;
import berth.os.Disk;
import berth.os.Frame;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Keeps what was read of each folder of MODULEPATH, in a file of frames that docs/modules.md describes. A file that is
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
            Stamp stamp = stamp(folder, entries);
            if (!stamp.changedBetween(start, Instant.now())) {
                save(file, stamp, entries);
            }
            return entries;
        });
    }

    private static Stamp stamp(String folder, List<Entry> entries) {
        return Stamp.of(folder, Catalog.openedBy(entries));
    }

    private static Optional<List<Entry>> load(Path file, String folder) {
        try {
            var in = new ByteArrayInputStream(Files.readAllBytes(file));
            Frame head = Frame.read(in).expect("modules", 4);
            if (head.number(0) != VERSION
                    || Math.abs(Instant.now().getEpochSecond() - head.number(1)) > LIFE.toSeconds()) {
                return Optional.empty();
            }
            var entries = new ArrayList<Entry>();
            for (long left = head.number(3); left > 0; left--) {
                entries.add(entry(Frame.read(in).expect("module", 10)));
            }
            return stamp(folder, entries).value() == head.number(2) ? Optional.of(entries) : Optional.empty();
        } catch (IOException | NumberFormatException _) {
            return Optional.empty();
        }
    }

    private static void save(Path file, Stamp stamp, List<Entry> entries) {
        Frame head = Frame.of("modules", VERSION, Instant.now().getEpochSecond(), stamp.value(), entries.size());
        byte[] content =
                Frame.encode(Stream.concat(Stream.of(head), entries.stream().map(Cache::frame))
                        .toList());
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

    private static Frame frame(Entry entry) {
        return Frame.of(
                "module",
                entry.name(),
                entry.fullName(),
                entry.folder(),
                entry.description(),
                entry.keywords(),
                entry.marked() ? 1 : 0,
                entry.hidden() ? 1 : 0,
                joined(entry.parents()),
                joined(entry.requirements().prerequisites()),
                String.join("\t", entry.requirements().dependencies()));
    }

    private static Entry entry(Frame frame) {
        return new Entry(
                frame.text(0),
                frame.text(1),
                frame.text(2),
                frame.text(3),
                frame.text(4),
                frame.flag(5),
                frame.flag(6),
                lists(frame.text(7)),
                new Requirements(lists(frame.text(8)), names(frame.text(9))));
    }

    private static String joined(List<List<String>> lists) {
        return lists.stream().map(names -> String.join("\t", names)).collect(joining("\n"));
    }

    private static List<List<String>> lists(String joined) {
        return joined.isEmpty() ? List.of() : joined.lines().map(Cache::names).toList();
    }

    private static List<String> names(String joined) {
        return joined.isEmpty() ? List.of() : Text.split(joined, '\t');
    }
}
