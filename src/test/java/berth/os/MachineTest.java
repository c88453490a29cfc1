package berth.os;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Core;
import berth.model.User;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MachineTest {
    private static final User USER = new User("user", 1000, "user", 1000);

    @TempDir
    Path root;

    @BeforeEach
    void fourCoresOfTwoThreadsAnd64G() throws IOException {
        write("proc/self/status", "Name:\tjava\nCpus_allowed_list:\t0-15");
        write("proc/meminfo", "MemTotal:       67108864 kB");
        write("sys/devices/system/cpu/online", "0-7");
        for (int cpu = 0; cpu < 8; cpu++) {
            write("sys/devices/system/cpu/cpu" + cpu + "/topology/thread_siblings_list", cpu % 4 + "," + (cpu % 4 + 4));
        }
    }

    @Test
    void coresAreThoseOnlineAndInTheAffinityMask() throws IOException {
        assertThat(new Machine(root).cores()).hasSize(4);
        assertThat(new Machine(root).memory()).hasToString("64G");
        write("proc/self/status", "Cpus_allowed_list:\t1-2,5");
        assertThat(new Machine(root).cores()).containsExactly(new Core(List.of(1, 5)), new Core(List.of(2)));
    }

    @Test
    void theTightestCgroupV2AncestorCounts() throws IOException {
        write("proc/self/cgroup", "0::/a/b");
        write("sys/fs/cgroup/a/b/memory.max", "max");
        write("sys/fs/cgroup/a/memory.max", "2147483648");
        write("sys/fs/cgroup/a/b/cpu.max", "250000 100000");
        write("sys/fs/cgroup/a/cpu.max", "max 100000");
        assertThat(new Machine(root).memory()).hasToString("2G");
        assertThat(new Machine(root).cores()).containsExactly(new Core(List.of(0, 4)), new Core(List.of(1)));
    }

    @Test
    void aContainersCgroupV1IsMountedAtTheTop() throws IOException {
        write("proc/self/cgroup", "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "1073741824");
        write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000");
        write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
        assertThat(new Machine(root).memory()).hasToString("1G");
        assertThat(new Machine(root).cores()).containsExactly(new Core(List.of(0)));
    }

    @Test
    void aUserManagerEndsAtLogoutUnlessItLingers() throws IOException {
        write("proc/self/cgroup", "0::/user.slice/user-1000.slice/user@1000.service/app.slice/terminal.scope");
        assertThat(logoutWarning()).get().asString().contains("loginctl enable-linger");
        write("var/lib/systemd/linger/user", "");
        assertThat(logoutWarning()).isEmpty();
    }

    @Test
    void aSessionEndsAtLogoutOnlyIfLogindSaysSo() throws IOException {
        write("proc/self/cgroup", "0::/user.slice/user-1000.slice/session-4.scope");
        write("etc/systemd/logind.conf", "[Login]\n#KillUserProcesses=no\n#KillOnlyUsers=\n#KillExcludeUsers=root");
        assertThat(logoutWarning()).isEmpty();
        write("etc/systemd/logind.conf.d/10-kill.conf", "[Login]\nKillUserProcesses = yes");
        assertThat(logoutWarning()).get().asString().contains("systemd-run --user --scope");
        write("etc/systemd/logind.conf.d/20-spare.conf", "[Login]\nKillExcludeUsers=root user");
        assertThat(logoutWarning()).isEmpty();
    }

    private Optional<String> logoutWarning() {
        return new Logout(new Machine(root), USER).warning();
    }

    private void write(String name, String content) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), content + "\n");
    }
}
