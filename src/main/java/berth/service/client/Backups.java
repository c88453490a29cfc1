package berth.service.client;

import berth.embedded.EmbeddedEngine;
import berth.embedded.store.Backup;
import berth.embedded.store.Salvage;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import berth.os.Libc;
import berth.os.Release;
import berth.service.Target;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** Backs a target's queue up, restores it and recovers it. All of it happens in the caller's process, with the caller's rights. */
public record Backups(Target target, Release release) {
    /** {@code replaced} is the folder with the databases that were there before, if there were any. */
    public record Restored(Backup.Contents contents, Optional<String> replaced) {}

    /** The folder appears only once it is whole. */
    public Backup.Contents write(String folder) {
        begin();
        Path state = Disk.path(target.folder());
        if (!Backup.hasJobs(state)) {
            throw new Problem("there is nothing to back up: no service has run in " + Text.printable(target.folder()));
        }
        Path whole = Disk.path(folder);
        Path parent = whole.getParent();
        if (parent != null && Files.notExists(parent)) {
            throw new Problem("cannot write the backup " + Text.printable(folder) + ": there is no folder "
                    + Text.printable(Disk.name(parent)) + " to put it in; make that first");
        }
        Path partial = Disk.path(Disk.name(whole) + ".partial");
        for (Path taken : List.of(whole, partial)) {
            if (Files.exists(taken, LinkOption.NOFOLLOW_LINKS)) {
                throw new Problem(
                        Text.printable(Disk.name(taken)) + " exists already; remove it, or name a new folder");
            }
        }
        try {
            // Environments hold secrets.
            Files.createDirectory(
                    partial, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            try {
                Backup.Contents contents = Backup.write(state, partial, target.name(), Instant.now());
                Files.move(partial, whole);
                return contents;
            } finally {
                discard(partial);
            }
        } catch (IOException | Problem failure) {
            throw new Problem("cannot write the backup " + Text.printable(folder) + ": "
                    + (failure instanceof IOException io ? Disk.reason(io) : failure.getMessage()));
        }
    }

    public Restored restore(String folder) {
        begin();
        if (!Backup.hasJobs(Disk.path(folder))) {
            throw new Problem(Text.printable(folder)
                    + " is not a backup, or cannot be read; name a folder that `berth service backup` made");
        }
        try (var state = new IdleState(target, release)) {
            Path replaced = Files.createTempDirectory(state.folder(), "replaced-");
            Backup.Contents contents;
            try {
                contents = Backup.restore(Disk.path(folder), state.folder(), replaced, this::requireSameKind);
            } finally {
                deleteIfEmpty(replaced);
            }
            return new Restored(
                    contents, Optional.of(replaced).filter(Files::exists).map(Disk::name));
        } catch (IOException failure) {
            throw new Problem("cannot restore " + Text.printable(folder) + ": " + Disk.reason(failure));
        }
    }

    /** Makes a new job database of what can be read in the present one. */
    public Salvage.Result recover() {
        begin();
        try (var state = new IdleState(target, release)) {
            return Salvage.recover(state.folder(), "damaged-" + Instant.now().truncatedTo(ChronoUnit.MILLIS));
        } catch (IOException failure) {
            throw new Problem("cannot recover the job database in " + Text.printable(target.folder()) + ": "
                    + Disk.reason(failure) + "\nit needs room there for two more copies");
        }
    }

    /** A site file may have moved since, so one rehearsal takes another's backup. */
    private void requireSameKind(String origin) {
        if (origin.equals(Target.LOCAL) != target.isLocal()) {
            throw new Problem("that is a backup of " + Text.shownWord(origin) + ", and the target is "
                    + Text.shownWord(target.name()) + "; nothing has been changed\nto restore it, give --on "
                    + Text.shownWord(origin));
        }
    }

    private void begin() {
        if (target.isShared() && Libc.currentUser().uid() != 0) {
            throw new Problem(
                    "the shared queue's database holds everyone's scripts and environments, so it is for root alone; use sudo");
        }
        EmbeddedEngine.warmUp(release);
    }

    private static void discard(Path folder) throws IOException {
        if (Files.exists(folder)) {
            try (var files = Files.newDirectoryStream(folder)) {
                for (Path file : files) {
                    Files.delete(file);
                }
            }
            Files.delete(folder);
        }
    }

    private static void deleteIfEmpty(Path folder) throws IOException {
        try {
            Files.delete(folder);
        } catch (DirectoryNotEmptyException _) {
            // It holds what was replaced.
        }
    }
}
