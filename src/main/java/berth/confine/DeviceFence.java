package berth.confine;

import berth.os.DeviceFilters;
import berth.os.DeviceNumber;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Devices that are denied to some cgroups which are not berth's. It outlives the service. */
record DeviceFence(List<Cgroup> cgroups, Set<DeviceNumber> denied) {
    static final DeviceFence NONE = new DeviceFence(List.of(), Set.of());

    private static final String PROGRAM = "berth_fence";

    /** What version 1 lists for a cgroup that allows whatever it does not deny. */
    private static final String ALLOWS_BY_DEFAULT = "a *:* rwm";

    DeviceFence {
        cgroups = List.copyOf(cgroups);
        denied = Set.copyOf(denied);
    }

    /** Safe to repeat. What both deny is never open in between. */
    void replace(DeviceFence old) throws IOException {
        for (Cgroup group : cgroups) {
            raiseAt(group);
        }
        for (Cgroup group : old.cgroups) {
            if (group.exists()) {
                old.lowerAt(group, cgroups.contains(group) ? denied : Set.of());
            }
        }
    }

    DeviceFence joinedWith(DeviceFence other) {
        return new DeviceFence(
                Stream.concat(cgroups.stream(), other.cgroups.stream())
                        .distinct()
                        .toList(),
                Stream.concat(denied.stream(), other.denied.stream()).collect(Collectors.toSet()));
    }

    void lift() throws IOException {
        NONE.replace(this);
    }

    private void raiseAt(Cgroup group) throws IOException {
        if (group.unified()) {
            try (var filters = new DeviceFilters(group.folder())) {
                List<Integer> earlier = filters.named(PROGRAM);
                filters.add(PROGRAM, denied, true);
                filters.remove(earlier);
            }
            return;
        }
        for (DeviceNumber device : denied) {
            group.write("devices.deny", CgroupLimits.rule(device));
        }
    }

    /** In version 1 a denial spreads to every cgroup below, and must be taken back from each. */
    private void lowerAt(Cgroup group, Set<DeviceNumber> kept) throws IOException {
        if (!group.unified()) {
            denied.stream()
                    .filter(device -> !kept.contains(device))
                    .forEach(device -> group.tree().stream()
                            .filter(each -> each.read("devices.list").orElse("").equals(ALLOWS_BY_DEFAULT))
                            .forEach(each -> each.tryToWrite("devices.allow", CgroupLimits.rule(device))));
        } else if (kept.isEmpty()) {
            try (var filters = new DeviceFilters(group.folder())) {
                filters.remove(filters.named(PROGRAM));
            }
        }
    }
}
