package berth.advice.adapt;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.modules.Lmod;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Through the real commands. */
class AdaptedRunTest {
    private static final String FOREIGN = """
            #!/bin/bash
            #SBATCH -p booster
            #SBATCH -A proj --qos=t4
            #SBATCH -t 5
            set -e
            module purge
            module load cuda/11.99 site-tools
            echo "line $LINENO in $SLURM_JOB_PARTITION with $1 and ${LOADEDMODULES-none}"
            """;

    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    @Test
    void itRunsWhereThereAreNoModulesAndLeavesTheFileAlone() {
        lab.write("job.sh", FOREIGN);

        Lab.Result result = lab.run("unset MODULEPATH LOADEDMODULES; berth run --adapt job.sh argument");

        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out()).matches("line 8 in \\S+ with argument and none\n");
        assertThat(result.err())
                .contains("line 3: dropped --qos=t4", "line 7: dropped module load cuda/11.99 site-tools");
        assertThat(lab.out("cat job.sh")).isEqualTo(FOREIGN);
    }

    @Test
    void onABundledSiteAModuleIsMappedAndAGpuJobFindsGpus() {
        Lab.need(Lmod.find(Map.of()).isPresent(), "Lmod");
        lab.write("job.sh", FOREIGN);

        Lab.Result result = lab.run("""
                export BERTH_ON=nvidia-mix
                berth run --adapt --gres=gpu:l40s:1 job.sh argument; status=$?
                berth service stop >&2; exit $status
                """);

        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out()).matches("line 8 in gpu with argument and cuda/11\\.[^:]+\n");
        assertThat(result.err())
                .contains(
                        "line 7: dropped module site-tools", "command line: changed --gres=gpu:l40s:1 to --gres=gpu:1");
    }

    @Test
    void eachRefusalOfAForeignNameMentionsIt() {
        lab.write("job.sh", "#!/bin/sh\n#SBATCH -p booster\ntrue\n");

        for (String command : List.of("berth check job.sh", "berth run job.sh", "berth run --no-check job.sh")) {
            Lab.Result result = lab.run(command + " 2>&1");
            assertThat(result.status()).as(command).isNotZero();
            assertThat(result.out()).as(command).contains("booster", "berth run --adapt");
        }
        assertThat(lab.run("sbatch job.sh").err())
                .containsSubsequence(
                        "Batch job submission failed: Invalid partition name specified\n", "berth run --adapt");
        assertThat(lab.run("srun -p booster true").err()).contains("booster").doesNotContain("--adapt");
        assertThat(lab.run("sbatch --mem=900T --wrap true").err())
                .contains("Memory")
                .doesNotContain("--adapt");
    }
}
