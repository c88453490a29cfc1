package berth.embedded;

import static java.util.Objects.requireNonNull;

import berth.json.Json;
import berth.model.Problem;
import berth.model.Text;
import berth.usage.Recording;
import berth.usage.Series;
import berth.usage.SeriesFormat;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * Recordings in SQLite, in a file of their own: writing them never makes the queue wait, and losing them harms no job.
 * The file is made only when there is something to keep. Any thread may call it.
 */
final class UseStore {
    /** Totals stay for good. A series goes at this age, or sooner, the oldest first, if all together are too large. */
    record Retention(Duration longest, long mostBytes) {
        static final Retention USUAL = new Retention(Duration.ofDays(90), 1L << 30);
    }

    /** The queue stops when it cannot write, so the last of the disk is left to it. */
    private static final long LEFT_FOR_THE_QUEUE = 32L << 20;

    private static final Duration BETWEEN_PRUNINGS = Duration.ofHours(1);

    private final Path file;
    private final Retention retention;
    private @Nullable Database database;
    private Instant pruned = Instant.EPOCH;

    UseStore(Path file, Retention retention) {
        this.file = file;
        this.retention = retention;
    }

    /** Throws a {@link Problem} if the file cannot be read. */
    synchronized Optional<Recording> find(RunId run, boolean withSeries) {
        if (database == null && !Files.exists(file)) {
            return Optional.empty();
        }
        return using(open -> blob(open, "SELECT facts FROM totals WHERE job = ? AND started_ms = ?", run)
                .map(json -> Json.read(json, Recording.class))
                .map(totals -> withSeries ? totals.withSeries(seriesOf(open, run)) : totals));
    }

    /** All or nothing. Throws a {@link Problem} if it was nothing. */
    synchronized void save(Map<RunId, Recording> recordings, Instant now) {
        if (requireNonNull(file.getParent()).toFile().getUsableSpace() < LEFT_FOR_THE_QUEUE) {
            throw new Problem("the disk of " + Text.printable(file.toString())
                    + " is nearly full, so what jobs use is not stored");
        }
        var _ = using(open -> {
            if (Duration.between(pruned, now).abs().compareTo(BETWEEN_PRUNINGS) >= 0) {
                prune(open, now);
            }
            open.update("BEGIN");
            recordings.forEach((run, recording) -> {
                open.update(
                        "INSERT OR REPLACE INTO totals VALUES (?, ?, ?)",
                        run.job().number(),
                        run.startedMillis(),
                        Json.write(recording.withSeries(Map.of())));
                open.update(
                        "INSERT OR REPLACE INTO series VALUES (?, ?, ?, ?)",
                        run.job().number(),
                        run.startedMillis(),
                        now.toEpochMilli(),
                        SeriesFormat.write(recording.series()));
            });
            open.update("COMMIT");
            return open;
        });
    }

    private void prune(Database open, Instant now) {
        open.update("""
                DELETE FROM series WHERE rowid IN (
                  SELECT id FROM (
                    SELECT rowid AS id, saved_ms, sum(length(points)) OVER (ORDER BY saved_ms DESC, rowid DESC) AS bytes
                    FROM series)
                  WHERE saved_ms < ? OR bytes > ?)""", now.minus(retention.longest).toEpochMilli(), retention.mostBytes);
        pruned = now;
    }

    private static Map<String, Series> seriesOf(Database open, RunId run) {
        return blob(open, "SELECT points FROM series WHERE job = ? AND started_ms = ?", run)
                .map(SeriesFormat::read)
                .orElse(Map.of());
    }

    private static Optional<byte[]> blob(Database open, String query, RunId run) {
        return open.query(query, row -> row.getBytes(1), run.job().number(), run.startedMillis()).stream()
                .findFirst();
    }

    /** After a failure the connection is given up, which undoes its transaction and lets the file be replaced. */
    private <T> T using(Function<Database, T> work) {
        try {
            if (database == null) {
                database = new Database(file, Schema.USAGE);
                Schema.USAGE.migrate(database, file);
            }
            return work.apply(database);
        } catch (Problem failure) {
            Database failed = database;
            database = null;
            if (failed != null) {
                failed.close();
            }
            throw failure;
        } catch (IllegalArgumentException | JacksonException damaged) {
            throw new Database.Failure(file, Schema.USAGE, "a row cannot be read");
        }
    }
}
