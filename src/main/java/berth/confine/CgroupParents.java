package berth.confine;

import berth.model.Confinement;
import berth.os.Release;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where this service makes cgroups, and where earlier ones did. They differ if it was started from somewhere else. */
final class CgroupParents {
    private final UndoLog undoLog;
    private final Release release;
    private final Set<String> inherited;
    private final List<Cgroup> strays = new ArrayList<>();
    private List<Cgroup> parents = List.of();
    private Confinement.@Nullable Cgroups triedFor;
    private @Nullable UsableCgroups usable;

    /** {@code inherited} names the cgroups of the jobs that the queue knows to be running. */
    CgroupParents(UndoLog undoLog, Release release, List<String> inherited) {
        this.undoLog = undoLog;
        this.release = release;
        this.inherited = Set.copyOf(inherited);
    }

    /** Slow only the first time for each mode. */
    synchronized UsableCgroups usable(Confinement.Cgroups mode) {
        if (usable == null || mode != triedFor) {
            boolean isFirst = usable == null;
            usable = new CgroupTrial(mode, release, undoLog.nameFor("trial")).run();
            triedFor = mode;
            if (mode == Confinement.Cgroups.ALWAYS) {
                usable.obstacles()
                        .forEach((controller, why) -> System.getLogger("berth")
                                .log(
                                        System.Logger.Level.WARNING,
                                        "jobs have no " + controller.kernelName() + " cgroup: " + why));
            }
            remember(usable.parents(), isFirst ? stillInUse(undoLog.parents()) : parents);
            if (isFirst) {
                parents.stream()
                        .flatMap(parent -> undoLog.below(parent).stream())
                        .filter(group -> !inherited.contains(group.name()))
                        .forEach(strays::add);
            }
        }
        return usable;
    }

    synchronized List<Cgroup> parents(Confinement.Cgroups mode) {
        usable(mode);
        return parents;
    }

    /** The jobs of a queue that was lost are left to finish. */
    synchronized void removeStrays() {
        strays.removeIf(Cgroup::removeIfEmpty);
    }

    private List<Cgroup> stillInUse(List<Cgroup> earlier) {
        return earlier.stream()
                .filter(parent -> !undoLog.below(parent).isEmpty())
                .toList();
    }

    private void remember(List<Cgroup> current, List<Cgroup> earlier) {
        var all = new ArrayList<>(current);
        earlier.stream()
                .filter(old -> current.stream().noneMatch(it -> it.folder().equals(old.folder())))
                .forEach(all::add);
        parents = List.copyOf(all);
        try {
            undoLog.keep(parents);
        } catch (IOException failure) {
            // Only a later service that starts elsewhere would miss it.
            System.getLogger("berth").log(System.Logger.Level.WARNING, "cannot note where jobs' cgroups are", failure);
        }
    }
}
