package berth.embedded.launch;

import static java.util.stream.Collectors.joining;

import berth.embedded.Setting;
import berth.model.Site;
import berth.model.Text;
import berth.os.Disk;
import berth.os.Namespaces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes simulated nodes answer to their names: by namespaces, or where those are forbidden by stand-ins. */
final class NodeNames {
    private static final String HOSTNAME_STAND_IN = """
            #!/bin/sh
            # berth's stand-in for hostname, on a machine that forbids user namespaces.
            case $1 in
              '' | -s | --short | -f | --fqdn | --long | -A | --all-fqdns) echo "$SLURMD_NODENAME" ;;
              -i | --ip-address | -I | --all-ip-addresses) echo 127.0.0.1 ;;
              -d | --domain) echo ;;
              *) command -p hostname "$@" ;;
            esac
            """;

    /** Node names do not resolve then, and MPI cannot tell the nodes apart. These keep the usual launchers going. */
    private static final Map<String, String> LOOPBACK = Map.of(
            "HYDRA_IFACE", "lo", "I_MPI_HYDRA_IFACE", "lo", "OMPI_MCA_btl", "self,tcp", "MASTER_ADDR", "127.0.0.1");

    /** The hosts file is empty where the shepherd is to leave names alone. */
    record Means(String hostsFile, List<String> path, Map<String, String> defaults) {
        static final Means NONE = new Means("", List.of(), Map.of());
    }

    private final Setting setting;
    private final Path folder;
    private @Nullable Site preparedFor;
    private Means means = Means.NONE;

    NodeNames(Setting setting) {
        this.setting = setting;
        this.folder = setting.folder().resolve("names");
    }

    /** Slow only the first time for each site. */
    synchronized Means means() {
        Site site = setting.site();
        if (site.simulated() && !site.equals(preparedFor)) {
            try {
                means = Namespaces.obstacle(setting.release()).isEmpty()
                        ? new Means(Disk.name(write("hosts", hosts(site), "rw-r--r--")), List.of(), Map.of())
                        : standIns();
                preparedFor = site;
            } catch (IOException failure) {
                System.getLogger("berth").log(System.Logger.Level.WARNING, "cannot give nodes their names", failure);
            }
        }
        return means;
    }

    private Means standIns() throws IOException {
        write("hostname", HOSTNAME_STAND_IN, "rwx------");
        return new Means("", List.of(Disk.name(folder)), LOOPBACK);
    }

    /** The nodes come before the machine's own entries, since a real host may have the name of one. */
    private static String hosts(Site site) {
        return "127.0.0.1 localhost\n"
                + site.nodes().stream()
                        .map(node -> "127.0.0.1 " + node.name() + "\n")
                        .collect(joining())
                + Disk.read(Path.of("/etc/hosts")).orElse("") + "\n";
    }

    /** In place, since running jobs have the file mounted. */
    private Path write(String name, String content, String permissions) throws IOException {
        Path file = Files.createDirectories(folder).resolve(name);
        if (!Disk.read(file).equals(Optional.of(content.strip()))) {
            Files.write(file, Text.encode(content));
        }
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions));
    }
}
