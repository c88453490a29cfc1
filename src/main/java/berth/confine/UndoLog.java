package berth.confine;

import berth.json.Json;
import berth.os.DeviceNumber;
import berth.os.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a service has done to the machine's cgroups, noted in its state folder before it is done, so that a later one can
 * undo it. A restart of the machine undoes it all, so the files need not be durable.
 */
public final class UndoLog {
    private static final int VERSION = 1;
    private static final String PARENTS = "cgroups.json";
    private static final String FENCE = "fence.json";

    private record Place(String folder, boolean unified, List<CgroupController> controllers) {}

    private record Stored(int version, List<Place> places, List<DeviceNumber> denied) {
        static Stored of(List<Cgroup> groups, Set<DeviceNumber> denied) {
            return new Stored(
                    VERSION,
                    groups.stream()
                            .map(it -> new Place(Disk.name(it.folder()), it.unified(), List.copyOf(it.controllers())))
                            .toList(),
                    List.copyOf(denied));
        }

        List<Cgroup> groups() {
            return places.stream()
                    .map(it -> new Cgroup(Disk.path(it.folder), it.unified, Set.copyOf(it.controllers)))
                    .toList();
        }
    }

    private final Path folder;
    private final String prefix;

    UndoLog(Path stateFolder) {
        this.folder = stateFolder;
        this.prefix =
                "berth-" + HexFormat.of().toHexDigits(Disk.name(stateFolder).hashCode()) + "-";
    }

    /** For a service that has stopped for good: lifts its fence, and ends and removes whatever is left of its jobs. */
    public static void remove(Path stateFolder) throws IOException {
        var undoLog = new UndoLog(stateFolder);
        undoLog.barrier().lift();
        undoLog.keep(DeviceFence.NONE);
        undoLog.parents().forEach(parent -> undoLog.below(parent).forEach(Cgroup::destroy));
    }

    /** Several services may make cgroups in one place. */
    String nameFor(String purpose) {
        return prefix + purpose;
    }

    List<Cgroup> below(Cgroup parent) {
        return parent.children().stream()
                .filter(child -> child.name().startsWith(prefix))
                .toList();
    }

    List<Cgroup> parents() {
        return load(PARENTS).map(Stored::groups).orElse(List.of());
    }

    void keep(List<Cgroup> parents) throws IOException {
        store(PARENTS, Stored.of(parents, Set.of()));
    }

    DeviceFence barrier() {
        return load(FENCE)
                .map(stored -> new DeviceFence(stored.groups(), Set.copyOf(stored.denied)))
                .orElse(DeviceFence.NONE);
    }

    void keep(DeviceFence barrier) throws IOException {
        store(FENCE, Stored.of(barrier.cgroups(), barrier.denied()));
    }

    private Optional<Stored> load(String name) {
        try {
            return Optional.of(Json.read(Files.readAllBytes(folder.resolve(name)), Stored.class))
                    .filter(stored -> stored.version == VERSION);
        } catch (IOException | RuntimeException absentOrDamaged) {
            return Optional.empty();
        }
    }

    private void store(String name, Stored content) throws IOException {
        if (content.places.isEmpty()) {
            Files.deleteIfExists(folder.resolve(name));
        } else {
            Path partial = Files.write(folder.resolve(name + ".partial"), Json.write(content));
            Files.move(partial, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        }
    }
}
