package berth.cli.doctor;

import static java.util.Objects.requireNonNull;

import berth.cli.Context;
import berth.cli.doctor.Finding.Level;
import berth.device.Inventory;
import berth.device.Monitor;
import berth.embedded.EmbeddedEngine;
import berth.engine.JobFilter;
import berth.engine.LocalHost;
import berth.model.Node;
import berth.model.Problem;
import berth.model.Site;
import berth.model.Text;
import berth.os.Disk;
import berth.os.Libc;
import berth.os.Logout;
import berth.os.Machine;
import berth.os.Namespaces;
import berth.service.ServiceStatus;
import berth.service.Startup;
import berth.service.StateFolder;
import berth.service.Target;
import berth.service.settings.LocalSite;
import berth.site.LocalSettings;
import berth.slurm.HostList;
import berth.web.interactive.RequiredProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Looks at the machine afresh, without starting the service, so that it also works when the service does not. */
final class Doctor {
    private static final long LOW_SPACE_BYTES = 100L << 20;

    private final Context context;
    private final Target target;
    private final List<Finding> findings = new ArrayList<>();

    Doctor(Context context, Target target) {
        this.context = context;
        this.target = target;
    }

    List<Finding> examine() {
        check("site", this::site);
        check("state", this::stateFolder);
        check("service", this::service);
        check("commands", this::commands);
        check("portal", this::interactiveJobs);
        return findings;
    }

    private interface Check {
        void run() throws IOException;
    }

    private void check(String topic, Check check) {
        try {
            check.run();
        } catch (Problem problem) {
            add(Level.PROBLEM, topic, problem.getMessage().replace("\n", "; "));
        } catch (IOException failure) {
            add(Level.PROBLEM, topic, String.valueOf(failure.getMessage()));
        }
    }

    private void site() {
        if (target.isLocal()) {
            thisMachine();
            return;
        }
        Site site = target.loadSite(context.release());
        site.nodes().stream()
                .collect(Collectors.groupingBy(
                        Node::describe, LinkedHashMap::new, Collectors.mapping(Node::name, Collectors.toList())))
                .forEach((kind, names) -> add(Level.OK, "site", "simulated " + HostList.fold(names) + " with " + kind));
        add(Level.NOTE, "limits", "simulated cores and memory are counted, never bound or enforced");
        nodeNames();
        findings.addAll(ModuleExam.of(site, context.caller()));
    }

    private void thisMachine() {
        var local = new LocalSite(LocalSettings.read(target.settingsFile()), context.release());
        try (var monitor = new Monitor(context.release(), Inventory.EMPTY)) {
            monitor.setUp(local.setup(), Monitor.PATIENCE);
            // From behind the fence, this process finds only the GPUs that no job gets.
            Site site =
                    local.settings().fence().flatMap(_ -> served()).orElseGet(() -> local.with(monitor.inventory()));
            Node node = site.nodes().getFirst();
            boolean complete = DeviceExam.isComplete(monitor);
            add(
                    Level.OK,
                    "site",
                    "this machine has " + node.describe() + (complete ? "" : "; not all its GPUs could be read"));
            if (complete) {
                compareWithService(node);
            }
            findings.addAll(DeviceExam.of(monitor));
            findings.addAll(ModuleExam.of(site, context.caller()));
            site.notes().stream()
                    .filter(note -> !monitor.inventory().notes().contains(note))
                    .forEach(note -> add(Level.NOTE, "gpus", note));
        }
        findings.addAll(ConfinementExam.of(context.service(target), target.isShared()));
    }

    private void compareWithService(Node found) {
        served().map(site -> site.nodes().getFirst().describe())
                .filter(served -> !served.equals(found.describe()))
                .ifPresent(served -> add(
                        Level.NOTE,
                        "site",
                        "the service has " + served + "; to have it look again, run: berth service stop"));
    }

    /** Empty if the service is not running. */
    private Optional<Site> served() {
        return context.service(target)
                .status()
                .map(_ -> context.service(target).snapshot(JobFilter.UNFINISHED).site());
    }

