package berth.service.install;

import berth.model.Caller;
import berth.model.Node;
import berth.model.Problem;
import berth.model.Site;
import berth.model.Text;
import berth.os.Disk;
import berth.os.Machine;
import berth.os.Release;
import berth.os.RootOnly;
import berth.service.ServiceStatus;
import berth.site.LocalSettings;
import berth.site.writing.ServerFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Installs the running release as the shared service, over whichever was there. All that can be refused is refused
 * before the first change, and each change is safe to make again.
 */
public final class Installer {
    private final Caller caller;
    private final Release source;
    private final Worklog log;
    private final Server server;

    public Installer(Caller caller, Release source, Worklog log) {
        this.caller = caller;
        this.source = source;
        this.log = log;
        this.server = new Server(caller, source);
    }

    public void install(boolean shadowSlurm) {
        server.requireRoot(log, "install");
        boolean hasSystemd = Systemd.isRunning();
        if (!hasSystemd) {
            requireStopped();
        }
        boolean copies = ReleaseCopy.isNeededFor(source);
        if (copies) {
            ReleaseCopy.requireSafePlace();
        }
        Release release = copies ? ReleaseCopy.INSTALLED : source;
        settings();
        if (copies) {
            log.change(
                    "copy " + Text.printable(Disk.name(source.folder())) + ", so that only root can change it",
                    () -> ReleaseCopy.prepare(source));
        }
        if (hasSystemd) {
            replaceService(release, copies);
        } else if (copies) {
            putCopyInPlace();
        }
        new CommandLinks(log, source).make(release, caller, shadowSlurm);
        if (!release.equals(ReleaseCopy.INSTALLED) && ReleaseCopy.exists()) {
            log.change("remove the earlier release, " + ReleaseCopy.INSTALLED.folder(), ReleaseCopy::remove);
        } else if (ReleaseCopy.hasPrevious() || (log.isDry() && copies && ReleaseCopy.exists())) {
            log.change("remove the earlier release", ReleaseCopy::removePrevious);
        }
        PersonalServices.notes().forEach(note -> log.say("note: " + note));
        if (!hasSystemd) {
            log.say("systemd does not run this machine, so nothing starts the service; have the container or init"
                    + " system run, as root: "
                    + Text.shownWord(Disk.name(release.bin().resolve("berth")))
                    + " service start --shared --foreground");
        } else if (!log.isDry()) {
            conclude();
        }
    }

    /** Stopping it from here could end a container, or have a supervisor start the old release again. */
    private void requireStopped() {
        if (server.status().isEmpty()) {
            return;
        }
        String obstacle = "the shared service is running, and no systemd is here to restart it; stop it first, with"
                + " its supervisor or `berth service stop`; running jobs go on";
        if (!log.isDry()) {
            throw new Problem(obstacle);
        }
        log.say("note: " + obstacle);
    }

    private void putCopyInPlace() {
        log.change("move the copy to " + ReleaseCopy.INSTALLED.folder(), ReleaseCopy::putInPlace);
    }

    private void settings() {
        Path file = Server.FOLDERS.settings();
        try {
            RootOnly.require(file);
        } catch (Problem exposed) {
            throw new Problem(exposed.getMessage() + "; mend that with `chown root` and `chmod go-w`");
        }
        if (Files.exists(file)) {
            LocalSettings.read(file).site(Machine.THIS);
            log.say("kept: " + file);
            return;
        }
        Site site = Server.TARGET.loadSite(source);
        Node machine = site.nodes().getFirst();
        log.write(file, ServerFile.of(machine), "for " + Text.printable(machine.describe()));
        log.say("note: " + ServerFile.summary(machine));
        site.notes().forEach(note -> log.say("note: " + note));
    }

    /** The old service stops before its files go, so that it never starts a shepherd of another version. */
    private void replaceService(Release release, boolean copies) {
        Optional<String> earlierService = Disk.read(UnitFiles.SERVICE_FILE);
        Optional<String> earlierJobs = Disk.read(UnitFiles.JOBS_FILE);
        log.write(UnitFiles.SERVICE_FILE, UnitFiles.service(release), "which runs the service");
        log.write(UnitFiles.JOBS_FILE, UnitFiles.jobs(release), "which holds the jobs");
        log.change("have systemd start the service at each boot", () -> {
            Systemd.order("daemon-reload");
            Systemd.order("enable", UnitFiles.SERVICE);
        });
        if (earlierService.isPresent() || server.status().isPresent()) {
            log.change("stop the earlier service; its jobs run on", server::stop);
        }
        if (copies) {
            putCopyInPlace();
        }
        log.change("start the service", () -> {
            try {
                Systemd.startBerth();
            } catch (Problem failure) {
                Systemd.stopBerth();
                // A package's upgrade has overwritten the earlier release, so there is none to go back to.
                boolean isOverwritten = !copies
                        && earlierService
                                .filter(unit -> UnitFiles.runs(unit, release))
                                .isPresent();
                if (earlierService.isEmpty() || earlierJobs.isEmpty() || isOverwritten) {
                    throw new Problem(failure.getMessage() + "\nmend that, and run the command again");
                }
                throw new Problem(
                        failure.getMessage() + "\n" + goBack(copies, earlierService.get(), earlierJobs.get()));
            }
        });
    }

    /** Returns how that went. */
    private static String goBack(boolean copied, String service, String jobs) throws IOException {
        if (copied) {
            ReleaseCopy.takeBack();
        }
        RootFiles.write(UnitFiles.SERVICE_FILE, service + "\n");
        RootFiles.write(UnitFiles.JOBS_FILE, jobs + "\n");
        Systemd.order("daemon-reload");
        try {
            Systemd.startBerth();
            return "the earlier release is back in place, and serves as before";
        } catch (Problem alsoFails) {
            return "the earlier release is back in place, and does not start either; running jobs go on";
        }
    }

    private void conclude() {
        ServiceStatus status = server.status()
                .orElseThrow(() -> new Problem("the service started and does not answer; see `journalctl -u berth`"));
        status.warnings().forEach(warning -> log.say("note: " + warning));
        log.say(
                "berth %s serves all users of this machine, with %d running and %d pending; `berth doctor` says what is enforced"
                        .formatted(status.berthVersion(), status.running(), status.pending()));
    }
}
