package berth.service.install;

import berth.embedded.launch.ForgottenJob;
import berth.engine.JobFilter;
import berth.engine.LocalHost;
import berth.model.Caller;
import berth.model.JobRef;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import berth.os.Libc;
import berth.os.Release;
import berth.os.SharedFolders;
import berth.service.ServiceStatus;
import berth.service.Target;
import berth.service.client.ServiceClient;
import berth.service.client.ServiceEngine;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** This machine's shared service, whether systemd started it or a person did. */
final class Server {
    static final SharedFolders FOLDERS = new SharedFolders("");
    static final Target TARGET = Target.of(FOLDERS);

    private static final Duration PAUSE = Duration.ofMillis(200);

    private final Release release;
    private final ServiceClient client;

    Server(Caller caller, Release release) {
        if (!SharedFolders.of(caller).equals(FOLDERS)) {
            throw new Problem(
                    "an installed service keeps its files in the usual places; unset " + SharedFolders.VARIABLE);
        }
        this.release = release;
        this.client = new ServiceClient(TARGET, caller, release);
    }

    /** sudo has a PATH of its own, so the advice has the program's full name. */
    void requireRoot(Worklog log, String command) {
        if (!log.isDry() && Libc.currentUser().uid() != 0) {
            throw new Problem("only root can %s the service that all users share; run: sudo %s service %s"
                            .formatted(
                                    command,
                                    Text.shownWord(Disk.name(release.bin().resolve("berth"))),
                                    command)
                    + "\nwith --dry-run, anyone can see what that would do");
        }
    }

    Optional<ServiceStatus> status() {
        return client.status();
    }

    void stop() {
        if (Systemd.runsBerth()) {
            Systemd.stopBerth();
        }
        client.stop();
    }

    /** Returns when the service has cleared up after them. */
    void endForgotten() {
        for (var jobs = forgotten(); !jobs.isEmpty(); jobs = forgotten()) {
            jobs.forEach(job -> ProcessHandle.of(job.shepherd()).ifPresent(ProcessHandle::destroy));
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    private List<ForgottenJob> forgotten() {
        return status().map(ServiceStatus::forgotten).orElse(List.of());
    }

    /** Returns when the queue is empty, of jobs that came meanwhile too. */
    void cancelAll() {
        var engine = new ServiceEngine(client, new LocalHost(), _ -> {});
        for (var jobs = client.snapshot(JobFilter.UNFINISHED).jobs();
                !jobs.isEmpty();
                jobs = client.snapshot(JobFilter.UNFINISHED).jobs()) {
            // The newest first, so that few start in the room that others leave.
            jobs.reversed().forEach(job -> engine.cancel(JobRef.of(job.id())));
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }
}
