package berth.service;

import berth.model.Problem;
import berth.model.Site;
import berth.os.Disk;
import berth.os.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The site that a service starts with. If the settings file has been broken, that is the last good one, so that an
 * edit cannot lock the user out of their jobs.
 *
 * @param modified the file's time, from before it was read
 * @param fault what is wrong with the file now
 */
record LoadedSite(
        Site site, Optional<FileTime> modified, @Nullable Problem fault) {
    static LoadedSite of(Target target, Release release) {
        Path lastGood = Disk.path(target.folder() + "/last-good.toml");
        Optional<FileTime> modified = Disk.modified(target.settingsFile());
        try {
            Site site = target.loadSite(release);
            keep(target.settingsFile(), lastGood);
            return new LoadedSite(site, modified, null);
        } catch (Problem fault) {
            if (!target.isLocal() && Files.notExists(lastGood)) {
                throw fault;
            }
            return new LoadedSite(target.loadSite(release, lastGood), modified, fault);
        }
    }

    private static void keep(Path settings, Path lastGood) {
        try {
            if (Files.exists(settings)) {
                Path partial = Files.write(lastGood.resolveSibling("last-good.partial"), Files.readAllBytes(settings));
                Files.move(partial, lastGood, StandardCopyOption.ATOMIC_MOVE);
            } else {
                Files.deleteIfExists(lastGood);
            }
        } catch (IOException diskFull) {
            // The copy is only a fallback, and not worth failing to start for.
        }
    }
}
