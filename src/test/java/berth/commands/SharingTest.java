package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.SharedLab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SharingTest {
    @RegisterExtension
    final SharedLab server = new SharedLab();

    @Test
    void jobsRunAsTheirOwners() {
        server.withGpus(2).start("");
        assertThat(server.out(
                        "ada", "job -G1 --wrap 'id; echo $SLURM_JOB_USER $CUDA_VISIBLE_DEVICES'; stat -c %U job-*"))
                .isEqualTo("uid=61001(ada) gid=61001(ada) groups=61001(ada),60001(lab)\nada 0\nada\n");
        assertThat(server.out("4321", "srun id; salloc -Q srun id -u"))
                .isEqualTo("uid=4321 gid=4321 groups=4321\n4321\n");
        assertThat(server.out("bob", "berth run -- id -un")).isEqualTo("bob\n");
        assertThat(server.out("sacct -nXP -o User")).isEqualTo("ada\n4321\n4321\nbob\n");
    }
}
