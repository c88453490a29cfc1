package berth.confine;

import berth.device.Card;
import berth.model.Confinement;
import berth.model.Text;
import berth.os.DeviceNumber;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Keeps processes outside jobs off the GPUs that are scheduled, for as long as the settings ask for that. */
final class FenceKeeper {
    private final UndoLog undoLog;

    FenceKeeper(UndoLog undoLog) {
        this.undoLog = undoLog;
    }

    /**
     * Raises, moves or lifts the fence. Safe to repeat, which restores it if its cgroup has been made anew.
     *
     * @param jobs the cgroups in which jobs are put
     * @return what is wrong with it; nothing if it is as the settings say
     */
    List<String> reconcile(Confinement settings, List<Card> cards, List<Cgroup> jobs) {
        var faults = new ArrayList<String>();
        Confinement.Fence fence = settings.fence();
        List<Cgroup> cgroups = fence == null ? List.of() : find(fence.cgroups(), jobs, faults);
        var files = new DeviceFiles(settings.deviceRoot(), cards);
        Set<DeviceNumber> denied = cgroups.isEmpty()
                ? Set.of()
                : files.ofCardsBut(cards.stream()
                        .filter(card -> settings.leavesOpen(card.device()))
                        .toList());
        DeviceFence wanted = denied.isEmpty() ? DeviceFence.NONE : new DeviceFence(cgroups, denied);
        try {
            DeviceFence old = undoLog.barrier();
            if (!wanted.equals(old)) {
                undoLog.keep(old.joinedWith(wanted));
            }
            wanted.replace(old);
            if (!wanted.equals(old)) {
                undoLog.keep(wanted);
            }
        } catch (IOException failure) {
            faults.add(failure.getMessage());
        }
        return faults;
    }

    private static List<Cgroup> find(List<String> paths, List<Cgroup> jobs, List<String> faults) {
        Optional<Hierarchy> hierarchy = Hierarchy.mounted().stream()
                .filter(each -> each.controllers().contains(CgroupController.DEVICES))
                .findFirst();
        var found = new ArrayList<Cgroup>();
        for (String path : paths) {
            Optional<Cgroup> group = hierarchy.flatMap(it -> it.at(path)).filter(Cgroup::exists);
            if (group.isEmpty()) {
                faults.add("there is no cgroup " + Text.printable(path) + "; name the logins' in fenced_cgroups");
            } else if (Hierarchy.isWithin(hierarchy.orElseThrow().own(), path)
                    || jobs.stream()
                            .anyMatch(it -> it.folder().startsWith(group.get().folder()))) {
                faults.add("the service or its jobs are in " + Text.printable(path)
                        + " themselves, and would lose their GPUs; start it from systemd");
            } else {
                found.add(group.get().with(Set.of(CgroupController.DEVICES)));
            }
        }
        return found;
    }
}
