package berth.os;

import berth.model.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** The limits that this process's cgroups set, in v1 or v2. A limit on any ancestor counts. */
record Cgroups(Path root) {
    /** This process's group under each hierarchy, as "ID:CONTROLLERS:PATH" split in three. */
    private List<List<String>> memberships() {
        return Disk.read(root.resolve("proc/self/cgroup")).stream()
                .flatMap(String::lines)
                .map(line -> List.of(line.split(":", 3)))
                .filter(parts -> parts.size() == 3)
                .toList();
    }

    List<String> paths() {
        return memberships().stream().map(List::getLast).toList();
    }

    OptionalLong memoryLimitBytes() {
        return folders("memory")
                .flatMap(folder ->
                        Stream.of("memory.max", "memory.limit_in_bytes").map(folder::resolve))
                .flatMap(file -> Disk.read(file).stream())
                .filter(limit -> limit.matches("\\d{1,18}"))
                .mapToLong(Long::parseLong)
                .min();
    }

    /** The quota in whole CPUs, rounded up. */
    OptionalLong cpuLimit() {
        return folders("cpu")
                .map(folder -> Disk.read(folder.resolve("cpu.max"))
                        .orElseGet(() -> Disk.read(folder.resolve("cpu.cfs_quota_us"))
                                        .orElse("") + " "
                                + Disk.read(folder.resolve("cpu.cfs_period_us")).orElse("")))
                .filter(quota -> quota.matches("\\d{1,18} \\d{1,18}"))
                .map(quota -> Text.split(quota, ' '))
                .mapToLong(quota -> Math.ceilDiv(Long.parseLong(quota.getFirst()), Long.parseLong(quota.getLast())))
                .min();
    }

    /** In a container the group itself may be mounted at the top, so the walk up always ends there. */
    private Stream<Path> folders(String controller) {
        return memberships().stream()
                .filter(parts ->
                        parts.get(1).isEmpty() || Text.split(parts.get(1), ',').contains(controller))
                .flatMap(parts -> {
                    Path top =
                            root.resolve("sys/fs/cgroup").resolve(parts.get(1).isEmpty() ? "" : controller);
                    Path own = top.resolve("." + parts.getLast()).normalize();
                    return Stream.iterate(own, folder -> folder != null && folder.startsWith(top), Path::getParent);
                });
    }
}
