package berth.service;

import static java.util.Objects.requireNonNull;

import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import berth.os.Libc;
import berth.os.Release;
import berth.os.RootOnly;
import berth.os.SharedFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Readies the machine for a service that runs as root for everyone. */
public final class SharedServer {
    private SharedServer() {}

    /** Returns the state folder. */
    public static Path prepare(SharedFolders folders, Release release) {
        if (Libc.currentUser().uid() != 0) {
            throw new Problem("only root can run jobs for other users; use sudo");
        }
        try {
            RootOnly.requireTree(release.folder());
        } catch (Problem exposed) {
            throw new Problem(exposed.getMessage()
                    + "\n`berth service install` makes a safe copy of berth; by hand: cp -R --preserve=timestamps "
                    + Text.shellQuoted(Disk.name(release.folder())) + " /opt/berth");
        }
        make(folders.data(), "rwx--x--x");
        make(folders.state(), "rwx------");
        make(folders.spool(), "rwx--x--x");
        make(requireNonNull(Disk.path(folders.socket()).getParent()), "rwxr-xr-x");
        return folders.state();
    }

    /** For the settings, and for each file that they have root run or load. */
    public static void requireRootOnly(Path path) {
        try {
            RootOnly.require(path);
        } catch (Problem exposed) {
            throw new Problem(exposed.getMessage() + "; mend that with `chown root` and `chmod go-w`");
        }
    }

    /** From now on, users' commands wait for this service and start none of their own. */
    static void announce(SharedFolders folders) throws IOException {
        if (!folders.isInstalled()) {
            Files.createFile(folders.marker());
        }
    }

    private static void make(Path folder, String permissions) {
        try {
            Path parent = requireNonNull(folder.getParent());
            if (Files.notExists(parent)) {
                make(parent, "rwxr-xr-x");
            }
            Files.createDirectories(folder);
            requireRootOnly(folder);
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString(permissions));
        } catch (IOException failure) {
            throw new Problem("cannot create " + Text.printable(Disk.name(folder)) + ": " + Disk.reason(failure));
        }
    }
}
