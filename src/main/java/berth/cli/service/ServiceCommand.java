package berth.cli.service;

import berth.cli.Console;
import berth.cli.Root;
import berth.cluster.ssh.Connection;
import berth.model.Caller;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import berth.os.SharedFolders;
import berth.service.ServiceStatus;
import berth.service.Startup;
import berth.service.Target;
import berth.service.client.Backups;
import berth.service.install.UnitControl;
import berth.slurm.Times;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "service",
        description = "Start, stop or install the service that keeps the queue, or open the shared ssh connection.",
        subcommands = {
            InstallCommands.Install.class,
            InstallCommands.Uninstall.class,
            InstallCommands.InterruptJobs.class,
            BackupCommands.Write.class,
            BackupCommands.Restore.class,
            RecoverCommand.class
        })
public final class ServiceCommand {
    /** What init scripts and systemctl use for "not running". */
    private static final int NOT_RUNNING = 3;

    private record Report(
            String target,
            @Nullable String stateFolder,
            boolean running,
            @Nullable Long pid,
            @Nullable String berthVersion,
            @Nullable Instant started,
            @Nullable Long runningJobs,
            @Nullable Long pendingJobs) {}

    @ParentCommand
    @SuppressWarnings("NullAway.Init")
    Root root;

    @Command(name = "start", description = "Start it now. Any command that needs a personal service does so too.")
    void start(
            @Option(names = "--shared", description = "Serve all of this machine's users. Needs root.") boolean shared,
            @Option(names = "--foreground", description = "Stay in the foreground, and log to standard error.")
                    boolean foreground) {
        if (shared || foreground) {
            serve(shared, foreground);
            return;
        }
        Optional<Connection> connection = connection();
        if (connection.isPresent()) {
            connection.get().open(true);
            root.context().console().print(describe(connection.get(), true));
            return;
        }
        Target target = root.target();
        showStarted(
                target,
                unit(target).map(UnitControl::start).orElseGet(root.context().service(target)::start));
    }

    @Command(name = "stop", description = "Stop it. Running jobs go on; waiting jobs wait until it is back.")
    void stop() {
        Optional<Connection> connection = connection();
        if (connection.isPresent()) {
            disconnect(connection.get());
            return;
        }
        Target target = root.target();
        String when = target.isShared() ? "when it is started again" : "at the next command";
        root.context()
                .console()
                .print(unit(target)
                        .map(UnitControl::stop)
                        .orElseGet(root.context().service(target)::stop)
                        .map(last -> last.running() + last.pending() == 0
                                ? "stopped\n"
                                : "stopped with %d running and %d pending; the queue goes on %s\n"
                                        .formatted(last.running(), last.pending(), when))
                        .orElse("not running\n"));
    }

    @Command(name = "status", description = "Say whether it runs. Exits with 3 if not.")
    int status(@Option(names = "--json", description = "Print JSON.") boolean json) {
        Optional<Connection> connection = connection();
        if (connection.isPresent()) {
            return status(connection.get(), json);
        }
        Target target = root.target();
        Optional<ServiceStatus> status = root.context().service(target).status();
        Console console = root.context().console();
        if (json) {
            console.printJson(status.map(it -> new Report(
                            target.name(),
                            target.folder(),
                            true,
                            it.pid(),
                            it.berthVersion(),
                            it.started(),
                            it.running(),
                            it.pending()))
                    .orElse(new Report(target.name(), target.folder(), false, null, null, null, null, null)));
        } else {
            status.ifPresentOrElse(running -> show(target, running), () -> console.print(whyAbsent(target) + "\n"));
        }
        return status.isPresent() ? 0 : NOT_RUNNING;
    }

    Backups backups() {
        return new Backups(root.target(), root.context().release());
    }

    private void serve(boolean shared, boolean foreground) {
        Caller caller = root.context().caller();
        // BERTH_ON may say "slurm" merely because Slurm is installed.
        if (shared && !root.on().orElse("local").equals("local")) {
            throw new Problem("only this machine can be shared; leave --on out");
        }
        Target target = shared ? Target.of(SharedFolders.of(caller)) : root.target();
        if (target.isShared() && !shared) {
            throw new Problem("this machine is shared, so it has no personal services; add --shared");
        }
        if (shared && Files.notExists(target.settingsFile())) {
            root.context()
                    .console()
                    .warn("there is no " + Text.printable(Disk.name(target.settingsFile()))
                            + ", so jobs have no default time and users no GPU cap; `berth service install` writes it, and puts"
                            + " the commands on everyone's PATH");
        }
        if (foreground) {
            root.context().service(target).serveInForeground();
        } else {
            showStarted(
                    target,
                    unit(target)
                            .map(UnitControl::start)
                            .orElseGet(root.context().service(target)::startShared));
        }
    }

    private Optional<UnitControl> unit(Target target) {
        return UnitControl.of(target, root.context().service(target));
    }

    /** On an ssh target, the shared connection is all that berth leaves running. */
    private Optional<Connection> connection() {
        Optional<Connection> connection = root.context().connection(root.on());
        if (connection.isEmpty() && root.isOnCluster()) {
            throw new Problem(
                    "the target is a real Slurm, where berth runs no service; for berth's own queue, give --on local or a site");
        }
        return connection;
    }

    private void disconnect(Connection connection) {
        if (connection.isUsersOwn()) {
            throw new Problem(
                    "the connection is your own ssh configuration's, so berth leaves it; to close it: ssh -O exit "
                            + connection.target().host());
        }
        root.context().console().print(connection.close() ? "disconnected\n" : describe(connection, false));
    }

    private int status(Connection connection, boolean json) {
        boolean open = connection.isOpen();
        if (json) {
            root.context()
                    .console()
                    .printJson(new Report(connection.target().name(), null, open, null, null, null, null, null));
        } else {
            root.context().console().print(describe(connection, open));
        }
        return open ? 0 : NOT_RUNNING;
    }

    private static String describe(Connection connection, boolean open) {
        return (open ? "connected to " : "not connected to ")
                + connection.target().host() + "\n";
    }

    private void showStarted(Target target, ServiceStatus status) {
        show(target, status);
        String serving = status.release();
        if (serving != null
                && !serving.equals(Disk.name(root.context().release().folder()))) {
            root.context()
                    .console()
                    .warn("that service runs the release in " + Text.printable(serving)
                            + ", not this one; to replace it, run "
                            + (unit(target).isPresent()
                                    ? "this one's `berth service install`"
                                    : "`berth service stop` first, which harms no job"));
        }
    }

    private String whyAbsent(Target target) {
        return Startup.isUnderWay(target)
                ? "starting"
                : "not running"
                        + unit(target).map(it -> "; " + it.whereabouts()).orElse("");
    }

    private void show(Target target, ServiceStatus status) {
        Console console = root.context().console();
        console.print("""
                running as process %d since %s
                target: %s%s
                jobs:   %d running, %d pending
                state:  %s
                """.formatted(
                        status.pid(),
                        Times.date(status.started(), root.context().caller().timeZone()),
                        Text.printable(target.name()),
                        target.isShared() ? " (shared)" : target.isLocal() ? "" : " (simulated)",
                        status.running(),
                        status.pending(),
                        Text.printable(target.folder())));
        status.warnings().forEach(console::warn);
        status.forgotten().forEach(job -> console.warn(job.describe()));
    }
}
