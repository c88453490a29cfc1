package berth.site;

import berth.model.PathNames;
import berth.model.Problem;
import berth.os.Disk;
import berth.os.Release;
import berth.site.toml.SettingsText;
import berth.site.toml.TomlWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The site files that come with berth. Each begins with a comment of one line that says what it is. */
public record BundledSites(Release release) {
    private static final String ENDING = ".toml";

    /** In order. */
    public List<String> names() {
        try (Stream<Path> files = Files.list(release.sites())) {
            return files.map(file -> PathNames.nameOf(Disk.name(file)))
                    .filter(name -> name.endsWith(ENDING))
                    .map(name -> name.substring(0, name.length() - ENDING.length()))
                    .sorted()
                    .toList();
        } catch (IOException failure) {
            throw new Problem("cannot read the bundled sites in " + SettingsText.nameOf(release.sites()) + ": "
                    + Disk.reason(failure) + "; install berth again");
        }
    }

    /** For one of the {@link #names}. */
    public Path file(String name) {
        return release.sites().resolve(name + ENDING);
    }

    public String summary(String name) {
        return text(name).lines().findFirst().orElse("").replaceFirst("^#\\s*", "");
    }

    /** The file with its comments, and with full paths to its modules, so that it works wherever it is saved. */
    public String copy(String name) {
        String folder = TomlWriter.quoted(Disk.name(release.sites()) + "/" + name + "/");
        return text(name).replace('"' + name + "/", folder.substring(0, folder.length() - 1));
    }

    private String text(String name) {
        return SettingsText.read(file(name), "site file");
    }
}
