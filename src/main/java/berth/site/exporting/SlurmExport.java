package berth.site.exporting;

import berth.model.Backdrop;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Problem;
import berth.model.Site;
import berth.model.Text;
import berth.site.Omissions;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A site as the configuration of a real Slurm, laid out as Debian's packages expect.
 *
 * @param notes a sentence for each kind of thing that was left out or assumed
 */
public record SlurmExport(List<File> files, List<String> notes) {
    /** {@code mode} is as in "rw-r--r--". */
    public record File(String name, String mode, String text) {}

    private static final Pattern HOST_NAME = Pattern.compile("[A-Za-z0-9][\\w.-]{0,252}");

    private static final String HEADING =
            "# Written by `berth site export`. Every machine needs the same copy, in /etc/slurm.\n";

    private static final String CGROUP = """
            ConstrainCores=yes
            ConstrainRAMSpace=yes
            ConstrainDevices=yes
            """;

    private static final String DATABASE = """
            # Written by `berth site export`, for the controller alone. It must belong to the user slurm, with mode 600.
            DbdHost=%s
            SlurmUser=slurm
            PidFile=/run/slurmdbd.pid
            LogFile=/var/log/slurm/slurmdbd.log

            # MariaDB knows the user by its socket, so there is no password.
            StorageType=accounting_storage/mysql
            StorageHost=localhost
            StorageUser=slurm
            StorageLoc=slurm_acct_db
            """;

    public SlurmExport {
        files = List.copyOf(files);
        notes = List.copyOf(notes);
    }

    /** With no controller named, the first node is it. */
    public static SlurmExport of(Site site, Optional<String> controller) {
        var omissions = new Omissions();
        String head = controller.orElseGet(() -> {
            String first = site.nodes().getFirst().name();
            omissions.assume("that the controller runs on " + first + "; --controller names another machine");
            return first;
        });
        if (!HOST_NAME.matcher(head).matches()) {
            throw new Problem("\"" + Text.printable(head)
                    + "\" is no host name; give what `hostname -s` prints on the controller");
        }
        refuseSlurmsOwnWords(site);
        var accounts = new ExportedAccounts(site, omissions);
        List<File> files = List.of(
                new File("slurm.conf", "rw-r--r--", HEADING + new ExportedConf(site, omissions).text(head, accounts)),
                new File("gres.conf", "rw-r--r--", HEADING + new ExportedGpus(site, omissions).text()),
                new File("cgroup.conf", "rw-r--r--", HEADING + CGROUP),
                new File("slurmdbd.conf", "rw-------", DATABASE.formatted(head)),
                new File("accounts.sh", "rwxr-xr-x", accounts.script()));
        noteWhatSlurmLacks(site, omissions);
        return new SlurmExport(files, omissions.sentences());
    }

    private static void refuseSlurmsOwnWords(Site site) {
        Stream.concat(
                        site.nodes().stream().map(Node::name),
                        site.partitions().stream().map(Partition::name))
                .filter("default"::equalsIgnoreCase)
                .findFirst()
                .ifPresent(name -> {
                    throw new Problem("slurm.conf takes a node or partition called \"" + name
                            + "\" for the others' defaults; rename it");
                });
    }

    private static void noteWhatSlurmLacks(Site site, Omissions omissions) {
        String shells = "on Slurm a job has its submitter's; set them for every shell, in /etc/profile.d";
        if (site.nodes().stream().anyMatch(node -> !site.modulePathsOn(node).isEmpty())) {
            omissions.add("module paths", shells);
        }
        site.variables().forEach(variable -> omissions.add("$" + variable.name(), shells));
        if (site.policy().idleGpus() != null) {
            omissions.add("[idle_gpus]", "Slurm does not watch for idle GPUs");
        }
        if (!site.backdrop().equals(Backdrop.NONE)) {
            omissions.add("background jobs, drains and reservations", "they only set a rehearsal's scene");
        }
    }
}
