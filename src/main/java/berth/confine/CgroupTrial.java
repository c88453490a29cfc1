package berth.confine;

import berth.model.Confinement;
import berth.model.Memory;
import berth.model.Text;
import berth.os.DeviceNumber;
import berth.os.Machine;
import berth.os.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the service's {@link UsableCgroups}. Containers and kernels differ too much to reason about, so each limit is tried. */
final class CgroupTrial {
    /** Names a cgroup for the jobs, instead of the service's own. */
    private static final String VARIABLE = "BERTH_CGROUP";

    /** In version 2 a cgroup that hands controllers down can hold no process, so those that it had are moved here. */
    private static final String OWN_LEAF = "berth-own";

    private static final int MOST_MOVES = 10;
    private static final int TRIAL_PROCESSES = 64;
    private static final DeviceNumber NO_DEVICE = new DeviceNumber(4095, 0);

    private final Confinement.Cgroups mode;
    private final Release release;
    private final String trialName;
    private final Optional<String> named = Optional.ofNullable(System.getenv(VARIABLE));
    private final List<Cgroup> parents = new ArrayList<>();
    private final Map<CgroupController, String> obstacles = new EnumMap<>(CgroupController.class);
    private boolean limitsSwap;

    CgroupTrial(Confinement.Cgroups mode, Release release, String trialName) {
        this.mode = mode;
        this.release = release;
        this.trialName = trialName;
    }

    UsableCgroups run() {
        if (mode == Confinement.Cgroups.NEVER) {
            return finish("local.toml turns cgroups off");
        }
        List<Hierarchy> hierarchies = Hierarchy.mounted();
        if (mode == Confinement.Cgroups.DELEGATED
                && hierarchies.size() == 1
                && !isDelegated(ownIn(hierarchies.getFirst()))
                && UserScope.enter(hierarchies.getFirst())) {
            hierarchies = Hierarchy.mounted();
        }
        for (Hierarchy hierarchy : hierarchies) {
            try {
                take(parentIn(hierarchy));
            } catch (IOException failure) {
                hierarchy.controllers().forEach(each -> obstacles.putIfAbsent(each, failure.getMessage()));
            }
        }
        if (!parents.isEmpty() && parents.stream().noneMatch(Cgroup::tracksSteps)) {
            parents.clear();
            return finish("berth needs the memory or the pids controller beside it");
        }
        return finish("the service's cgroup has no such controller");
    }

    private UsableCgroups finish(String otherObstacle) {
        Stream.of(CgroupController.values()).forEach(each -> obstacles.putIfAbsent(each, otherObstacle));
        parents.forEach(parent -> obstacles.keySet().removeAll(parent.controllers()));
        return new UsableCgroups(parents, obstacles, limitsSwap);
    }

    /** In version 1, systemd gives a unit a cgroup in only some of the hierarchies. */
    private Cgroup parentIn(Hierarchy hierarchy) throws IOException {
        Optional<Cgroup> given = named.flatMap(hierarchy::at).filter(Cgroup::exists);
        if (given.isPresent()) {
            return given.get();
        }
        if (named.isPresent() && hierarchy.unified()) {
            throw new IOException(VARIABLE + " names " + Text.printable(named.get()) + ", which does not exist");
        }
        Cgroup own = ownIn(hierarchy);
        if (mode == Confinement.Cgroups.DELEGATED && !isDelegated(own)) {
            throw new IOException("the service has no cgroup of its own"
                    + (UserScope.needsLingering(hierarchy) ? "; the next has one after: loginctl enable-linger" : ""));
        }
        return own;
    }

    private static Cgroup ownIn(Hierarchy hierarchy) {
        return hierarchy.at(hierarchy.own().replaceFirst(OWN_LEAF + "$", "")).orElseThrow();
    }

    private boolean isDelegated(Cgroup own) {
        return Files.isWritable(own.folder()) && own.processes().stream().allMatch(this::isBerths);
    }

    /** The service's own, the command that started it, or an earlier service's shepherd. One that has gone is no matter. */
    private boolean isBerths(long pid) {
        String self = Long.toString(ProcessHandle.current().pid());
        Optional<Path> program = programOf(Long.toString(pid));
        return program.equals(programOf(self))
                || program.filter(this::isOfThisRelease).isPresent()
                || (pid > 0 && Machine.THIS.parentOf(Long.toString(pid)).equals(Optional.of(self)))
                || (pid > 0 && Files.notExists(Path.of("/proc/" + pid, "exe")));
    }

    /** The release is known by a link, and a process by its program's real path. */
    private boolean isOfThisRelease(Path program) {
        try {
            return program.startsWith(release.folder().toRealPath());
        } catch (IOException removed) {
            return false;
        }
    }

    private static Optional<Path> programOf(String pid) {
        try {
            return Optional.of(Files.readSymbolicLink(Path.of("/proc", pid, "exe")));
        } catch (IOException hidden) {
            return Optional.empty();
        }
    }

    private void take(Cgroup parent) throws IOException {
        Set<CgroupController> offered =
                Hierarchy.named(Text.words(parent.read("cgroup.controllers").orElse(""), ' '));
        if (!offered.isEmpty() && parent.offers("cgroup.type")) {
            moveProcessesToLeaf(parent);
        }
        Set<CgroupController> working = EnumSet.noneOf(CgroupController.class);
        for (CgroupController controller : parent.controllers()) {
            if (!parent.unified() || controller == CgroupController.DEVICES || offered.contains(controller)) {
                try {
                    attempt(parent.with(Set.of(controller)));
                    working.add(controller);
                } catch (IOException failure) {
                    obstacles.put(controller, failure.getMessage());
                }
            }
        }
        if (!working.isEmpty()) {
            parents.add(parent.with(working));
        }
    }

    /** A process may fork, or end, while the others are moved. */
    private static void moveProcessesToLeaf(Cgroup parent) throws IOException {
        Cgroup leaf = parent.child(OWN_LEAF);
        for (int round = 0; round < MOST_MOVES && !parent.processes().isEmpty(); round++) {
            leaf.create();
            parent.processes().forEach(pid -> leaf.tryToWrite("cgroup.procs", pid));
        }
    }

    private void attempt(Cgroup parent) throws IOException {
        parent.handDown(parent.controllers());
        Cgroup trial = parent.child(trialName);
        try {
            trial.create();
            new CgroupLimits(List.of(), new Memory(1024), TRIAL_PROCESSES, Set.of(NO_DEVICE)).applyTo(trial);
            limitsSwap |= trial.has(CgroupController.MEMORY)
                    && (!trial.unified() || trial.offers(CgroupLimits.swapFile(trial)));
        } finally {
            trial.removeIfEmpty();
        }
    }
}
