package berth.cli.site;

import berth.cli.Console;
import berth.cli.Root;
import berth.model.Device;
import berth.model.Partition;
import berth.model.Problem;
import berth.model.Site;
import berth.model.Text;
import berth.os.Disk;
import berth.service.Target;
import berth.site.BundledSites;
import berth.site.SiteFile;
import berth.site.exporting.SlurmExport;
import berth.site.importing.SlurmImport;
import berth.site.writing.SiteSnapshot;
import berth.site.writing.SiteText;
import berth.site.writing.StarterFile;
import berth.view.text.Cell;
import berth.view.text.Column;
import berth.view.text.Screen;
import berth.view.text.Table;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "site",
        description = "List the bundled sites, print a site file, or turn one into Slurm's configuration.")
public final class SiteCommand {
    private record Listing(List<Entry> sites) {}

    private record Entry(
            String name,
            String description,
            boolean simulated,
            int nodes,
            int gpus,
            List<String> gpuTypes,
            List<String> partitions,
            String file) {}

    private static final Table<Entry> TABLE = new Table<>(List.of(
            Column.left("NAME", site -> Cell.of(site.name)),
            Column.right("NODES", site -> Cell.of(Integer.toString(site.nodes))),
            Column.right("GPUS", site -> Cell.of(Integer.toString(site.gpus))),
            Column.<Entry>left("DESCRIPTION", site -> Cell.of(site.description)).clippedTo(20)));

    @ParentCommand
    @SuppressWarnings("NullAway.Init")
    Root root;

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
        imported.notes().forEach(root.context().console()::say);
        root.context().console().print(imported.text());
    }

    @Command(
            name = "export",
            description = "Write a site as a real Slurm's configuration, with a script for its accounts.")
    void export(
            @Parameters(
                            paramLabel = "SITE",
                            arity = "0..1",
                            description = "A file or a bundled site. By default, the target.")
                    @Nullable
                    String name,
            @Option(
                            names = "--into",
                            paramLabel = "FOLDER",
                            defaultValue = "slurm-config",
                            description = "By default, ${DEFAULT-VALUE}.")
                    String into,
            @Option(
                            names = "--controller",
                            paramLabel = "HOST",
                            description = "The machine that runs the queue. By default, the first node.")
                    @Nullable
                    String controller,
            @Option(names = "--force", description = "Replace files that differ.") boolean force) {
        SlurmExport export =
                SlurmExport.of(target(name).loadSite(root.context().release()), Optional.ofNullable(controller));
        new ExportFolder(root.context().caller().absolute(into)).write(export.files(), force);
        Console console = root.context().console();
        export.notes().forEach(console::say);
        export.files().forEach(file -> console.print(Text.printable(into + "/" + file.name()) + "\n"));
    }

    @Command(
            name = "snapshot",
            description = "Print a real cluster as a site file, with its modules and no one's names.")
    void snapshot() {
        SiteSnapshot snapshot = ClusterSnapshot.take(root.venue());
        snapshot.notes().forEach(root.context().console()::say);
        root.context().console().print(snapshot.text());
    }

    @Command(name = "list", description = "List the simulated sites that come with berth.")
    void list(@Option(names = "--json", description = "Print JSON.") boolean json) {
        List<Entry> sites = bundled().names().stream().map(this::entry).toList();
        Console console = root.context().console();
        if (json) {
            console.printJson(new Listing(sites));
        } else {
            console.print(TABLE.render(sites, Screen.of(root.context().caller())));
            console.say("all are simulated; to rehearse on one: eval \"$(berth env --on NAME)\"");
        }
    }

    @Command(name = "show", description = "Check a site's file, and print the site that it gives.")
    void show(
            @Parameters(
                            paramLabel = "SITE",
                            arity = "0..1",
                            description = "A bundled site or a file. By default, the target.")
                    @Nullable
                    String name) {
        if (name == null && root.isOnCluster()) {
            snapshot();
            return;
        }
        Site site = target(name).loadSite(root.context().release());
        String label = site.simulated()
                ? "# A simulated site, as read from "
                        + Text.printable(Disk.name(target(name).settingsFile())) + "\n"
                : "";
        root.context().console().print(label + SiteText.of(site));
    }

    @Command(name = "init", description = "Print a commented site file to start from.")
    void init(
            @Parameters(
                            paramLabel = "NAME",
                            arity = "0..1",
                            description = "A bundled site to copy. By default, this machine.")
                    @Nullable
                    String name) {
        String wanted = name == null ? root.on().orElse("local") : name;
        List<String> names = bundled().names();
        if (names.contains(wanted)) {
            root.context().console().print(bundled().copy(wanted));
        } else if (wanted.equals("local")) {
            Site machine = root.context()
                    .target(Optional.of(wanted))
                    .loadSite(root.context().release());
            root.context().console().print(StarterFile.of(machine));
        } else {
            throw new Problem("there is no bundled site \"%s\"; choose from %s, or name none to start from this machine"
                    .formatted(Text.printable(wanted), String.join(", ", names)));
        }
    }

    private Target target(@Nullable String name) {
        return name == null ? root.target() : root.context().target(Optional.of(name));
    }

    private BundledSites bundled() {
        return new BundledSites(root.context().release());
    }

    private Entry entry(String name) {
        Path file = bundled().file(name);
        Site site = SiteFile.read(file);
        List<Device> gpus =
                site.nodes().stream().flatMap(node -> node.devices().stream()).toList();
        return new Entry(
                name,
                bundled().summary(name),
                site.simulated(),
                site.nodes().size(),
                gpus.size(),
                gpus.stream()
                        .map(Device::type)
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList(),
                site.partitions().stream().map(Partition::name).toList(),
                Disk.name(file));
    }

    private Path path(String name) {
        return Disk.path(root.context().caller().absolute(name));
    }
}
