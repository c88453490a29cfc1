package berth.service.install;

import berth.os.Disk;
import berth.os.Release;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * berth's two systemd units. Jobs have one of their own, because systemd cannot start a unit again while its cgroup
 * hands controllers down to children that are still in use.
 */
final class UnitFiles {
    static final String SERVICE = "berth.service";
    static final String JOBS = "berth-jobs.service";

    static final Path SERVICE_FILE = Path.of("/etc/systemd/system", SERVICE);
    static final Path JOBS_FILE = SERVICE_FILE.resolveSibling(JOBS);

    private static final String HEAD =
            "# `berth service install` writes this file anew each time. For your own changes: systemctl edit %s\n";

    private static final String SERVICE_TEXT = """
            [Unit]
            Description=berth, the queue of this machine's jobs
            Requires=berth-jobs.service
            After=berth-jobs.service nvidia-persistenced.service
            RequiresMountsFor=/var/lib/berth %1$s
            # It keeps trying, so that it is back once a full disk or a faulty setting is mended.
            StartLimitIntervalSec=0

            [Service]
            Type=notify
            ExecStart=%1$s/bin/berth service start --shared --foreground
            Environment=BERTH_CGROUP=/system.slice/berth-jobs.service
            # A start that is cut short would only be tried again, and migrating a long history takes time.
            TimeoutStartSec=10min
            Restart=always
            RestartSec=2
            # Running jobs outlive the service, and the next one adopts them.
            KillMode=process
            OOMPolicy=continue
            # Jobs would inherit any sandbox or lower limit that was set here.
            TasksMax=infinity
            LimitMEMLOCK=infinity

            [Install]
            WantedBy=multi-user.target
            """;

    private static final String JOBS_TEXT = """
            [Unit]
            Description=berth's running jobs
            # Jobs start after their users, homes and network are there, and end before those go.
            Wants=network-online.target
            After=network-online.target remote-fs.target nss-user-lookup.target autofs.service
            RequiresMountsFor=/var/lib/berth %1$s
            # Stopping this unit ends every job. So only a shutdown may, and not a tool that restarts services after an update.
            RefuseManualStop=yes

            [Service]
            ExecStart=/bin/sleep infinity
            ExecStop=%1$s/bin/berth service interrupt-jobs
            Delegate=yes
            TasksMax=infinity
            OOMPolicy=continue
            """;

    private UnitFiles() {}

    static boolean areInstalled() {
        return Files.exists(SERVICE_FILE);
    }

    static boolean runs(String unit, Release release) {
        return unit.contains("\nExecStart=" + Disk.name(release.bin()) + "/");
    }

    static String service(Release release) {
        return HEAD.formatted(SERVICE) + SERVICE_TEXT.formatted(Disk.name(release.folder()));
    }

    static String jobs(Release release) {
        return HEAD.formatted(JOBS) + JOBS_TEXT.formatted(Disk.name(release.folder()));
    }
}
