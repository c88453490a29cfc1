package berth;

import berth.model.Text;
import berth.os.SharedFolders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A server that real Unix users share, with root's shell in a {@link Lab}. The users exist only in a mount namespace's
 * /etc/passwd, and the service's folders lie under {@code $BERTH_SHARED_ROOT}, so nothing on the machine changes.
 *
 * <p>The users are ada, bob, cy, boss and u1 to u20, each with a group and a private home of their own. ada and bob are
 * in the group "lab", and boss is in "admins", which the settings make administrators. In root's shell,
 * {@code as ada COMMAND...} runs a command as her in her home, and so does {@code as 4321 ...} for a uid with no name.
 */
public final class SharedLab implements BeforeEachCallback, AfterEachCallback, AutoCloseable {
    /** ada's. The others' follow, and each user's group has the same number. */
    public static final int FIRST_UID = 61001;

    private static final List<String> USERS = Stream.concat(
                    Stream.of("ada", "bob", "cy", "boss"),
                    IntStream.rangeClosed(1, 20).mapToObj(number -> "u" + number))
            .toList();

    private static final String ENTER = """
            for file in passwd group nsswitch.conf; do mount --bind "$0/$file" "/etc/$file" || exit; done
            umask 022
            exec "$@"
            """;

    private final Lab lab = Lab.onThisMachine().openToAll();
    private String commonSettings = "version = 1\n";

    /** Nothing is installed or started yet. */
    public SharedLab open() {
        Lab.need(System.getProperty("user.name").equals("root"), "root");
        lab.open();
        Path accounts = accounts();
        var passwd = new StringBuilder("root:x:0:0::/root:/bin/bash\n");
        var group = new StringBuilder("root:x:0:\nlab:x:60001:ada,bob\nadmins:x:60002:boss\n");
        for (int index = 0; index < USERS.size(); index++) {
            String name = USERS.get(index);
            passwd.append("%s:x:%d:%2$d::%s:/bin/bash\n".formatted(name, FIRST_UID + index, home(name)));
            group.append("%s:x:%d:\n".formatted(name, FIRST_UID + index));
        }
        write(accounts.resolve("passwd"), passwd.toString());
        write(accounts.resolve("group"), group.toString());
        write(accounts.resolve("nsswitch.conf"), "passwd: files\ngroup: files\nhosts: files\n");
        lab.enterBy(List.of("unshare", "--mount", "sh", "-c", ENTER, accounts.toString()));
        lab.out("mkdir -p ../homes $BERTH_SHARED_ROOT/etc/berth; chmod 755 .. . ../homes; chmod 644 ../accounts/*");
        return this;
    }

    /** Call before {@link #start}. {@link StandInGpus#set} works on {@link #root}. */
    public SharedLab withGpus(int count) {
        StandInGpus.install(lab, count);
        commonSettings += "nvml_library = \"" + StandInGpus.library(lab) + "\"\n";
        return this;
    }

    /** Writes local.toml, which ends with these lines. */
    public SharedLab configure(String lines) {
        write(folders().settings(), commonSettings + "administrators = [\"@admins\"]\nkill_wait_seconds = 1\n" + lines);
        lab.out("chmod 644 $BERTH_SHARED_ROOT/etc/berth/local.toml");
        return this;
    }

    /** Configures the service and starts it. In the shell, {@code serve} starts it again. */
    public SharedLab start(String settings) {
        configure(settings).out("serve");
        return this;
    }

    /** Root's shell. */
    public Lab root() {
        return lab;
    }

    /** The output of root's lines, which must all succeed. */
    public String out(String lines) {
        return lab.out(lines);
    }

    /** The same for a user's, which run in their home and know the functions of lab.sh. */
    public String out(String user, String lines) {
        return lab.out(inShellOf(user, "set -e\n" + lines));
    }

    public Lab.Result run(String user, String lines) {
        return lab.run(inShellOf(user, lines));
    }

    public SharedFolders folders() {
        return new SharedFolders(lab.sharedRoot().toString());
    }

    /** It is made when the user first runs something. */
    public Path home(String user) {
        return lab.folder().resolveSibling("homes").resolve(user);
    }

    /** Holds passwd and group, which may be changed in place. */
    public Path accounts() {
        return lab.folder().resolveSibling("accounts");
    }

    @Override
    public void close() {
        lab.close();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        open();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        close();
    }

    private String inShellOf(String user, String lines) {
        return "as " + user + " bash -c "
                + Text.shellQuoted("source " + lab.folder().resolveSibling("lab.sh") + "\n" + lines);
    }

    private static void write(Path file, String content) {
        try {
            Files.createDirectories(file.getParent());
            Files.writeString(file, content);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
