package berth.confine;

import berth.Lab;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Cgroups of a test's own, below the ones that it is in. They go when it ends, with all that is in them. */
final class TestCgroups implements AfterEachCallback {
    private final List<Cgroup> made = new ArrayList<>();

    /** One name, in every hierarchy. */
    record Group(String name, List<Cgroup> parts) {
        /** A line that moves the shell that runs it there. */
        String entry() {
            return parts.stream()
                    .map(part -> "echo $BASHPID >" + part.folder() + "/cgroup.procs")
                    .collect(Collectors.joining("; "));
        }

        List<String> children() {
            return parts.stream()
                    .flatMap(part -> part.children().stream())
                    .map(Cgroup::name)
                    .toList();
        }
    }

    /** The hierarchy that has the device controller, if there is that of version 1; otherwise that of version 2. */
    static Hierarchy ofDevices() {
        return Hierarchy.mounted().stream()
                .filter(each -> each.controllers().contains(CgroupController.DEVICES))
                .findFirst()
                .orElseThrow();
    }

    /** The one of version 2, even if it has no controller. */
    static Hierarchy unified() throws IOException {
        List<Hierarchy> found = Hierarchy.parse(
                Files.readString(Path.of("/proc/self/mountinfo")),
                Files.readString(Path.of("/proc/self/cgroup")).replaceAll("(?m)^[1-9].*\n", ""));
        Lab.need(!found.isEmpty(), "a mount of cgroup v2");
        return found.getFirst();
    }

    /** Version 2 gives no controller to the children of a cgroup that has processes, as the test's own has. */
    static void needVersion1() {
        List<Hierarchy> all = Hierarchy.mounted();
        Lab.need(
                all.stream()
                                .filter(each -> !each.unified())
                                .filter(each -> Files.isWritable(
                                        each.at(each.own()).orElseThrow().folder()))
                                .count()
                        == CgroupController.values().length,
                "the right to make cgroups of version 1");
    }

    Group make() {
        return make(Hierarchy.mounted());
    }

    Group make(List<Hierarchy> hierarchies) {
        String name = "berth-test-" + UUID.randomUUID();
        var parts = new ArrayList<Cgroup>();
        try {
            for (Hierarchy hierarchy : hierarchies) {
                Cgroup part = hierarchy.at(hierarchy.own()).orElseThrow().child(name);
                made.add(part);
                parts.add(part);
                part.create();
                if (!part.unified()) {
                    new CgroupLimits(List.of(), null, 4096, Set.of()).applyToStep(part);
                }
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return new Group(name, parts);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        made.forEach(Cgroup::destroy);
    }
}
