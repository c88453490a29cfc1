package berth.service.install;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import berth.confine.UndoLog;
import berth.embedded.launch.ForgottenJob;
import berth.model.Caller;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import berth.os.Machine;
import berth.os.Release;
import berth.service.ServiceStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Undoes {@link Installer}, or as much of it as was done, and gives the machine back to personal services. */
public final class Uninstaller {
    private static final Path SOCKET_FOLDER =
            requireNonNull(Disk.path(Server.FOLDERS.socket()).getParent());

    private final Release running;
    private final Worklog log;
    private final Server server;

    public Uninstaller(Caller caller, Release running, Worklog log) {
        this.running = running;
        this.log = log;
        this.server = new Server(caller, running);
    }

    public void uninstall(boolean cancelJobs, boolean purge) {
        server.requireRoot(log, "uninstall");
        boolean isInstalled = UnitFiles.areInstalled() || Server.FOLDERS.isInstalled();
        if (isInstalled) {
            endJobs(cancelJobs);
            stop(cancelJobs);
        } else {
            log.say("no shared service is installed");
        }
        removeUnits();
        if (isInstalled) {
            log.change("lift any fence, and let users' commands start personal services again", () -> {
                UndoLog.remove(Server.FOLDERS.state());
                Files.deleteIfExists(Server.FOLDERS.marker());
                RootFiles.remove(SOCKET_FOLDER);
            });
        }
        keepOrPurge(purge);
        new CommandLinks(log, running).removeAllBut(List.of());
        // Last, since this may be the program that is running.
        if (ReleaseCopy.exists()) {
            log.change("remove " + ReleaseCopy.INSTALLED.folder(), ReleaseCopy::remove);
        }
    }

    private void endJobs(boolean cancel) {
        Optional<ServiceStatus> status = server.status();
        long running = status.map(ServiceStatus::running).orElse(0L);
        long pending = status.map(ServiceStatus::pending).orElse(0L);
        List<ForgottenJob> forgotten = status.map(ServiceStatus::forgotten).orElse(List.of());
        if (running + pending > 0 || !forgotten.isEmpty()) {
            requireLeave(
                    cancel,
                    "the queue has %d running and %d pending".formatted(running, pending)
                            + forgotten.stream()
                                    .map(job -> "\n" + job.describe())
                                    .collect(joining()));
        }
        if (running + pending > 0) {
            log.change("cancel " + Text.count(running + pending, "job"), server::cancelAll);
        }
        if (!forgotten.isEmpty()) {
            log.change(
                    forgotten.stream()
                            .map(job -> job.job().toString())
                            .distinct()
                            .collect(joining(",", "end the jobs that the queue has forgotten: ", "")),
                    server::endForgotten);
        }
        if (status.isEmpty() && !SharedShepherds.find().isEmpty()) {
            requireLeave(cancel, "the service is stopped, and jobs still run");
            endShepherds();
        }
    }

    private void stop(boolean cancel) {
        log.change("stop the service", server::stop);
        if (!log.isDry() && !SharedShepherds.find().isEmpty()) {
            requireLeave(
                    cancel, "a job started just before the service stopped; `berth service start` starts it again");
            endShepherds();
        }
    }

    private void endShepherds() {
        log.change("end the jobs that still run, as a shutdown would", SharedShepherds::interrupt);
    }

    private static void requireLeave(boolean cancel, String state) {
        if (!cancel) {
            throw new Problem(state + "\nwait for the jobs, or give --cancel-jobs; to start no more of them:"
                    + " berth scontrol update NodeName=" + Text.shownWord(Machine.THIS.hostName())
                    + " State=DRAIN Reason=uninstall");
        }
    }

    /** The jobs' unit refuses to stop for as long as systemd knows its file. */
    private void removeUnits() {
        if (Files.notExists(UnitFiles.SERVICE_FILE) && Files.notExists(UnitFiles.JOBS_FILE)) {
            return;
        }
        log.change("remove the units " + UnitFiles.SERVICE + " and " + UnitFiles.JOBS, () -> {
            if (UnitFiles.areInstalled()) {
                Systemd.order("disable", UnitFiles.SERVICE);
            }
            Files.deleteIfExists(UnitFiles.SERVICE_FILE);
            Files.deleteIfExists(UnitFiles.JOBS_FILE);
            if (Systemd.isRunning()) {
                Systemd.order("daemon-reload");
                if (Systemd.stateOf(UnitFiles.JOBS).equals("active")) {
                    Systemd.order("stop", UnitFiles.JOBS);
                }
            }
        });
    }

    private void keepOrPurge(boolean purge) {
        Stream.of(Server.FOLDERS.settings(), Server.FOLDERS.data())
                .filter(Files::exists)
                .forEach(path -> {
                    String what = path + (path.equals(Server.FOLDERS.data()) ? ", the history" : ", the settings");
                    if (purge) {
                        log.change("remove " + what, () -> purge(path));
                    } else {
                        log.say("kept: " + what + "; --purge removes that too");
                    }
                });
    }

    /** The administrator's own files beside the settings, such as a prolog, stay. */
    private static void purge(Path path) throws IOException {
        RootFiles.remove(path);
        Path folder = requireNonNull(path.getParent());
        if (folder.endsWith("berth") && RootFiles.tree(folder).size() == 1) {
            Files.delete(folder);
        }
    }
}
