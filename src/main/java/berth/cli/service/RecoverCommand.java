package berth.cli.service;

import berth.embedded.store.Salvage;
import berth.model.Text;
import berth.os.Disk;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

@Command(name = "recover", description = "Save what can be read of a damaged job database, and keep the original.")
final class RecoverCommand implements Runnable {
    @ParentCommand
    @SuppressWarnings("NullAway.Init")
    ServiceCommand service;

    @Override
    public void run() {
        Salvage.Result saved = service.backups().recover();
        service.root.context().console().print("""
                saved %s, and %d waiting or running
                any other job is forgotten: one that runs goes on and keeps its GPUs, and one that waited must be submitted again
                the damaged files are in %s
                """.formatted(
                Text.count(saved.ended(), "ended job"), saved.unfinished(), Text.printable(Disk.name(saved.keptIn()))));
        if (saved.holdsWaiting()) {
            service.root
                    .context()
                    .console()
                    .print(
                            "the log was damaged, so waiting jobs may have run already, and are held; `scontrol release ID` lets one run\n");
        }
    }
}
