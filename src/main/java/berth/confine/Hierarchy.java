package berth.confine;

import berth.model.Text;
import berth.os.Disk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A mounted tree of cgroups. Version 1 has one for each controller, version 2 one for all, and a machine may have both.
 *
 * @param controllers those that may be found in it
 * @param top the cgroup that the mount point shows, which in a container need not be "/"
 * @param own the cgroup that this process is in
 */
record Hierarchy(Path mountPoint, boolean unified, Set<CgroupController> controllers, String top, String own) {
    private static final Pattern MOUNT =
            Pattern.compile("(?m)^\\S+ \\S+ \\S+ (\\S+) (\\S+) .* - (cgroup2?) \\S+ (\\S+)$");
    private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");

    /** Those that have a controller for berth, and that show this process's cgroup. */
    static List<Hierarchy> mounted() {
        return parse(
                Disk.read(Path.of("/proc/self/mountinfo")).orElse(""),
                Disk.read(Path.of("/proc/self/cgroup")).orElse(""));
    }

    static List<Hierarchy> parse(String mounts, String memberships) {
        var found = new ArrayList<Hierarchy>();
        Set<CgroupController> left = EnumSet.allOf(CgroupController.class);
        // Version 2 has only what version 1 has left, and is listed last.
        for (String membership : memberships.lines().toList()) {
            List<String> parts = List.of(membership.split(":", 3));
            boolean unified = parts.get(1).isEmpty();
            Set<CgroupController> controllers = unified ? Set.copyOf(left) : named(Text.words(parts.get(1), ','));
            if (!controllers.isEmpty()) {
                mountOf(mounts, unified, controllers, parts.get(2)).ifPresent(hierarchy -> {
                    found.add(hierarchy);
                    left.removeAll(controllers);
                });
            }
        }
        return found;
    }

    static Set<CgroupController> named(Collection<String> names) {
        return Stream.of(CgroupController.values())
                .filter(controller -> names.contains(controller.kernelName()))
                .collect(Collectors.toSet());
    }

    /** Empty if the mount does not show it. */
    Optional<Cgroup> at(String path) {
        return isWithin(path, top)
                ? Optional.of(new Cgroup(
                        Disk.path(Disk.name(mountPoint) + "/" + path.substring(top.length())), unified, controllers))
                : Optional.empty();
    }

    static boolean isWithin(String path, String outer) {
        return !path.startsWith("/..") && (outer.equals("/") || (path + "/").startsWith(outer + "/"));
    }

    /** A later mount may cover an earlier one. */
    private static Optional<Hierarchy> mountOf(
            String mounts, boolean unified, Set<CgroupController> controllers, String own) {
        return MOUNT.matcher(mounts)
                .results()
                .filter(mount -> mount.group(3).equals(unified ? "cgroup2" : "cgroup")
                        && (unified || named(Text.words(mount.group(4), ',')).equals(controllers)))
                .map(mount -> new Hierarchy(
                        Disk.path(unescaped(mount.group(2))), unified, controllers, unescaped(mount.group(1)), own))
                .filter(hierarchy -> isWithin(own, hierarchy.top))
                .reduce((_, later) -> later);
    }

    private static String unescaped(String field) {
        return ESCAPE.matcher(field)
                .replaceAll(code -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 8))));
    }
}
