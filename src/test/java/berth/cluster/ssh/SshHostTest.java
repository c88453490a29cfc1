package berth.cluster.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.Lab;
import berth.cluster.RealPrograms;
import berth.engine.Host;
import berth.engine.LocalHost;
import berth.model.Caller;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The far side's scripts, held to what {@link LocalHost} says of the same files. A shell stands in for ssh. */
class SshHostTest {
    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    private final Host near = new LocalHost();

    private Host far(String shell) {
        lab.write(
                "ssh",
                "#!/bin/sh\ncase $* in -G* | *'-O check'*) exit ;; esac\nfor last; do :; done\nexec sh -c \"$last\"\n");
        lab.out("chmod +x ssh");
        var variables = Map.of(
                "PATH",
                lab.folder() + ":/usr/bin:/bin",
                "HOME",
                lab.home().toString(),
                "XDG_RUNTIME_DIR",
                lab.home().toString(),
                "SHELL",
                shell,
                "STALE",
                "1");
        var caller = new Caller(List.of(), variables, "/", 0, 0, new Caller.Terminals(false, false, false), List.of());
        var connection =
                new Connection(SshTarget.parse("ssh://anywhere"), new RealPrograms(Lab.RELEASE, caller), _ -> {});
        return new SshLoginNode(connection, near, _ -> {}).files();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/bin/sh", "/bin/bash"})
    void bothHostsAgree(String shell) throws IOException {
        Host far = far(shell);
        String folder = lab.folder() + "/a 'b'\n$(c)";
        String file = folder + "/-\uDCFF*";
        byte[] content = new byte[100_000];
        new Random(1).nextBytes(content);
        far.write(file, content);
        far.write(folder + "/.empty", new byte[0]);
        List<String> paths = List.of(file, folder, folder + "/.empty", folder + "/no/such", "/dev/null");

        assertThat(near.read(file, 1 << 20)).isEqualTo(content);
        assertThat(far.read(file, 999)).isEqualTo(near.read(file, 999));
        assertThatThrownBy(() -> far.read(folder + "/none", 1)).hasMessage("No such file or directory");
        assertThat(far.inspectAll(paths)).isEqualTo(near.inspectAll(paths));
        assertThat(far.list(folder)).isEqualTo(near.list(folder)).hasSize(2);
        assertThat(far.readAll(paths, 50)).hasSize(2).usingRecursiveComparison().isEqualTo(near.readAll(paths, 50));
        for (String path : paths) {
            assertThat(far.piece(path, 70_000, 500))
                    .usingRecursiveComparison()
                    .isEqualTo(near.piece(path, 70_000, 500));
        }
        assertThat(far.user()).isEqualTo(near.user());

        for (Host host : List.of(near, far)) {
            var echo = new Host.Command(
                    List.of("/bin/sh", "-c", "echo \"$PWD|$A|$STALE|$0\"; echo e >&2; exit 3", "\uDCFF'"),
                    Map.of("A", "x\n'y"),
                    folder,
                    Duration.ofMinutes(1));
            assertThat(host.run(echo)).contains(new Host.Reply(3, folder + "|x\n'y||\uDCFF'\n", "e\n"));
            assertThat(host.run(new Host.Command(List.of("/bin/sleep", "600"), Map.of(), "", Duration.ofMillis(100))))
                    .isEmpty();
        }
    }
}
