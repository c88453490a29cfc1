package berth.confine;

import berth.os.Disk;
import java.util.List;
import java.util.Optional;

/** Where one step's tasks go, as its shepherd is told. Each path is empty where there is no such file. */
public final class Enclosure {
    public static final Enclosure NONE = new Enclosure(List.of(), false);

    private final List<Cgroup> groups;
    private final boolean hidesOtherGpus;

    Enclosure(List<Cgroup> groups, boolean hidesOtherGpus) {
        this.groups = List.copyOf(groups);
        this.hidesOtherGpus = hidesOtherGpus;
    }

    /** Whether the tasks can open only their job's GPUs, which the runtimes then count from 0. */
    public boolean hidesOtherGpus() {
        return hidesOtherGpus;
    }

    /** Its cgroup of version 2. */
    public String folder() {
        return groups.stream()
                .filter(Cgroup::unified)
                .map(group -> Disk.name(group.folder()))
                .findFirst()
                .orElse("");
    }

    /** By which a thread enters each of version 1. Unlike cgroup.procs, they do not hold up every fork on the machine. */
    public List<String> entrances() {
        return groups.stream()
                .filter(group -> !group.unified())
                .map(group -> file(group, "tasks"))
                .toList();
    }

    /** Has a line "oom_kill N". */
    public String memoryEvents() {
        return with(CgroupController.MEMORY)
                .map(group -> file(group, group.unified() ? "memory.events" : "memory.oom_control"))
                .orElse("");
    }

    /** Has a line "max N". */
    public String forkEvents() {
        return with(CgroupController.PIDS)
                .map(group -> file(group, "pids.events"))
                .orElse("");
    }

    public String forkLimit() {
        return with(CgroupController.PIDS).map(group -> file(group, "pids.max")).orElse("");
    }

    private Optional<Cgroup> with(CgroupController controller) {
        return groups.stream().filter(group -> group.has(controller)).findFirst();
    }

    private static String file(Cgroup group, String name) {
        return Disk.name(group.folder().resolve(name));
    }
}
