package berth.os;

import berth.model.Caller;
import berth.model.Problem;
import berth.model.Text;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where the service that all users share keeps its files. The relay's locate.c knows the socket and the marker too.
 *
 * @param root what comes before /etc, /run and /var; empty unless {@link #VARIABLE} moves them
 */
public record SharedFolders(String root) {
    public static final String VARIABLE = "BERTH_SHARED_ROOT";

    public static SharedFolders of(Caller caller) {
        String root = caller.variable(VARIABLE).orElse("");
        if (!root.isEmpty() && !root.startsWith("/")) {
            throw new Problem(VARIABLE + " must be an absolute path, not " + Text.printable(root));
        }
        return new SharedFolders(root);
    }

    public Path settings() {
        return Disk.path(root + "/etc/berth/local.toml");
    }

    /** Holds the next three. Anyone may pass through it, and only root may list it. */
    public Path data() {
        return Disk.path(root + "/var/lib/berth");
    }

    /** The databases. For root alone. */
    public Path state() {
        return data().resolve("local");
    }

    /** A job's owner can reach its script and its shepherd here, and can write nothing. */
    public Path spool() {
        return data().resolve("spool");
    }

    /** While this file exists the machine is shared, even if the service is down. */
    public Path marker() {
        return data().resolve("shared");
    }

    public String socket() {
        return root + "/run/berth/socket";
    }

    public boolean isInstalled() {
        return Files.exists(marker());
    }
}
