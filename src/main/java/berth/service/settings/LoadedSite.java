package berth.service.settings;

import berth.device.Inventory;
import berth.device.Monitor;
import berth.embedded.SiteSource;
import berth.embedded.launch.HookPrograms;
import berth.model.Confinement;
import berth.model.Problem;
import berth.model.Site;
import berth.model.User;
import berth.os.Disk;
import berth.os.Release;
import berth.service.SharedServer;
import berth.service.StateFolder;
import berth.service.Target;
import berth.site.LocalSettings;
import berth.site.MetricsSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The site that a service runs with. A broken settings file never replaces a good one, not even across a restart, so
 * that an edit cannot lock the user out of their jobs.
 */
public final class LoadedSite implements SiteSource {
    /**
     * One reading of the settings file.
     *
     * @param siteWith gives the site for the devices that are found
     * @param modified the file's time, from before it was read
     * @param fault what was wrong with the file, if the last good one stands in for it
     */
    public record Reading(
            Function<Inventory, Site> siteWith,
            Optional<FileTime> modified,
            @Nullable Problem fault) {}

    private record Built(Reading reading, Inventory inventory, GroupMembers members, Site site) {}

    /** How long a service's start waits for the probes, if it knows what they found last time. */
    private static final Duration PATIENCE_WITH_KNOWN_DEVICES = Duration.ofSeconds(5);

    private final Target target;
    private final Release release;
    private final User user;
    private final Path lastGood;
    private final Monitor monitor;
    private volatile Reading reading;
    private volatile List<String> administrators = List.of();
    private final AtomicReference<GroupMembers> members = new AtomicReference<>(GroupMembers.NONE);
    private volatile Confinement confinement = Confinement.NONE;
    private volatile Optional<MetricsSettings> metrics = Optional.empty();
    private volatile Consumer<Optional<MetricsSettings>> exporter = _ -> {};
    private volatile @Nullable Built built;

    public LoadedSite(Target target, Release release, User user) {
        this.user = user;
        this.target = target;
        this.release = release;
        this.lastGood = Disk.path(target.folder() + "/last-good.toml");
        var known = new KnownDevices(Disk.path(target.folder() + "/devices.json"));
        Optional<Inventory> remembered = known.load();
        this.monitor = new Monitor(release, remembered.orElse(Inventory.EMPTY));
        monitor.listen(sweep -> known.keep(sweep.inventory()));
        this.reading = readOrFallBack(remembered.isPresent() ? PATIENCE_WITH_KNOWN_DEVICES : Monitor.PATIENCE);
    }

    public Reading reading() {
        return reading;
    }

    public List<String> administrators() {
        return administrators;
    }

    /** It is told now and at each reload, which it may refuse with a {@link Problem}. */
    public synchronized void exportThrough(Consumer<Optional<MetricsSettings>> follower) {
        exporter = follower;
        follower.accept(metrics);
    }

    public Monitor monitor() {
        return monitor;
    }

    @Override
    public Site current() {
        Reading settings = reading;
        Inventory inventory = monitor.inventory();
        GroupMembers known = members.get();
        Built last = built;
        if (last == null
                || !last.reading.equals(settings)
                || !last.inventory.equals(inventory)
                || !last.members.equals(known)) {
            last = new Built(settings, inventory, known, known.appliedTo(settings.siteWith.apply(inventory)));
            built = last;
        }
        return last.site;
    }

    @Override
    public Confinement confinement() {
        return confinement;
    }

    @Override
    public synchronized Site reload() {
        reading = read(Monitor.PATIENCE);
        return current();
    }

    @Override
    public void meet(User caller) {
        if (!members.get().groups().isEmpty()) {
            List<Long> gids = GroupMembers.gidsOf(caller);
            members.updateAndGet(known -> known.with(caller.name(), gids));
        }
    }

    public List<String> warnings() {
        return members.get().warnings();
    }

    private Reading readOrFallBack(Duration patience) {
        Optional<FileTime> modified = Disk.modified(target.settingsFile());
        try {
            return read(patience);
        } catch (Problem fault) {
            if (!target.isLocal() && Files.notExists(lastGood)) {
                throw fault;
            }
            return new Reading(load(lastGood, patience, _ -> {}), modified, fault);
        }
    }

    private Reading read(Duration patience) {
        Optional<FileTime> modified = Disk.modified(target.settingsFile());
        if (target.isShared()) {
            SharedServer.requireRootOnly(target.settingsFile());
        }
        Function<Inventory, Site> siteWith = load(target.settingsFile(), patience, this::checkHooks);
        keep(target.settingsFile(), modified);
        return new Reading(siteWith, modified, null);
    }

    /** Not for the last good file, whose jobs are better served by a hook that fails than by no service. */
    private void checkHooks(Site site) {
        site.policy().hooks().programs().forEach((hook, program) -> HookPrograms.check(hook, program, user));
    }

    private Function<Inventory, Site> load(Path file, Duration patience, Consumer<Site> check) {
        if (!target.isLocal()) {
            Site site = target.readSite(file);
            check.accept(site);
            StateFolder.makeFoldersOf(site);
            members.set(GroupMembers.lookUp(site));
            return _ -> site;
        }
        var local = new LocalSite(LocalSettings.read(file, target.base()), release);
        // Any fault in the file must show before the monitor is changed.
        Inventory before = monitor.inventory();
        Site checked = local.with(before);
        check.accept(checked);
        List<String> named = local.settings().administrators();
        Confinement wanted = local.settings().confinement(target.isShared());
        if (target.isShared()) {
            local.setup().libraries().values().stream()
                    .filter(library -> library.startsWith("/"))
                    .forEach(library -> SharedServer.requireRootOnly(Disk.path(library)));
            SharedServer.requireRootOnly(local.settings().deviceRoot());
        }
        Optional<MetricsSettings> exported = local.settings().metrics(target.isShared());
        exporter.accept(exported);
        metrics = exported;
        monitor.setUp(local.setup(), patience);
        administrators = named;
        members.set(GroupMembers.lookUp(checked));
        confinement = wanted;
        return inventory -> inventory.equals(before) ? checked : local.with(inventory);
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
