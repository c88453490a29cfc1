package berth.service;

import berth.embedded.SiteSource;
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
 * The site that a service runs with. A broken settings file never replaces a good one, not even across a restart, so
 * that an edit cannot lock the user out of their jobs.
 */
final class LoadedSite implements SiteSource {
    /**
     * @param modified the file's time, from before it was read
     * @param fault what was wrong with the file, if the last good one stands in for it
     */
    record Reading(
            Site site,
            Optional<FileTime> modified,
            @Nullable Problem fault) {}

    private final Target target;
    private final Release release;
    private final Path lastGood;
    private volatile Reading reading;

    LoadedSite(Target target, Release release) {
        this.target = target;
        this.release = release;
        this.lastGood = Disk.path(target.folder() + "/last-good.toml");
        this.reading = readOrFallBack();
    }

    Reading reading() {
        return reading;
    }

    @Override
    public Site current() {
        return reading.site;
    }

    @Override
    public synchronized Site reload() {
        reading = read();
        return reading.site;
    }

    private Reading readOrFallBack() {
        Optional<FileTime> modified = Disk.modified(target.settingsFile());
        try {
            return read();
        } catch (Problem fault) {
            if (!target.isLocal() && Files.notExists(lastGood)) {
                throw fault;
            }
            return new Reading(target.loadSite(release, lastGood), modified, fault);
        }
    }

    private Reading read() {
        Optional<FileTime> modified = Disk.modified(target.settingsFile());
        Site site = target.loadSite(release);
        keep(target.settingsFile(), modified);
        return new Reading(site, modified, null);
    }

    private void keep(Path settings, Optional<FileTime> modified) {
        try {
            if (modified.isEmpty()) {
                Files.deleteIfExists(lastGood);
                return;
            }
            Path partial = Files.write(lastGood.resolveSibling("last-good.partial"), Files.readAllBytes(settings));
            // An edit since it was read has not been checked.
            if (Disk.modified(settings).equals(modified)) {
                Files.move(partial, lastGood, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException diskFull) {
            // The copy is only a fallback, and not worth failing to start for.
        }
    }
}