    private void nodeNames() {
        Namespaces.obstacle(context.release())
                .ifPresentOrElse(
                        obstacle -> add(
                                Level.NOTE,
                                "names",
                                "this machine forbids user namespaces (" + obstacle + "), so jobs get stand-ins:"
                                        + " the hostname command prints the node's name, but gethostname() does not, and node names do not resolve;"
                                        + " connect to localhost instead"),
                        () -> add(
                                Level.OK,
                                "names",
                                "in a job, the host name is the node's, and every node's name leads to this machine"));
    }

    private void stateFolder() throws IOException {
        if (target.isShared()) {
            add(Level.OK, "state", "kept in " + target.folder() + " by the service that all users share");
            return;
        }
        Path folder = StateFolder.prepare(target);
        Path trial = Files.createTempFile(
                folder,
                "doctor",
                "",
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        boolean runsScripts = Files.isExecutable(trial);
        Files.delete(trial);
        if (!runsScripts) {
            throw new Problem(
                    target.folder() + " is mounted noexec, so no script can run; set BERTH_HOME to another disk");
        }
        if (Files.getFileStore(folder).getUsableSpace() < LOW_SPACE_BYTES) {
            throw new Problem("the disk of " + target.folder() + " has under 100 MB free");
        }
        if (Files.isSymbolicLink(requireNonNull(folder.getParent()))) {
            add(
                    Level.NOTE,
                    "state",
                    "kept in " + Disk.name(folder.toRealPath()) + ", because the database needs a local disk");
        } else {
            add(Level.OK, "state", "kept in " + target.folder());
        }
    }

    private void service() {
        Optional<ServiceStatus> status = context.service(target).status();
        if (status.isEmpty()) {
            absentService();
        } else {
            add(Level.OK, "service", "running as process " + status.get().pid());
            findings.addAll(QueueExam.of(status.get(), context.service(target).snapshot(JobFilter.UNFINISHED)));
        }
        status.map(ServiceStatus::warnings)
                .orElseGet(() -> new Logout(Machine.THIS, Libc.currentUser())
                        .warning().stream().toList())
                .forEach(warning -> add(Level.NOTE, "service", warning));
    }

    private void absentService() {
        if (Startup.isUnderWay(target)) {
            add(Level.NOTE, "service", "starting");
            return;
        }
        boolean mayReadDatabase = !target.isShared() || Libc.currentUser().uid() == 0;
        if (target.isShared()) {
            add(
                    Level.PROBLEM,
                    "service",
                    "not running, so no job can be queued or seen; an administrator starts it with"
                            + " `sudo berth service start --shared`"
                            + (mayReadDatabase ? "" : ", and checks its database with `sudo berth doctor`"));
        } else {
            add(Level.OK, "service", "not running; the next command starts it");
        }
        if (mayReadDatabase) {
            check("database", () -> {
                EmbeddedEngine.warmUp(context.release());
                EmbeddedEngine.examine(Disk.path(target.folder()));
            });
        }
    }

    private void interactiveJobs() {
        RequiredProgram.missing(new LocalHost(), context.caller())
                .forEach(need -> add(Level.NOTE, "portal", "for interactive jobs, " + need.advice()));
    }

    private void commands() throws IOException {
        Optional<Path> sbatch = Text.split(context.caller().variable("PATH").orElse(""), ':').stream()
                .filter(folder -> folder.startsWith("/"))
                .map(folder -> Disk.path(folder + "/sbatch"))
                .filter(Files::isExecutable)
                .findFirst();
        String advice = "; for berth's, use `berth sbatch`, or first: eval \"$(berth env)\"";
        if (sbatch.isEmpty()) {
            add(Level.NOTE, "commands", "sbatch is not on your PATH" + advice);
        } else if (Files.isSameFile(sbatch.get(), context.release().commands().resolve("sbatch"))) {
            add(Level.OK, "commands", "sbatch on your PATH is berth's");
        } else {
            add(Level.NOTE, "commands", "sbatch on your PATH is " + Disk.name(sbatch.get()) + advice);
        }
    }

    private void add(Level level, String topic, String detail) {
        findings.add(new Finding(level, topic, detail));
    }
}
