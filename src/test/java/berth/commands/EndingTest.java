package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EndingTest {
    /** Ignores TERM, has no parent, and is in a session of its own. */
    private static final String DAEMON = """
            (setsid env -i sh -c 'trap "" TERM; echo $$ >daemon; while [ -e daemon ]; do sleep 0.1; done' &)
            until [ -s daemon ]; do sleep 0.05; done
            """;

    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void theNextJobGetsTheGpusOnlyWhenEveryProcessOfTheLastIsGone() {
        lab.write("job.sh", "#!/bin/sh\n" + DAEMON);
        assertThat(lab.out("""
                sbatch -Q --gpus=4 job.sh
                sbatch -QW --gpus=1 --wrap 'test -e /proc/$(cat daemon) || echo gone'
                cat slurm-2.out; state 1
                """)).isEqualTo("gone\nCOMPLETED\n");
    }

    @Test
    void scancelSendsTermToEveryProcessOnceAndThenKill() {
        lab.write("job.sh", "#!/bin/sh\n" + DAEMON + """
                srun sh -c 'trap "echo step >>terms" TERM; touch ready; while :; do sleep 0.05; done' &
                trap 'echo script >>terms' TERM
                touch armed
                while :; do sleep 0.05; done
                """);
        assertThat(lab.out("""
                sed -i 's/kill_wait_seconds = 1/kill_wait_seconds = 4/' $BERTH_ON
                sbatch -Q job.sh; await 'test -e ready -a -e armed'
                scancel 1; ended 1
                gone $(cat daemon); sort terms; sacct -nP -o JobID,ExitCode
                """)).isEqualTo("script\nstep\n1|0:0\n1.batch|0:9\n1.0|0:9\n");
    }

    /** Slurm's shortest limit is a minute. */
    @Test
    void theTimeLimitHoldsEvenWithNoService() {
        Lab.Result result = lab.run("""
                sbatch -Q -t 0:01 --wrap "$hold"; await 'test -s pid.1'
                crash; await "gone $(cat pid.1)"
                berth run --attach 1
                """);
        assertThat(result.status()).isEqualTo(124);
        assertThat(result.out()).contains("DUE TO TIME LIMIT ***");
        assertThat(result.err()).contains("job 1 TIMEOUT (signal 15) after 00:01:0");
    }

    @Test
    void aKilledShepherdTakesItsJobWithIt() {
        assertThat(lab.out("""
                sbatch -Q --wrap "echo \\$PPID >shepherd; $hold"; await 'test -s pid.1'
                kill -9 $(cat shepherd); ended 1; gone $(cat pid.1); state 1
                """)).isEqualTo("NODE_FAIL\n");
    }
}
