package berth.service;

import static java.util.Objects.requireNonNull;

import berth.cluster.SlurmEngine;
import berth.cluster.ssh.SshTarget;
import berth.model.Caller;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Site;
import berth.model.Spelling;
import berth.model.Text;
import berth.os.Disk;
import berth.os.Release;
import berth.os.SharedFolders;
import berth.service.settings.LocalSite;
import berth.site.BundledSites;
import berth.site.LocalSettings;
import berth.site.SiteFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A target that the service runs, and where its state lives. The relay's locate.c follows the same rule: change both or
 * neither.
 *
 * @param name "local", a bundled site's name, or a site file's real path
 * @param folder ROOT/MACHINE/TARGET, as text, since the root may not be UTF-8
 * @param settingsFile what the service reads when it starts; for "local" it need not exist
 * @param shared null for a personal service
 */
public record Target(
        String name,
        String folder,
        Path settingsFile,
        @Nullable SharedFolders shared) {
    public static final String LOCAL = "local";
    private static final int MACHINE_KEY_LENGTH = 12;

    /** What the option, or else the variable, says. The relay has set that to "slurm" where that is the default. */
    public static String named(Optional<String> option, Caller caller) {
        return option.filter(name -> !name.isEmpty())
                .or(() -> caller.variable("BERTH_ON"))
                .orElse(LOCAL);
    }

    public static boolean isCluster(String named) {
        return named.equals(SlurmEngine.TARGET) || SshTarget.isOne(named);
    }

    public static Target of(Optional<String> option, Caller caller, Release release) {
        String named = named(option, caller);
        if (isCluster(named)) {
            throw new Problem(
                    "this is for berth's own queue, and the target is a real Slurm; give --on local or a site");
        }
        if (named.contains("/") || named.endsWith(".toml")) {
            Path file = realPath(named, caller);
            String name = Disk.name(file);
            return new Target(name, folder("site-" + hash(name), caller), file, null);
        }
        if (!named.equals(LOCAL)) {
            return bundled(named, caller, new BundledSites(release));
        }
        var shared = SharedFolders.of(caller);
        // A personal service's jobs stay with it, even if the machine has been shared since.
        if (shared.isInstalled() && jobsFolder(LOCAL, caller).isEmpty()) {
            return of(shared);
        }
        String config = caller.ownFolder("XDG_CONFIG_HOME", ".config").orElse("/etc/berth");
        return new Target(LOCAL, folder(LOCAL, caller), Disk.path(config + "/local.toml"), null);
    }

    public static Target of(SharedFolders shared) {
        return new Target(LOCAL, Disk.name(shared.state()), shared.settings(), shared);
    }

    public boolean isShared() {
        return shared != null;
    }

    public boolean isLocal() {
        return name.equals(LOCAL);
    }

    public String socket() {
        return shared == null ? folder + "/socket" : shared.socket();
    }

    public String log() {
        return folder + "/service.log";
    }

    /** Reads the site file, or discovers this machine. */
    public Site loadSite(Release release) {
        return isLocal() ? new LocalSite(LocalSettings.read(settingsFile), release).discover() : readSite(settingsFile);
    }

    /** For the settings file or a copy of it. */
    public Site readSite(Path file) {
        return SiteFile.read(file, base(), Disk.path(folder));
    }

    /** Where the settings' relative paths start. */
    public Path base() {
        return requireNonNull(settingsFile.getParent());
    }

    static String hash(String text) {
        return HexFormat.of().toHexDigits(Text.hash(text));
    }

    /** Its queue goes by its name and not by its file, so that it stays when the release moves. */
    private static Target bundled(String name, Caller caller, BundledSites sites) {
        List<String> names = sites.names();
        if (!names.contains(name)) {
            List<String> all = Stream.concat(Stream.of(LOCAL, SlurmEngine.TARGET), names.stream())
                    .toList();
            throw new Problem(
                    "there is no target \"%s\"%s\nuse \"local\", \"slurm\", ssh://HOST, a bundled site (%s), or a site file's path, which has a / or ends in .toml"
                            .formatted(
                                    Text.printable(name),
                                    Spelling.nearest(name, all)
                                            .map(nearest -> "; did you mean " + nearest + "?")
                                            .orElse(""),
                                    String.join(", ", names)));
        }
        return new Target(name, folder(name, caller), sites.file(name), null);
    }

    private static Path realPath(String named, Caller caller) {
        try {
            return Disk.path(caller.absolute(named)).toRealPath();
        } catch (IOException failure) {
            throw new Problem("cannot read the site file " + Text.printable(named) + ": " + Disk.reason(failure));
        }
    }

    /** A job's socket holds only while the target is still the job's. */
    private static Optional<String> jobsFolder(String key, Caller caller) {
        return caller.variable("BERTH_SOCKET")
                .map(PathNames::folderOf)
                .filter(folder -> PathNames.nameOf(folder).equals(key));
    }

    private static String folder(String key, Caller caller) {
        return jobsFolder(key, caller)
                .orElseGet(() -> caller.stateFolder()
                                .orElseThrow(() -> new Problem(
                                        "set HOME or BERTH_HOME, so that berth knows where to keep its queue"))
                        + "/" + machineKey(caller) + "/" + key);
    }

    /** In a simulated job the host name is the node's, so there the key comes from the job's socket. */
    private static String machineKey(Caller caller) {
        return Disk.read(Path.of("/etc/machine-id"))
                .filter(id -> id.length() >= MACHINE_KEY_LENGTH)
                .map(id -> id.substring(0, MACHINE_KEY_LENGTH))
                .or(() -> caller.variable("BERTH_SOCKET")
                        .filter(socket ->
                                !socket.equals(SharedFolders.of(caller).socket()))
                        .map(socket -> PathNames.nameOf(PathNames.folderOf(PathNames.folderOf(socket)))))
                .or(() -> Disk.read(Path.of("/proc/sys/kernel/hostname")))
                .orElse("localhost");
    }
}
