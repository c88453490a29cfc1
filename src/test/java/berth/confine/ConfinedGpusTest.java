package berth.confine;

import static org.assertj.core.api.Assertions.assertThat;

import berth.SharedLab;
import berth.StandInGpus;
import berth.SysfsTree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Four stand-in GPUs, whose files are real devices of a number that no driver takes. */
class ConfinedGpusTest {
    /** Prints the GPUs whose files the kernel lets this process open. It then finds no driver behind them. */
    private static final String OPENS = """
            #!/bin/sh
            for n in 0 1 2 3; do cat %s/dev/nvidia$n 2>&1 | grep -q 'No such device' && printf $n; done; echo
            """;

    @RegisterExtension
    final SharedLab server = new SharedLab();

    @RegisterExtension
    final TestCgroups cgroups = new TestCgroups();

    private Path root;

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void jobsAndLoginsOpenOnlyTheirOwn(int version) throws IOException {
        TestCgroups.needVersion1();
        Hierarchy hierarchy = version == 1 ? TestCgroups.ofDevices() : TestCgroups.unified();
        TestCgroups.Group logins = cgroups.make(List.of(hierarchy));
        String loginsPath = Path.of(hierarchy.own(), logins.name()).toString();
        String settings = plugIn();
        server.configure(settings + "[confinement]\noutside_gpus = [0]\nfenced_cgroups = [\"" + loginsPath + "\"]\n");
        // In the test's own mount namespace. The service then has only version 2 for devices.
        server.out((version == 1 ? "" : "umount " + TestCgroups.ofDevices().mountPoint() + "; ") + "serve");
        String opens = root + "/opens";

        assertThat(server.out("ada", """
                sbatch -Q --gres=shard:1 --mem=50M --wrap "OPENS >shard; $hold"
                await 'read <shard'
                cat shard
                job -G2 -c1 --mem=900M --wrap 'OPENS; echo $CUDA_VISIBLE_DEVICES of $SLURM_JOB_GPUS
                  srun -O -n2 -l --gpu-bind=map_gpu:1,0 printenv CUDA_VISIBLE_DEVICES | sort
                  srun -O -n2 --gpu-bind=single:1 env -u CUDA_VISIBLE_DEVICES OPENS'
                salloc -Q --mem=50M srun OPENS
                cancel 1
                """.replace("OPENS", opens)))
                .isEqualTo("1\n23\n0,1 of 2,3\n0: 1\n1: 0\n23\n23\n\n");
        assertThat(server.run("ada", "sbatch -G4 --wrap true").status()).isEqualTo(1);

        String login = logins.entry() + "; as bob " + opens;
        assertThat(server.out(logins.entry() + "; as bob berth doctor || true; " + login))
                .contains("and 3 GPUs", "gpus, enforced", "(cgroup v" + version + ")", "can open only GPU 0;")
                .endsWith("\n0\n");
        if (version == 1) {
            commandsInAJobCountFromZero();
            server.configure(settings).out("scontrol reconfigure");
        } else {
            assertThat(server.out(logins.entry() + "; " + opens)).as("root's").isEqualTo("0123\n");
            assertThat(server.out("crash; " + login)).isEqualTo("0\n");
            UndoLog.remove(server.folders().state());
        }
        assertThat(server.out(login)).isEqualTo("0123\n");
    }

    private void commandsInAJobCountFromZero() {
        assertThat(server.out("ada", """
                srun -G2 -c1 --mem=900M berth device list --json | tr -d ' \\n' | grep -oE '"index":[0-9]+|GPU-0000000[0-9]-' | head -2
                srun -G2 -c1 --mem=900M sh -c 'SLURM_STEP_GPUS=2 BERTH_FSROOT=%s \\
                  env -u CUDA_VISIBLE_DEVICES berth pin printenv CUDA_VISIBLE_DEVICES'
                """.formatted(root))).isEqualTo("\"index\":0\nGPU-00000001-\n1\n");
    }

    /** Returns the setting that leads to the files. */
    private String plugIn() {
        server.withGpus(4);
        root = server.root().folder().resolve("machine");
        var tree = new SysfsTree(root, 1, 1, Runtime.getRuntime().availableProcessors(), 1);
        for (int gpu = 0; gpu < 4; gpu++) {
            tree.nvidia(0xa0 + 2 * gpu, 0, gpu, "NVIDIA A100-SXM4-40GB");
            StandInGpus.set(server.root(), gpu + "/bus_id", "0000:%02x:00.0".formatted(0xa0 + 2 * gpu));
        }
        tree.write("opens", OPENS.formatted(root));
        server.out("""
                chmod -R a+rX,go-w machine; chmod +x machine/opens
                for n in 0 1 2 3; do rm machine/dev/nvidia$n; mknod -m 666 machine/dev/nvidia$n c 60 $((300 + n)); done
                """);
        return "device_root = \"" + root + "\"\n";
    }
}
