package berth.cli;

import berth.os.Disk;
import berth.site.SiteText;
import berth.site.SlurmImport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(name = "site", description = "Print a site file: a real cluster's, or this target's.")
final class SiteCommand {
    @ParentCommand
    @SuppressWarnings("NullAway.Init")
    BerthCommand berth;

    @Command(name = "import", description = "Print the site file for a slurm.conf, and say what it leaves out.")
    void importSlurm(
            @Parameters(paramLabel = "SLURM_CONF", description = "The file, or the folder that it is in.")
                    String slurmConf,
            @Option(names = "--gres", paramLabel = "GRES_CONF", description = "By default, the gres.conf beside it.")
                    @Nullable
                    String gresConf) {
        Path named = path(slurmConf);
        SlurmImport imported = SlurmImport.of(
                Files.isDirectory(named) ? named.resolve("slurm.conf") : named,
                Optional.ofNullable(gresConf).map(this::path));
        imported.notes().forEach(berth.context.console()::say);
        berth.context.console().print(imported.text());
    }

    @Command(name = "show", description = "Check the target's file, and print the site that it gives.")
    void show() {
        berth.context.console().print(SiteText.of(berth.target().loadSite(berth.context.release())));
    }

    private Path path(String name) {
        return Disk.path(berth.context.caller().absolute(name));
    }
}
