package berth.cli.service;

import berth.cli.Context;
import berth.model.Problem;
import berth.service.install.Installer;
import berth.service.install.SharedShepherds;
import berth.service.install.Uninstaller;
import berth.service.install.Worklog;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** The parts of {@code berth service} that put the shared service on a machine and take it off. */
final class InstallCommands {
    private InstallCommands() {}

    abstract static class Changing implements Runnable {
        @ParentCommand
        @SuppressWarnings("NullAway.Init")
        ServiceCommand service;

        @Option(names = "--dry-run", description = "Say what would be done, and change nothing. Needs no root.")
        boolean isDry;

        /** BERTH_ON may be a default that the caller never chose, so only the option counts. */
        Context context() {
            if (!service.root.on().orElse("local").equals("local")) {
                throw new Problem("only this machine's own queue can be shared; leave --on out");
            }
            return service.root.context();
        }

        Worklog log() {
            return new Worklog(isDry, context().console()::print);
        }
    }

    @Command(
            name = "install",
            description = "Share this machine between its users, or upgrade its berth to this one. Needs root.")
    static final class Install extends Changing {
        @Option(names = "--shadow-slurm", description = "Put sbatch and the rest on PATH even before a real Slurm's.")
        boolean shadowSlurm;

        @Override
        public void run() {
            new Installer(context().caller(), context().release(), log()).install(shadowSlurm);
        }
    }

    @Command(name = "uninstall", description = "Undo that, and keep the settings and the history. Needs root.")
    static final class Uninstall extends Changing {
        @Option(names = "--cancel-jobs", description = "Cancel the jobs that run or wait, instead of refusing.")
        boolean cancelJobs;

        @Option(names = "--purge", description = "Remove the settings and the history too.")
        boolean purge;

        @Override
        public void run() {
            new Uninstaller(context().caller(), context().release(), log()).uninstall(cancelJobs, purge);
        }
    }

    @Command(name = "interrupt-jobs", hidden = true, description = "For berth-jobs.service, as the machine shuts down.")
    static final class InterruptJobs implements Runnable {
        @Override
        public void run() {
            SharedShepherds.interrupt();
        }
    }
}
