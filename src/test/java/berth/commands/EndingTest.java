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

    /** Slurm's shortest limit is a minute, so everything that needs one is here. */
    @Test
    void timeLimitsAndTheirWarningsHoldEvenWithNoService() {
        lab.write("listen.sh", """
                #!/bin/bash
                trap "echo $1 >>warned.$SLURM_JOB_ID" USR1
                [[ $1 == step ]] || srun ./listen.sh step &
                echo $$ >$1.$SLURM_JOB_ID
                while :; do sleep 0.2 & wait $!; done
                """);
        Lab.Result result = lab.run("""
                chmod +x listen.sh
                sbatch -Q -t 1 --wrap "$hold"; await 'test -s pid.1'; scontrol update job=1 TimeLimit=5
                sbatch -Q -t 1 --signal=USR1@20 listen.sh script
                sbatch -Q -t 1 --signal=B:USR1@20 listen.sh script
                sbatch -Q -t 5 --wrap "$hold"; await 'test -s pid.4 -a -s step.2 -a -s step.3'
                scontrol update job=4 TimeLimit=1
                salloc -t 1 -K sh -c 'touch in; exec sleep 200' 2>said & await 'test -e in'
                crash; await "gone $(cat pid.4) && gone $(cat script.2) && gone $(cat script.3)"; wait $!
                ended 2,3,4,5; sacct -nXP -o State; cat warned.2 warned.3; grep -c 'exceeded its time limit' said
                grep -c 'DUE TO TIME LIMIT' slurm-2.out
                berth run --attach 4
                """);
        assertThat(result.status()).isEqualTo(124);
        assertThat(result.out())
                .startsWith("RUNNING\n" + "TIMEOUT\n".repeat(4) + "step\nscript\n1\n2\n")
                .contains("DUE TO TIME LIMIT ***");
        assertThat(result.err()).contains("TIMEOUT (signal 15) after 00:01:0");
    }

    @Test
    void aSignalReachesThoseThatItNames() {
        lab.write("job.sh", """
                #!/bin/bash
                for signal in USR1 USR2 ALRM; do trap "echo $signal ${1:-script} >>heard" $signal; done
                [[ $1 ]] || srun ./job.sh step &
                touch ${1:-script}
                while :; do sleep 0.05 & wait $!; done
                """);
        assertThat(lab.out("""
                chmod +x job.sh; sbatch -Q job.sh; await 'test -e step -a -e script'
                heard() { await "[[ \\$(wc -l <heard) == $1 ]]"; }
                scancel -s USR1 1; heard 1; scancel -b -s USR2 1; heard 2; scancel -s ALRM 1.0; heard 3; cat heard
                """)).isEqualTo("USR1 step\nUSR2 script\nALRM step\n");
    }

    @Test
    void aRequeueIsAnnouncedAndOnlyAppendingKeepsTheEarlierOutput() {
        lab.write("job.sh", """
                #!/bin/sh
                echo run ${SLURM_RESTART_COUNT:-0}
                [ $SLURM_RESTART_COUNT ] || srun sh -c 'scontrol requeue $SLURM_JOB_ID; sleep 100'
                """);
        assertThat(lab.out("""
                sbatch -Q -o kept --open-mode=append job.sh; sbatch -Q -o fresh job.sh
                await 'grep "run 1" kept && grep "run 1" fresh'
                grep -oE '^run .|(JOB|STEP) 1.* DUE TO JOB REQUEUE' kept | cut -c1-5 | sort; cat fresh
                """)).isEqualTo("JOB 1\nSTEP \nrun 0\nrun 1\nrun 1\n");
    }

    @Test
    void aKilledShepherdTakesItsJobWithIt() {
        assertThat(lab.out("""
                sbatch -Q --wrap "echo \\$PPID >shepherd; $hold"; await 'test -s pid.1'
                kill -9 $(cat shepherd); ended 1; gone $(cat pid.1); state 1
                """)).isEqualTo("NODE_FAIL\n");
    }
}
