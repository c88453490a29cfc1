package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SrunTest {
    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void aloneItIsAJobWithTheCallersStreams() {
        assertThat(
                        lab.run(
                                "echo in | srun --gres=gpu:2 sh -c 'cat; echo $SLURM_STEP_ID $SLURM_STEP_GPUS $SLURM_NTASKS; exit 4'"))
                .satisfies(result -> {
                    assertThat(result.out()).isEqualTo("in\n0 0,1 1\n");
                    assertThat(result.err()).endsWith("srun: error: box: task 0: Exited with exit code 4\n");
                    assertThat(result.status()).isEqualTo(4);
                });
        assertThat(lab.run("srun nonesuch").status()).isEqualTo(2);
        assertThat(lab.run("srun sh -c 'kill -9 $$'").err()).endsWith("task 0: Killed\n");
    }

    @Test
    void stepsShareTheJobsGpusAndWaitForThem() {
        assertThat(lab.out("""
                sbatch -Q -n 3 --gpus=2 -o log --wrap '
                  for i in 1 2 3; do srun -n1 --exact --gres=gpu:1 sh -c "echo gpu \\$SLURM_STEP_GPUS; until [ -e go ]; do sleep 0.05; done" & done
                  wait; srun -n1 --gres=gpu:3 true'
                await 'grep "temporarily disabled" log && [[ $(grep -c ^gpu log) == 2 ]]'
                grep ^gpu log | sort; touch go; ended 1; grep -c ^gpu log; grep -c 'the job has 3 tasks on 1 node' log
                """)).isEqualTo("gpu 0\ngpu 1\n3\n1\n");
    }

    @Test
    void signalsReachTheTask() {
        assertThat(lab.out("""
                srun sh -c "trap 'echo caught; exit 5' USR1; $hold" &
                await 'test -e pid.1'; kill -USR1 $!; wait $! || echo $?
                """)).isEqualTo("caught\n5\n");
    }

    @Test
    void itsJobEndsWithItWhetherRunningOrWaiting() {
        assertThat(lab.out("""
                srun --gpus=4 sh -c "$hold" & running=$!
                await 'test -e pid.1'
                srun --gpus=1 true 2>said & waiting=$!
                await 'grep "job 2 queued and waiting for resources" said'
                kill -9 $waiting; ended 2; kill -9 $running; ended 1
                gone $(cat pid.1); sacct -nXP -o State | cut -c1-9
                """)).isEqualTo("CANCELLED\nCANCELLED\n");
    }
}
