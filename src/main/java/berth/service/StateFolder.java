package berth.service;

import static java.util.Objects.requireNonNull;

import berth.model.Problem;
import berth.model.Site;
import berth.model.Text;
import berth.model.Variable;
import berth.os.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.regex.Pattern;

/** Makes a target's folder: private, and on a local disk, which SQLite, locks and sockets all need. */
public final class StateFolder {
    private static final Pattern NETWORK_FILE_SYSTEMS =
            Pattern.compile("nfs4?|cifs|smb3|lustre|gpfs|beegfs|ceph|panfs|wekafs|afs|9p|fuse\\.(?!fuse-overlayfs).*");

    private StateFolder() {}

    public static Path prepare(Target target) {
        Path folder = Disk.path(target.folder());
        Path machine = requireNonNull(folder.getParent());
        try {
            Path root = Files.createDirectories(requireNonNull(machine.getParent()));
            if (Files.notExists(machine, LinkOption.NOFOLLOW_LINKS) && isOnANetwork(root)) {
                // A link, so that the relay finds the socket without knowing any of this.
                Files.createSymbolicLink(
                        machine, Path.of("/var/tmp/berth-" + Target.hash(Disk.name(machine) + self().getName())));
            }
            makePrivate(
                    Files.isSymbolicLink(machine) ? machine.resolveSibling(Files.readSymbolicLink(machine)) : machine);
            makePrivate(folder);
            return folder;
        } catch (IOException failure) {
            if (Files.isDirectory(folder)) {
                // A queue elsewhere would give out the GPUs of this one's jobs.
                throw unwritable(folder, failure);
            }
            throw new Problem("cannot create " + Text.printable(target.folder()) + ": " + Disk.reason(failure)
                    + ". Set BERTH_HOME to a folder that you can write to.");
        }
    }

    static Problem unwritable(Path folder, IOException failure) {
        return new Problem("cannot write in " + Text.printable(Disk.name(folder)) + ": " + Disk.reason(failure)
                + "\nmake it writable, with all that is in it, and try again; running jobs go on");
    }

    /** Those that its variables name, such as $SCRATCH. What is in them stays. */
    public static void makeFoldersOf(Site site) {
        for (Variable variable : site.variables()) {
            try {
                if (variable.isFolder()) {
                    Files.createDirectories(Disk.path(variable.value()));
                }
            } catch (IOException failure) {
                throw new Problem("cannot make the folder " + Text.printable(variable.value()) + " for $"
                        + variable.name() + "; remove what is in its way, or make room");
            }
        }
    }

    /** The user that this process runs as. */
    public static UserPrincipal self() throws IOException {
        return Files.getOwner(Path.of("/proc/self"));
    }

    private static boolean isOnANetwork(Path folder) {
        try {
            return NETWORK_FILE_SYSTEMS
                    .matcher(Files.getFileStore(folder).type())
                    .matches();
        } catch (IOException mountNotListed) {
            return false;
        }
    }

    private static void makePrivate(Path folder) throws IOException {
        Files.createDirectories(folder);
        if (!Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).equals(self())) {
            throw new Problem(Text.printable(Disk.name(folder))
                    + " belongs to another user. Set BERTH_HOME to a folder of your own.");
        }
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
    }
}
