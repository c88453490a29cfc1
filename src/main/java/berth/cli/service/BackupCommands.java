package berth.cli.service;

import static java.util.stream.Collectors.joining;

import berth.cli.Console;
import berth.cli.Context;
import berth.embedded.store.Backup;
import berth.model.JobId;
import berth.model.Text;
import berth.service.client.Backups;
import berth.slurm.Times;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code berth service backup} and {@code restore}. */
final class BackupCommands {
    private static final int MOST_IDS_SHOWN = 50;

    @Command(name = "backup", description = "Copy the queue and its history to a new folder, while it runs.")
    static final class Write implements Runnable {
        @ParentCommand
        @SuppressWarnings("NullAway.Init")
        ServiceCommand service;

        @Parameters(paramLabel = "FOLDER", description = "It must not exist yet.")
        @SuppressWarnings("NullAway.Init")
        String folder;

        @Override
        public void run() {
            Context context = service.root.context();
            Backup.Contents contents = service.backups().write(context.caller().absolute(folder));
            context.console()
                    .print("backed up to %s, with %d running and %d waiting\n"
                            .formatted(
                                    Text.printable(folder),
                                    contents.running().size(),
                                    contents.waiting().size()));
        }
    }

    @Command(name = "restore", description = "Put a backup in the queue's place, with its waiting jobs held.")
    static final class Restore implements Runnable {
        @ParentCommand
        @SuppressWarnings("NullAway.Init")
        ServiceCommand service;

        @Parameters(paramLabel = "FOLDER", description = "What `berth service backup` made.")
        @SuppressWarnings("NullAway.Init")
        String folder;

        @Override
        public void run() {
            Context context = service.root.context();
            Console console = context.console();
            Backups.Restored restored =
                    service.backups().restore(context.caller().absolute(folder));
            Backup.Contents contents = restored.contents();
            console.print("restored the backup of %s; jobs submitted since are not in it, and new ones start at id %s\n"
                    .formatted(Times.date(contents.taken(), context.caller().timeZone()), contents.nextId()));
            if (!contents.waiting().isEmpty()) {
                console.print("""
                        waiting then: %s
                          They may have run since, so they are held. `scontrol release ID` lets one run.
                        """.formatted(listed(contents.waiting())));
            }
            if (!contents.running().isEmpty()) {
                console.print("""
                        running then: %s
                          Those that still run go on. Those whose end is lost count as NODE_FAIL, and are not run again.
                        """.formatted(listed(contents.running())));
            }
            restored.replaced()
                    .ifPresent(old ->
                            console.print("the databases that it replaces are in " + Text.printable(old) + "\n"));
        }
    }

    private BackupCommands() {}

    private static String listed(List<JobId> ids) {
        return ids.stream().limit(MOST_IDS_SHOWN).map(JobId::toString).collect(joining(","))
                + (ids.size() > MOST_IDS_SHOWN ? " and " + (ids.size() - MOST_IDS_SHOWN) + " more" : "");
    }
}
