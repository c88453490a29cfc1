package berth.embedded.store;

import berth.model.Job;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import berth.os.Libc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;

/** The job database and the spool as files: whether they are sound, are still there, and can be written. */
public final class StateDisk {
    /** Enough for the scripts and exit records of the jobs that start in one turn. */
    private static final int ROOM_BYTES = 1 << 20;

    /** Twice what SQLite lets its log grow to while it can empty it, which leaves room for some hundred commits. */
    private static final long RESERVE_BYTES = 8L << 20;

    /** Checking a larger one would slow each start. Its damage is found when it is read. */
    private static final long LARGEST_VERIFIED_BYTES = 16L << 20;

    private final Path database;
    private final Path spool;
    private final List<Optional<Object>> identities;

    /** Both must be open. */
    public StateDisk(Path database, Path spool) {
        this.database = database;
        this.spool = spool;
        this.identities = identities();
    }

    /** Throws a {@link Problem} if the database is damaged, and then has changed nothing. */
    public static Store open(Path database) {
        requireSoundLog(database);
        var store = new Store(database);
        if (size(database) <= LARGEST_VERIFIED_BYTES) {
            store.verify();
        }
        // So that a job that fills the disk can still be cancelled, and the ends of the others recorded.
        Libc.reserve(Disk.name(WriteAheadLog.of(database)), Math.min(RESERVE_BYTES, freeBytes(database) / 4));
        return store;
    }

    /** Throws what a service would at its start, and writes neither the database nor its log. */
    public static void examine(Path file) {
        requireSoundLog(file);
        if (size(file) == 0) {
            return;
        }
        try (var database = Database.readOnly(file, Schema.JOBS)) {
            if (Schema.JOBS.versionOf(database, file) == 0) {
                return;
            }
            if (size(file) <= LARGEST_VERIFIED_BYTES) {
                database.verify();
            }
            database.query(
                    "SELECT facts FROM job WHERE ended_ms IS NULL", row -> database.decode(row.getBytes(1), Job.class));
        }
    }

    /** Call before SQLite opens it, since SQLite would drop the latest jobs and then write over them. */
    static void requireSoundLog(Path database) {
        if (size(database) == 0 && size(WriteAheadLog.of(database)) > 0) {
            throw new Database.Failure(database, Schema.JOBS, "it is missing or empty, though its log is not");
        }
        Optional<WriteAheadLog.Damage> damage = damageToLog(database);
        // A log that a service is writing may look damaged, but not twice in the same place.
        if (damage.isPresent() && damage.equals(damageToLog(database))) {
            throw new Database.Failure(
                    database, Schema.JOBS, "part of its log cannot be read, though later commits can");
        }
    }

    /** Once they have been deleted or moved, another service may be at work in their place. Any thread may ask. */
    public boolean isInPlace() {
        return identities().equals(identities);
    }

    public void requireInPlace() {
        if (!isInPlace()) {
            throw new Problem("the service has stopped, since " + Text.printable(Disk.name(database))
                    + " or its spool was deleted or moved\ntry again; running jobs go on");
        }
    }

    /** Why no step could be launched now. This is cheap, but sees no quota and no lack of inodes. */
    public Optional<String> glance() {
        return Files.isWritable(spool) && freeBytes(spool) >= ROOM_BYTES ? Optional.empty() : attempt();
    }

    /** As {@link #glance}, found out by writing. */
    public Optional<String> attempt() {
        Path trial = spool.resolve("trial");
        try {
            try {
                Files.write(trial, new byte[ROOM_BYTES]);
            } finally {
                Files.deleteIfExists(trial);
            }
            return Optional.empty();
        } catch (IOException failure) {
            return Optional.of("cannot write in " + Text.printable(Disk.name(spool)) + ": " + Disk.reason(failure));
        }
    }

    private List<Optional<Object>> identities() {
        return List.of(identity(database), identity(spool));
    }

    private static Optional<Object> identity(Path file) {
        try {
            return Optional.of(
                    Files.readAttributes(file, BasicFileAttributes.class).fileKey());
        } catch (IOException gone) {
            return Optional.empty();
        }
    }

    private static Optional<WriteAheadLog.Damage> damageToLog(Path database) {
        try {
            return new WriteAheadLog(database).damage();
        } catch (NoSuchFileException justClosed) {
            return Optional.empty();
        } catch (IOException failure) {
            throw new Problem("cannot read " + Text.printable(Disk.name(WriteAheadLog.of(database))) + ": "
                    + Disk.reason(failure));
        }
    }

    private static long size(Path file) {
        try {
            return Files.size(file);
        } catch (IOException absent) {
            return 0;
        }
    }

    private static long freeBytes(Path file) {
        return Libc.freeBytes(Disk.name(file));
    }
}
