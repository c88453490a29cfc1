package berth.embedded.store;

import berth.Lab;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;

/** Gives a job database a history, as bench/history.sql makes it. */
public final class Past {
    /** Every fourth job is the model's owner's. */
    public static final int USERS = 4;

    private Past() {}

    public static void fill(Path file, int jobs, Instant lastEnd, Duration between) {
        try (var database = new Database(file, Schema.JOBS)) {
            database.update(
                    "CREATE TEMP TABLE wanted AS SELECT %d AS jobs, %d AS users, %d AS last_end_ms, %d AS every_ms"
                            .formatted(jobs, USERS, lastEnd.toEpochMilli(), between.toMillis()));
            Stream.of(Files.readString(Lab.PROJECT.resolve("bench/history.sql")).split(";\n"))
                    .forEach(database::update);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Runs one job on the lab's queue, stops its service, and then fills its database. */
    public static void fill(Lab lab, int jobs, Instant lastEnd, Duration between) {
        lab.out("sbatch -Q -W --wrap true; berth service stop");
        fill(Path.of(lab.out("echo $BERTH_HOME/*/*/jobs.db").strip()), jobs, lastEnd, between);
    }
}
