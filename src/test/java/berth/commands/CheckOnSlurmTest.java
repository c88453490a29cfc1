package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CheckOnSlurmTest {
    @RegisterExtension
    final Lab lab = Lab.onSlurm();

    @Test
    void slurmJudgesWhatBerthCannot() {
        lab.write("job.sh", "#!/bin/sh\n#SBATCH -t 5 -c 2\ntrue\n");
        Lab.Result clean = lab.run("berth check job.sh");
        assertThat(clean.status()).isZero();
        assertThat(clean.out()).contains("job.sh: no findings", "CPUs        2", "memory      -");
        assertThat(clean.err()).contains("does not tell its partitions");

        Lab.Result refused = lab.run("berth check job.sh -p elsewhere");
        assertThat(refused.status()).isOne();
        assertThat(refused.out()).startsWith("error[refused]").contains("elsewhere");
    }
}
