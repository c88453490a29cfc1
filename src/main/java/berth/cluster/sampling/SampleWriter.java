package berth.cluster.sampling;

import static java.util.Objects.requireNonNull;

import berth.usage.Cadence;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one {@link SampleFile} up to date, on a file system that many nodes share. It takes no lock, and holds no file
 * open, since NFS shows a file's changes to other machines when it is closed. What fails is tried again the next time.
 */
final class SampleWriter {
    /** What a file's name starts with until it is whole. */
    static final String DRAFT = "draft-";

    private static final Duration BETWEEN_MOMENTS = Duration.ofSeconds(5);

    /** The job may need the last of the disk. */
    private static final long LEFT_FOR_THE_JOB = 32L << 20;

    private final Path folder;
    private final Path file;
    private final Path draft;
    private @Nullable Duration saved;
    private Instant shown = Instant.EPOCH;
    private int room;

    SampleWriter(Path folder, SampleName name) {
        this.folder = folder;
        this.file = folder.resolve(name.toString());
        this.draft = folder.resolve(DRAFT + name);
    }

    /** Writes as much as is due: all of it, only its moment, or nothing. */
    synchronized void offer(Moment moment, Duration reached, Supplier<SampleFile> whole) {
        if (saved == null || Cadence.isSaveDue(saved, reached)) {
            save(whole.get());
        } else if (Duration.between(shown, moment.taken()).abs().compareTo(BETWEEN_MOMENTS) >= 0) {
            shown = moment.taken();
            SampleFile.line(moment, room).ifPresentOrElse(this::overwrite, () -> save(whole.get()));
        }
    }

    synchronized void save(SampleFile samples) {
        Moment moment = requireNonNull(samples.moment());
        saved = samples.recording().reached();
        shown = moment.taken();
        if (folder.toFile().getUsableSpace() < LEFT_FOR_THE_JOB) {
            return;
        }
        int wanted = SampleFile.roomFor(moment);
        try {
            // A full quota may show only when the data reaches the server, which must be before the last good file
            // goes.
            Files.write(
                    draft,
                    samples.bytes(wanted),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.TRUNCATE_EXISTING,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DSYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            room = wanted;
        } catch (IOException fullOrGone) {
            var _ = draft.toFile().delete();
        }
    }

    private void overwrite(byte[] line) {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.write(ByteBuffer.wrap(line), SampleFile.MOMENT_OFFSET);
        } catch (IOException fullOrGone) {
            room = 0;
        }
    }
}
