package berth.faults;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The way out that the message names. {@code SalvageTest} has the many kinds of damage. */
class DamageTest {
    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void aDamagedDatabaseIsLeftAsItIsUntilItIsRecovered() {
        Lab.Result result = lab.run("""
                set -e
                sbatch -QW --wrap 'exit 0'; sbatch -Q --gpus=4 --wrap "$hold; exit 7"; sbatch -Q --gpus=4 --wrap 'echo waited'
                await 'test -s pid.2'; await "grep 'echo waited' $BERTH_HOME/*/*/jobs.db"
                scontrol update job=3 comment=lastword; berth service stop >/dev/null
                state=$(dirname $BERTH_HOME/*/*/jobs.db); sums() { (cd $1; cksum jobs.db jobs.db-wal); }
                grep -q lastword $state/jobs.db
                dd if=/dev/zero of=$state/jobs.db bs=4096 seek=2 count=1 conv=notrunc status=none; before=$(sums $state)
                berth doctor >found || grep -c '^problem  *database .*berth service recover' found
                sbatch --wrap true || echo refused; test "$(sums $state)" = "$before"
                berth service recover >said; test "$(sums $state/damaged-*)" = "$before"; head -1 said
                touch go; ended 2,3; sacct -nXP -o State,ExitCode; cat slurm-3.out
                """);
        assertThat(result.out()).isEqualTo("""
                1
                refused
                saved 1 ended job, and 2 waiting or running
                COMPLETED|0:0
                FAILED|7:0
                COMPLETED|0:0
                waited
                """);
        assertThat(result.err())
                .contains("jobs.db", "run `berth service recover`")
                .doesNotContain("\tat ");
    }
}
