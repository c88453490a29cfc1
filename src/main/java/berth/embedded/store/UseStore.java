package berth.embedded.store;

import static java.util.Objects.requireNonNull;

import berth.json.Json;
import berth.model.Problem;
import berth.model.Retention;
import berth.model.Text;
import berth.usage.Recording;
import berth.usage.Series;
import berth.usage.SeriesFormat;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * Recordings and {@link StoredDay}s, in an SQLite file of their own: writing them never makes the queue wait,
 * and losing them harms no job. The file is made only when there is something to keep. Any thread may call it.
 */
public final class UseStore {
    /** The queue stops when it cannot write, so the last of the disk is left to it. */
    private static final long LEFT_FOR_THE_QUEUE = 32L << 20;

    /** Callers may name any number of time zones, and each has days of its own. */
    private static final int MOST_DAYS = 5000;

    private final Path file;
    private @Nullable Database database;

    public UseStore(Path file) {
        this.file = file;
    }

    /** Throws a {@link Problem} if the file cannot be read. */
    public synchronized Optional<Recording> find(RunId run, boolean withSeries) {
        if (!exists()) {
            return Optional.empty();
        }
        return using(open -> blob(open, "SELECT facts FROM totals WHERE job = ? AND started_ms = ?", run)
                .map(json -> Json.read(json, Recording.class))
                .map(totals -> withSeries ? totals.withSeries(seriesOf(open, run)) : totals));
    }

    /** All or nothing. Throws a {@link Problem} if it was nothing. */
    public synchronized void save(Map<RunId, Recording> recordings, Instant now) {
        if (isDiskNearlyFull()) {
            throw new Problem("the disk of " + Text.printable(file.toString())
                    + " is nearly full, so what jobs use is not stored");
        }
        var _ = using(open -> {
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

    /** Empty also if the file cannot be read, since the day can be summed again. */
    public synchronized Optional<StoredDay> findDay(ZoneId zone, Instant midnight) {
        if (!exists()) {
            return Optional.empty();
        }
        try {
            return using(open -> open.query(
                            "SELECT facts FROM day_sums WHERE zone = ? AND midnight_ms = ?",
                            row -> open.decode(row.getBytes(1), StoredDay.class),
                            zone.normalized().getId(),
                            midnight.toEpochMilli()))
                    .stream()
                    .findFirst();
        } catch (Problem _) {
            return Optional.empty();
        }
    }

    /** If it can. */
    public synchronized void saveDay(ZoneId zone, Instant midnight, StoredDay day) {
        if (isDiskNearlyFull()) {
            return;
        }
        try {
            var _ = using(open -> {
                open.update(
                        "INSERT OR REPLACE INTO day_sums VALUES (?, ?, ?)",
                        zone.normalized().getId(),
                        midnight.toEpochMilli(),
                        Json.write(day));
                open.update(
                        "DELETE FROM day_sums WHERE rowid IN (SELECT rowid FROM day_sums ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                        MOST_DAYS);
                return open;
            });
        } catch (Problem _) {
            // The sums are right without it, and only slower.
        }
    }

    /** Those that may count a job that ended by then. */
    synchronized void forgetDays(Instant cutoff) {
        delete("DELETE FROM day_sums WHERE midnight_ms <= ?", cutoff.toEpochMilli());
    }

    /** All that it has of these jobs. */
    synchronized void forget(List<Long> jobs) {
        for (String table : List.of("series", "totals")) {
            delete("DELETE FROM " + table + " WHERE job IN (SELECT value FROM json_each(?))", Summaries.array(jobs));
        }
    }

    synchronized void pruneSeries(Retention retention, Instant now) {
        delete(
                """
                DELETE FROM series WHERE rowid IN (
                  SELECT id FROM (
                    SELECT rowid AS id, saved_ms, sum(length(points)) OVER (ORDER BY saved_ms DESC, rowid DESC) AS bytes
                    FROM series)
                  WHERE saved_ms < ? OR bytes > ?)""",
                now.minus(retention.series()).toEpochMilli(),
                retention.mostSeries().mebibytes() << 20);
    }

    private void delete(String statement, Object... values) {
        if (exists()) {
            var _ = using(open -> {
                open.update(statement, values);
                return open;
            });
        }
    }

    private boolean isDiskNearlyFull() {
        return requireNonNull(file.getParent()).toFile().getUsableSpace() < LEFT_FOR_THE_QUEUE;
    }

    private boolean exists() {
        return database != null || Files.exists(file);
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
