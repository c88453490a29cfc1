package berth.cluster.ssh;

import static java.util.stream.Collectors.joining;

import berth.model.Caller;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Which control socket a connection is shared through, and the options that berth adds to the user's configuration.
 *
 * @param settings the configuration for the host, as {@code ssh -G} prints it
 * @param socket berth's own; empty for the one in the user's configuration
 */
record Route(Map<String, String> settings, Optional<String> socket) {
    /** Whatever the configuration does for the user's own logins that would get in the way of a command. */
    private static final Map<String, String> NEUTRAL = Map.of(
            "remotecommand", "none",
            "sessiontype", "default",
            "stdinnull", "no",
            "forkafterauthentication", "no",
            "permitlocalcommand", "no",
            "clearallforwardings", "yes");

    /** Those that say which login this is. */
    private static final List<String> IDENTITY = List.of("user", "hostname", "port", "proxyjump", "proxycommand");

    /** A socket's path holds 107 bytes, and ssh adds 17 while it binds. It would also expand a "%". */
    private static final String SHORT_PLAIN_PATH = "/[\\w./-]{1,55}";

    private static final String KEPT_WHILE_IDLE = "1h";

    static Route configured(String printed) {
        var settings = new HashMap<String, String>();
        for (String line : printed.lines().toList()) {
            int space = line.indexOf(' ');
            if (space > 0) {
                settings.put(line.substring(0, space), line.substring(space + 1));
            }
        }
        return new Route(settings, Optional.empty());
    }

    boolean hasUsersSocket() {
        return settings.containsKey("controlpath");
    }

    /** Whether the user's own ssh would leave a connection open for later commands. */
    boolean isKeptByUser() {
        return hasUsersSocket()
                && !"false".equals(settings.get("controlmaster"))
                && !"no".equals(settings.get("controlpersist"));
    }

    Route throughOwnSocket(Caller caller) {
        return new Route(settings, Optional.of(ownFile(caller)));
    }

    /** In a folder that is the user's alone, since whoever can replace the socket hears all that is sent. */
    String ownFile(Caller caller) {
        int uid = uidOf(Path.of("/proc/self"));
        String folder = caller.variable("XDG_RUNTIME_DIR")
                .filter(path -> path.matches(SHORT_PLAIN_PATH) && uidOf(Path.of(path)) == uid)
                .map(path -> path + "/berth-ssh")
                .orElse("/tmp/berth-ssh-" + uid);
        Path path = Path.of(folder);
        Set<PosixFilePermission> closed = PosixFilePermissions.fromString("rwx------");
        try {
            Files.createDirectories(path, PosixFilePermissions.asFileAttribute(closed));
            if (uidOf(path) != uid
                    || !Files.getPosixFilePermissions(path, LinkOption.NOFOLLOW_LINKS)
                            .equals(closed)) {
                throw new IOException("it is not yours alone");
            }
        } catch (IOException failure) {
            throw new Problem("cannot keep ssh's socket in " + folder + ": " + Disk.reason(failure)
                    + "; remove it, or set XDG_RUNTIME_DIR to a private folder with a short path");
        }
        String identity =
                IDENTITY.stream().map(name -> settings.getOrDefault(name, "")).collect(joining("\n"));
        return folder + "/"
                + HexFormat.of()
                        .toHexDigits(
                                UUID.nameUUIDFromBytes(Text.encode(identity)).getLeastSignificantBits());
    }

    /** For every call. An option that an older ssh would refuse is not among its settings, and so is left out. */
    List<String> options() {
        var options = new ArrayList<String>();
        socket.ifPresent(path -> options.addAll(List.of("-S", path)));
        NEUTRAL.forEach((name, value) -> {
            if (settings.containsKey(name)) {
                options.add("-o" + name + "=" + value);
            }
        });
        if ("none".equals(settings.get("connecttimeout"))) {
            options.add("-oConnectTimeout=20");
        }
        return options;
    }

    /** For the call that logs in and stays. Without probes, a dead network would go unnoticed for hours. */
    List<String> masterOptions() {
        var options = new ArrayList<>(List.of("-f", "-N", "-oControlMaster=auto"));
        if (!isKeptByUser()) {
            options.add("-oControlPersist=" + KEPT_WHILE_IDLE);
        }
        if (settings.containsKey("proxyjump") || settings.containsKey("proxycommand")) {
            // Otherwise a connection that persists discards the jump host's banner, and its reason for a refusal.
            options.add("-v");
        }
        if ("0".equals(settings.get("serveraliveinterval"))) {
            options.add("-oServerAliveInterval=15");
        }
        return options;
    }

    private static int uidOf(Path file) {
        try {
            return (Integer) Files.getAttribute(file.resolve("."), "unix:uid");
        } catch (IOException missing) {
            return -1;
        }
    }
}
