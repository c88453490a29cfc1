package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the scheduler's own tests cannot show: its timers, its signals and its state, through the real commands. */
class SchedulingTest {
    private static final String PARTITIONS = """
            cat >>$BERTH_ON <<'END'
            [[partitions]]
            name = "main"
            tier = 2
            [[partitions]]
            name = "spare"
            preemption = "requeue"
            grace_seconds = 600
            END
            """;

    private static final String MAIL = """
            printf '#!/bin/sh\\necho "$*" >>%s/mail\\n' "$PWD" >mailer; chmod +x mailer
            sed -i "1a mail_program = '$PWD/mailer'" $BERTH_ON
            """;

    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void aPipelineOfArraysSurvivesACrash() {
        assertThat(lab.out("""
                first=$(sbatch --parsable --array=1-3%2 --wrap "$hold; echo \\$SLURM_ARRAY_TASK_ID >part\\$SLURM_ARRAY_TASK_ID")
                second=$(sbatch --parsable --array=1-3 -d aftercorr:$first -o %A_%a.out --wrap 'cat part$SLURM_ARRAY_TASK_ID')
                last=$(sbatch --parsable -d afterok:$second -o all --wrap "cat ${second}_?.out")
                await 'test $(ls pid.* | wc -l) = 2'; crash; touch go; ended $last; cat all
                """)).isEqualTo("1\n2\n3\n");
    }

    @Test
    void aJobBeginsWithNoCommandToWakeTheService() {
        assertThat(lab.out("""
                begin=$(($(date +%s) + 3))
                sbatch -Q --begin=$(date -d @$begin +%FT%T) --wrap "echo \\$((\\$(date +%s) >= $begin))"
                await 'test -s slurm-1.out'; cat slurm-1.out
                """)).isEqualTo("1\n");
    }

    @Test
    void aPreemptedJobSavesItsWorkAndResumes() {
        lab.write("job.sh", """
                #!/bin/bash
                #SBATCH -p spare --gpus=4 --signal=B:USR1 --open-mode=append -o log
                [[ -z $SLURM_RESTART_COUNT ]] || exec echo resumed
                trap 'echo saved; exit' USR1
                echo started; while sleep 0.05; do :; done
                """);
        assertThat(lab.out(PARTITIONS + """
                sbatch -Q job.sh; await 'test -s log'
                sbatch -QW --gpus=1 -o log --open-mode=append --wrap 'echo urgent'; ended 1
                cat log; sacct -nXPD -j 1 -o State
                """)).isEqualTo("started\nsaved\nurgent\nresumed\nPREEMPTED\nCOMPLETED\n");
    }

    @Test
    void drainsReservationsAndPastUseOutlastTheService() {
        assertThat(lab.out("""
                sbatch -QW -c 64 --wrap 'sleep 0.1'
                scontrol create reservation=class starttime=now+1day duration=60 nodes=box users=$(id -un) >/dev/null
                scontrol update node=box state=drain reason=fans; crash
                sinfo -h -o '%t %E' 2>/dev/null; scontrol show reservation | grep -c Name=class
                sshare -nP -U -o RawUsage | awk '$1 > 5 { print "charged" }'
                """)).isEqualTo("drain fans\n1\ncharged\n");
    }

    @Test
    void mailGoesThroughTheChosenProgram() {
        assertThat(lab.out(MAIL + """
                sbatch -QW -J 'a; $b' --mail-type=ALL --mail-user=me@example.org --wrap 'exit 3' || true
                sbatch -QW --array=1-3 --mail-type=END --mail-user=me --wrap true
                await 'grep Summary mail'; sed -E 's/[0-9:]{8}/TIME/' mail
                """)).isEqualTo("""
                -s Slurm Job_id=1 Name=a; $b Began, Queued time TIME me@example.org
                -s Slurm Job_id=1 Name=a; $b Failed, Run time TIME, FAILED, ExitCode 3 me@example.org
                -s Slurm Array Summary Job_id=2_* (2) Name=wrap Ended, COMPLETED, ExitCode [0-0] me
                """);
        assertThat(lab.run("sbatch --mail-type=END --mail-user=-Xfile --wrap true")
                        .err())
                .contains("takes an address");
        assertThat(lab.run("rm mailer; sbatch --mail-type=END --wrap true").err())
                .contains("warning: no mail will be sent");
    }

    @Test
    void aJobsOwnRequeueOrCancelSucceedsThoughItBringsTerm() {
        assertThat(lab.out("""
        printf '#!/bin/sh\\ntrap : TERM\\n[ -n "$SLURM_RESTART_COUNT" ] || { $1 $SLURM_JOB_ID; echo $? >>statuses; }\\n' >job.sh
        sed -i 's/kill_wait_seconds = 1/kill_wait_seconds = 60/' $BERTH_ON
        for round in {1..10}; do sbatch -Q job.sh 'scontrol requeue'; sbatch -Q job.sh scancel; done
        await '[[ -z $(squeue -h) ]]'; uniq -c statuses | xargs
        """)).isEqualTo("20 0\n");
    }
}
