package berth.confine;

import java.util.Locale;

/** What a cgroup can limit. Version 2 has no controller for devices, and runs a program instead. */
enum CgroupController {
    CPUSET,
    MEMORY,
    PIDS,
    DEVICES;

    String kernelName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
