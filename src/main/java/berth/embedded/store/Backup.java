package berth.embedded.store;

import berth.embedded.Restoration;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A folder with a copy of each database. The process that asks for it makes it, with its own rights, and needs no
 * service. The copy is marked, so that any service that opens it goes through a {@link Restoration}.
 */
public final class Backup {
    /**
     * What the queue held.
     *
     * @param waiting by the ids that {@code scontrol release} takes
     * @param nextId what the first job after a restore gets
     */
    public record Contents(Instant taken, List<JobId> waiting, List<JobId> running, JobId nextId) {}

    /** {@code target} is null in a database that was recovered. */
    public record Mark(Instant taken, @Nullable String target) {}

    private static final String JOBS = "jobs.db";
    private static final String USAGE = "usage.db";

    /** A restored queue cannot know which ids were given after the backup, so it passes over this many. */
    private static final long SKIPPED_IDS = 1_000_000;

    private static final List<String> ENDINGS = List.of("", "-wal", "-shm");

    private Backup() {}

    /** Whether a state folder or a backup has a job database. */
    public static boolean hasJobs(Path folder) {
        return Files.isRegularFile(folder.resolve(JOBS));
    }

    /** Into an empty folder. Each database is copied as it was at one moment, and no writer waits meanwhile. */
    public static Contents write(Path state, Path folder, String target, Instant now) {
        StateDisk.requireSoundLog(state.resolve(JOBS));
        copy(state.resolve(JOBS), Schema.JOBS, folder);
        if (Files.exists(state.resolve(USAGE))) {
            copy(state.resolve(USAGE), Schema.USAGE, folder);
        }
        try (var copy = new Store(folder.resolve(JOBS))) {
            copy.saveSingle(new Mark(now, target));
            copy.saveSingle(new Store.Numbering(new JobId(copy.lastId().number() + SKIPPED_IDS)));
            copy.commit();
            return contents(copy, now);
        }
    }

    /**
     * Puts a backup's databases in the state folder, where no service may be running. Nothing there changes unless the
     * backup is sound, and nothing is deleted.
     *
     * @param staging an empty folder within the state folder, which ends up with the databases that were there before
     * @param check is given the target that the backup is of, and may refuse it with a {@link Problem}
     */
    public static Contents restore(Path folder, Path state, Path staging, Consumer<String> check) throws IOException {
        List<String> names = Files.exists(folder.resolve(USAGE)) ? List.of(JOBS, USAGE) : List.of(JOBS);
        try {
            for (String name : names) {
                Files.copy(folder.resolve(name), staged(staging, name));
                try (var file = FileChannel.open(staged(staging, name))) {
                    file.force(true);
                }
            }
            Contents contents = prepare(staged(staging, JOBS), folder, state.resolve(JOBS), check);
            for (String name : List.of(JOBS, USAGE)) {
                for (String ending : ENDINGS) {
                    if (Files.exists(state.resolve(name + ending))) {
                        Files.move(state.resolve(name + ending), staging.resolve(name + ending));
                    }
                }
            }
            for (String name : names) {
                Files.move(staged(staging, name), state.resolve(name));
            }
            return contents;
        } finally {
            for (String name : names) {
                Files.deleteIfExists(staged(staging, name));
            }
        }
    }

    private static void copy(Path file, Schema schema, Path folder) {
        try (var database = new Database(file, schema)) {
            database.update(
                    "VACUUM INTO ?", folder.resolve(file.getFileName()).toUri().toString());
        }
    }

    private static Contents prepare(Path copy, Path origin, Path present, Consumer<String> check) {
        String backup = Text.printable(Disk.name(origin));
        try (var store = new Store(copy)) {
            store.verify();
            Mark mark = store.single(Mark.class)
                    .orElseThrow(() -> new Problem(backup + " was not made by `berth service backup`"));
            Optional.ofNullable(mark.target).ifPresent(check);
            long last = Math.max(store.lastId().number(), lastIdIn(present, copy));
            store.saveSingle(new Store.Numbering(new JobId(last)));
            store.commit();
            return contents(store, mark.taken);
        } catch (Database.Failure failure) {
            throw new Problem("the backup " + backup + " is damaged, or the disk is full; nothing has been changed\n"
                    + String.valueOf(failure.getMessage()).lines().findFirst().orElse(""));
        }
    }

    /** Zero if it cannot be read. It is attached to another database only so that it is sure not to be written. */
    private static long lastIdIn(Path present, Path other) {
        try (var database = new Database(other, Schema.JOBS)) {
            database.update("ATTACH ? AS present", present.toUri() + "?mode=ro");
            return database.query("SELECT max(id) FROM present.job", row -> row.getLong(1))
                    .getFirst();
        } catch (Database.Failure missingOrDamaged) {
            return 0;
        }
    }

    private static Contents contents(Store store, Instant taken) {
        List<Job> jobs = store.unfinished();
        return new Contents(
                taken,
                jobs.stream()
                        .filter(job -> job.state() == JobState.PENDING)
                        .map(Job::family)
                        .distinct()
                        .toList(),
                jobs.stream()
                        .filter(job -> job.state().holdsResources())
                        .map(Job::id)
                        .toList(),
                store.lastId().next());
    }

    private static Path staged(Path staging, String name) {
        return staging.resolve("restored-" + name);
    }
}
