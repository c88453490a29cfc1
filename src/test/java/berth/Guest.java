package berth;

import berth.model.Problem;
import berth.os.Release;
import berth.os.RootOnly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Lets root's tests act as the user "nobody", whom the test sites know. In a mount namespace of its own, that user
 * has a home folder, a shell and terminals that sshd need not chown, so nothing on the machine changes.
 */
final class Guest {
    static final String NAME = "nobody";

    private static final String ENTER = """
            hostname localhost && mount --bind "$0" /etc/passwd && mount --bind "$0.sources" /etc/nsswitch.conf &&
              mount -t devpts -o newinstance,gid=5,mode=620,ptmxmode=666 devpts /dev/pts &&
              exec setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$@"
            """;

    private static Release release;

    private Guest() {}

    /** The words to put before a command. {@code passwd} is written, and may be changed in place later. */
    static List<String> prefix(Path passwd, Path home) throws IOException {
        Files.writeString(
                passwd,
                Files.readString(Path.of("/etc/passwd"))
                        .replaceFirst("(?m)^(nobody:[^:]*:\\d+:\\d+:).*", "$1:" + home + ":/bin/bash"));
        // systemd would add that the account is locked.
        Files.writeString(Path.of(passwd + ".sources"), "passwd: files\ngroup: files\nshadow: files\nhosts: files\n");
        return List.of("unshare", "--uts", "--mount", "sh", "-c", ENTER, passwd.toString());
    }

    static void give(Path folder) {
        Login.run("chown", "-R", NAME + ":", folder.toString());
    }

    /** The built release, or a copy of it if it lies where only root may go, or where others may write. */
    static synchronized Release release() {
        if (release == null) {
            String tries =
                    "setpriv --reuid=nobody --regid=$(id -g nobody) --clear-groups \"$0\"/bin/berth --version || true";
            boolean open = Login.run("sh", "-c", tries, Lab.RELEASE.folder().toString())
                    .startsWith("berth ");
            release = open && isRootsAlone() ? Lab.RELEASE : copy();
        }
        return release;
    }

    private static boolean isRootsAlone() {
        try {
            RootOnly.requireTree(Lab.RELEASE.folder());
            return true;
        } catch (Problem exposed) {
            return false;
        }
    }

    private static Release copy() {
        String folder =
                Login.run("mktemp", "--directory", "/tmp/berth-release.XXXXXX").strip();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Login.run("rm", "-rf", folder)));
        Login.run("cp", "-a", "--no-preserve=ownership", Lab.RELEASE.folder() + "/.", folder);
        Login.run("chmod", "-R", "a+rX,go-w", folder);
        return new Release(Path.of(folder));
    }
}
