package berth.cluster.sampling;

import berth.os.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How many sample files a user keeps. They go at this age, or sooner, the oldest first, if there are too many. */
record Retention(Duration longest, int mostFiles, long mostBytes) {
    static final Retention USUAL = new Retention(Duration.ofDays(90), 10_000, 1L << 30);

    private static final Duration BETWEEN_PRUNINGS = Duration.ofHours(1);
    private static final String STAMP = "pruned";

    private record Kept(Path file, Instant modified, long bytes) {}

    /** Of an array's many samplers only the first to come lists the folder. Other files in it are left alone. */
    void pruneIfDue(Path folder, Instant now) throws IOException {
        Path stamp = folder.resolve(STAMP);
        if (Disk.modified(stamp)
                .filter(time -> Duration.between(time.toInstant(), now).abs().compareTo(BETWEEN_PRUNINGS) < 0)
                .isPresent()) {
            return;
        }
        Files.setLastModifiedTime(Files.write(stamp, new byte[0]), FileTime.from(now));
        int files = 0;
        long bytes = 0;
        for (Kept kept : newestFirst(folder)) {
            files++;
            bytes += kept.bytes;
            if (files > mostFiles || bytes > mostBytes || kept.modified.isBefore(now.minus(longest))) {
                Files.deleteIfExists(kept.file);
            }
        }
    }

    private static List<Kept> newestFirst(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(Retention::isSamples)
                    .flatMap(file -> kept(file).stream())
                    .sorted(Comparator.comparing(Kept::modified).reversed())
                    .toList();
        }
    }

    private static boolean isSamples(Path file) {
        return SampleName.parse(file.getFileName().toString().replaceFirst("^" + SampleWriter.DRAFT, ""))
                .isPresent();
    }

    private static Optional<Kept> kept(Path file) {
        try {
            BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
            return Optional.of(new Kept(file, facts.lastModifiedTime().toInstant(), facts.size()))
                    .filter(_ -> facts.isRegularFile());
        } catch (IOException replaced) {
            return Optional.empty();
        }
    }
}
