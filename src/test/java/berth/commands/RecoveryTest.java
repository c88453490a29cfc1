package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RecoveryTest {
    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void killingTheServiceLosesNoJobAndHarmsNone() {
        assertThat(lab.out("""
                sbatch -Q --gpus=2 --wrap "$hold; exit 7"
                sbatch -Q --gpus=2 --wrap 'echo $$ >pid.2; sleep 600'
                sbatch -Q --gpus=2 --wrap 'echo $SLURM_JOB_GPUS'
                await 'test -s pid.1 -a -s pid.2'
                crash; touch go; await "gone $(cat pid.1)"
                ended 3; cat slurm-3.out; sacct -nXP -o State,ExitCode
                scancel 2; ended 2; gone $(cat pid.2)
                """)).isEqualTo("0,1\nFAILED|7:0\nRUNNING|0:0\nCOMPLETED|0:0\n");
    }

    @Test
    void commandsThatFollowAJobCarryOn() {
        assertThat(lab.out("""
                sbatch -W --wrap "$hold; exit 3" >a & a=$!; await 'test -s pid.1 -a -s a'
                srun sh -c "$hold; echo srun; exit 4" >b & b=$!; await 'test -s pid.2'
                berth run --wrap "echo before; $hold; echo after; exit 5" >c & c=$!; await 'test -s c'
                crash; touch go
                for each in $a $b $c; do wait $each || echo $?; done; cat a b c
                """)).isEqualTo("3\n4\n5\nSubmitted batch job 1\nsrun\nbefore\nafter\n");
    }

    @Test
    void aCommandWaitsThroughAnyNumberOfRestarts() {
        assertThat(lab.out("""
                sbatch -QW --wrap "$hold; exit 3" 2>&1 & waiting=$!; await 'test -s pid.1'
                for restart in {1..6}; do crash; squeue >/dev/null; sleep 0.2; done
                touch go; wait $waiting || echo $?
                """)).isEqualTo("3\n");
    }

    @Test
    void aServiceThatAJobRestartsOutlivesThatJob() {
        assertThat(lab.out("""
                sbatch -Q --wrap "$hold; srun echo step; berth service status >status"; await 'test -s pid.1'
                crash; touch go; await "gone $(cat pid.1)"; ended 1
                cat slurm-1.out; state 1; test $(service_pid) = $(awk 'NR == 1 { print $4 }' status)
                """)).endsWith("step\nCOMPLETED\n");
    }

    /** A new process namespace is a new boot to berth, and ending it is a power cut. */
    @Test
    void afterARebootJobsAreRequeuedOrFailAsSlurmWould() {
        lab.needRoot();
        assertThat(lab.out("""
                export hold
                unshare --pid --fork --mount-proc bash -c '
                  sbatch -Q --gpus=2 --wrap "echo run \\$SLURM_RESTART_COUNT; $hold"
                  sbatch -Q --gpus=2 --no-requeue --wrap "$hold"
                  sbatch -Q --gpus=4 --wrap true
                  until [[ -s pid.1 && -s pid.2 ]]; do sleep 0.05; done'
                touch go; ended 3; ended 1; sacct -nXP -o State; cat slurm-1.out
                """)).isEqualTo("COMPLETED\nNODE_FAIL\nCOMPLETED\nrun 1\n");
    }

    @Test
    void anOrderlyShutdownRequeuesToo() {
        assertThat(lab.out("""
                sbatch -Q --wrap "echo \\$PPID >shepherd; echo run \\$SLURM_RESTART_COUNT; $hold"; await 'test -s pid.1'
                berth service stop >/dev/null; shepherd=$(cat shepherd); kill $shepherd; await "gone $shepherd"
                touch go; ended 1; state 1; cat slurm-1.out
                """)).isEqualTo("COMPLETED\nrun 1\n");
    }

    @Test
    void aBrokenSiteFileDoesNotLockTheUserOutOfTheirJobs() {
        Lab.Result result = lab.run("""
        sbatch -Q --wrap "$hold"; echo oops >>$BERTH_ON; berth service stop >/dev/null
        sbatch -QW --wrap true; scancel 1; ended 1; state 2
        berth service stop >/dev/null; squeue || echo refused
        """);
        assertThat(result.out()).isEqualTo("COMPLETED\nrefused\n");
        assertThat(result.err()).contains("warning: the last good settings", "berth: error: ", "site.toml, line 9");
    }
}
