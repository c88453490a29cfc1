package berth.cli.doctor;

import berth.cli.doctor.Finding.Level;
import berth.engine.LocalHost;
import berth.model.Caller;
import berth.model.Site;
import berth.model.Text;
import berth.modules.Lmod;
import berth.modules.Modules;
import berth.os.Disk;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What {@code berth doctor} says of a site's modules. It runs no module file. */
final class ModuleExam {
    private static final String TOPIC = "modules";

    private ModuleExam() {}

    static List<Finding> of(Site site, Caller caller) {
        Modules modules = Modules.of(new LocalHost(), caller, Optional.of(site));
        if (!modules.areTheSites()) {
            return List.of();
        }
        List<String> paths = site.nodes().stream()
                .flatMap(node -> site.modulePathsOn(node).stream())
                .distinct()
                .toList();
        var findings = new ArrayList<Finding>();
        findings.add(modules.system()
                .map(lmod -> new Finding(
                        Level.OK, TOPIC, lmod.program() + " serves " + Text.count(paths.size(), "module path")))
                .orElseGet(() -> new Finding(Level.NOTE, TOPIC, Lmod.missing().getMessage())));
        paths.stream()
                .filter(path -> !Files.isDirectory(Disk.path(path)))
                .forEach(path ->
                        findings.add(new Finding(Level.NOTE, TOPIC, "the module path " + path + " is not a folder")));
        return findings;
    }
}
