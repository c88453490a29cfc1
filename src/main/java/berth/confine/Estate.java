package berth.confine;

import berth.model.Confinement;
import berth.os.Release;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where this service makes cgroups, and where earlier ones did. They differ if it was started from somewhere else. */
final class Estate {
    private final Traces traces;
    private final Release release;
    private final Set<String> inherited;
    private final List<Cgroup> strays = new ArrayList<>();
    private List<Cgroup> parents = List.of();
    private Confinement.@Nullable Cgroups triedFor;
    private @Nullable Ground ground;

    /** {@code inherited} names the cgroups of the jobs that the queue knows to be running. */
    Estate(Traces traces, Release release, List<String> inherited) {
        this.traces = traces;
        this.release = release;
        this.inherited = Set.copyOf(inherited);
    }

    /** Slow only the first time for each mode. */
    synchronized Ground ground(Confinement.Cgroups mode) {
        if (ground == null || mode != triedFor) {
            boolean isFirst = ground == null;
            ground = new Prospector(mode, release, traces.nameFor("trial")).run();
            triedFor = mode;
            if (mode == Confinement.Cgroups.ALWAYS) {
                ground.obstacles()
                        .forEach((controller, why) -> System.getLogger("berth")
                                .log(
                                        System.Logger.Level.WARNING,
                                        "jobs have no " + controller.kernelName() + " cgroup: " + why));
            }
            remember(ground.parents(), isFirst ? stillInUse(traces.parents()) : parents);
            if (isFirst) {
                parents.stream()
                        .flatMap(parent -> traces.below(parent).stream())
                        .filter(group -> !inherited.contains(group.name()))
                        .forEach(strays::add);
            }
        }
        return ground;
    }

    synchronized List<Cgroup> parents(Confinement.Cgroups mode) {
        ground(mode);
        return parents;
    }

    /** The jobs of a queue that was lost are left to finish. */
    synchronized void removeStrays() {
        strays.removeIf(Cgroup::removeIfEmpty);
    }

    private List<Cgroup> stillInUse(List<Cgroup> earlier) {
        return earlier.stream()
                .filter(parent -> !traces.below(parent).isEmpty())
                .toList();
    }

    private void remember(List<Cgroup> current, List<Cgroup> earlier) {
        var all = new ArrayList<>(current);
        earlier.stream()
                .filter(old -> current.stream().noneMatch(it -> it.folder().equals(old.folder())))
                .forEach(all::add);
        parents = List.copyOf(all);
        try {
            traces.keep(parents);
        } catch (IOException failure) {
            // Only a later service that starts elsewhere would miss it.
            System.getLogger("berth").log(System.Logger.Level.WARNING, "cannot note where jobs' cgroups are", failure);
        }
    }
}
