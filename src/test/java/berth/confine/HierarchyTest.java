package berth.confine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class HierarchyTest {
    private static final String V2 = "30 24 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

    @Test
    void version2HasEveryController() {
        assertThat(own(V2, "0::/system.slice/a b:c.service\n"))
                .containsExactly("/sys/fs/cgroup/system.slice/a b:c.service [CPUSET, MEMORY, PIDS, DEVICES]");
    }

    @Test
    void version2HasOnlyWhatVersion1Leaves() {
        String mounts = """
                31 30 0:27 / /cg/unified rw - cgroup2 cgroup2 rw
                32 30 0:28 / /cg/systemd rw - cgroup cgroup rw,xattr,name=systemd
                33 30 0:29 / /cg/cpuset\\040and\\040memory rw - cgroup cgroup rw,cpuset,memory
                34 30 0:30 / /cg/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct
                """;
        assertThat(own(mounts, "3:cpu,cpuacct:/\n2:cpuset,memory:/a\n1:name=systemd:/b\n0::/c\n"))
                .containsExactly("/cg/cpuset and memory/a [CPUSET, MEMORY]", "/cg/unified/c [PIDS, DEVICES]");
    }

    @Test
    void aContainerMayShowOnlyItsOwnPart() {
        String mount = "40 30 0:29 /docker/ab /sys/fs/cgroup/pids ro master:9 - cgroup cgroup rw,pids\n";
        assertThat(own(mount, "1:pids:/docker/ab/x\n")).containsExactly("/sys/fs/cgroup/pids/x [PIDS]");
        assertThat(own(mount, "1:pids:/docker/abc\n")).isEmpty();
        assertThat(own(V2, "0::/../elsewhere\n")).isEmpty();
    }

    private static List<String> own(String mounts, String memberships) {
        return Hierarchy.parse(mounts, memberships).stream()
                .map(each -> each.at(each.own()).orElseThrow())
                .map(group -> group.folder() + " "
                        + group.controllers().stream().sorted().toList())
                .toList();
    }
}
