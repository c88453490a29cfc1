package berth.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SweepTest extends SweepContract {
    /** {@code limit LINE} adds a line to the top of the site file. */
    private static final String LIMIT = "limit() { sed -i \"1a $1\" $BERTH_ON; }\n";

    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Override
    Lab lab() {
        return lab;
    }

    @Override
    int usualTasks() {
        return 200;
    }

    @Test
    void eachLineIsOneShellCommandWhateverItHolds() {
        lab.write("runs.txt", "\uFEFF#SBATCH -c 3\r\n\r\n# it's a comment\r\n" + """
                echo "$BERTH_LINE:$SLURM_ARRAY_TASK_ID:$SLURM_CPUS_PER_TASK" '$HOME' "it's" \\\r
                  {a,b}\r
                echo 'never closed ;; esac\r
                printf '%s|' $(echo sub) \uDCE9; echo""");
        Lab.Result result = lab.run("berth run --array=%1 --each runs.txt | grep -av runs.txt:6");

        assertThat(result.out()).isEqualTo("4:1:3 $HOME it's a b\nsub|\uDCE9|\n");
        assertThat(result.err()).contains("line 6: echo 'never closed ;; esac\n", "2 COMPLETED, 1 FAILED (1_2)");
    }

    @Test
    void aSplitSweepIsRepairedAsOneAndSoIsItsRepair() {
        Lab.Result result = lab.run(LIMIT + """
                limit 'max_array_size = 4'
                for n in $(seq 8); do echo "test ! -e bad.$n && echo $n >>done"; done >runs.txt
                touch bad.{2,7,8}
                berth run --array=%1 --mem-per-cpu=1G --each runs.txt; xargs <done; berth why last >/dev/null
                rm bad.7 done; mkdir away
                (cd away; berth run --again 1 --failed --mem=2G); xargs <done
                rm done; sed -i 's/test ! -e bad.[28] && //' runs.txt
                berth run --again last --failed --each runs.txt; echo $?; xargs <done
                sacct -nXP -o ReqMem | tail -1
                berth run --again last --failed; echo $?
                """);

        assertThat(result.out()).as(result.err()).isEqualTo("1 3 4 5 6\n7\n0\n2 8\n2G\n0\n");
        assertThat(result.err())
                .contains(
                        "so they are in 3: 1, 2, 3",
                        "only array 3 of a sweep that is in 3",
                        "array 1: 2 COMPLETED, 1 FAILED\n",
                        "array 1,2,3: 5 COMPLETED, 3 FAILED",
                        "has completed, so nothing was queued");
    }

    @Test
    void anyOfTenThousandCommandsCanBeRunAgain() {
        assertThat(lab.out("""
                seq -f 'echo --config configs/base.yaml --seed %g' 10000 | berth run -Q --detach --begin=now+1day --each -
                berth run -Q --again last_9999 --begin=now
                """)).isEqualTo("1\n--config configs/base.yaml --seed 9999\n");
    }

    @Test
    void aSweepOverTheQueuesLimitLeavesNothingQueued() {
        Lab.Result result = lab.run(LIMIT + """
                limit 'max_array_size = 4'; printf '[each_user]\\nmax_submitted = 7\\n' >>$BERTH_ON
                yes 'touch ran' | head -8 | berth run --each -
                sbatch -QH -a 1-3 --wrap true
                yes 'touch ran' | head -6 | berth run --each -; echo $?
                squeue -h -o %F; ls
                """);

        assertThat(result.out()).as(result.err()).isEqualTo("125\n1\n");
        assertThat(result.err()).contains("7 jobs in the queue, and the sweep has 8 tasks", "no task has started");
    }

    @Test
    void aTypoHoldsTheRestUntilTheyAreReleasedOrCancelled() {
        Lab.Result result = lab.run(LIMIT + """
                limit 'max_array_size = 4'; yes '[ -e fixed ]' | head -10 >runs.txt
                berth run --detach --array=%1 --each runs.txt; await 'squeue -h -j 4 -o %r | grep JobHeldUser'
                berth run --attach 1 2>said; echo $?; cat said >&2; touch fixed
                berth run --detach --again 1 --failed >/dev/null
                eval "$(sed -n 's/.*to release them: //p' said)"; echo $?
                await '[[ -z $(squeue -h) ]]'; sacct -nXP -o State | sort | uniq -c | xargs
                """);

        assertThat(result.out()).as(result.err()).isEqualTo("1\n1\n0\n10 COMPLETED 5 FAILED\n");
        assertThat(result.err())
                .contains(
                        "are held",
                        "`scontrol release '2_[3]'`",
                        "berth scancel 1 2 3 4\n",
                        "5 tasks still in the queue",
                        "5 tasks come from several arrays")
                .doesNotContain("nothing holds");
    }

    @Test
    void aTerminalGetsOneBarInPlaceOfTheOutput() {
        lab.needProgram("script");
        String screen = lab.out("""
                TERM=xterm script -qec "berth run --array=1-3%1 --wrap 'echo noise; until [ -e go.\\$SLURM_ARRAY_TASK_ID ]; do sleep 0.05; done'" /dev/null >screen &
                touch go.1; await 'grep "1/3, about" screen'; touch go.{2,3}; wait $!; cat screen
                """);

        assertThat(screen)
                .containsPattern("\r\033\\[K\\[#+\\.+] 1/3, about \\w+ left: 1 PENDING, 1 RUNNING, 1 COMPLETED\r")
                .doesNotContain("noise")
                .endsWith("berth: array 1: 3 COMPLETED\r\n");
    }

    @Test
    void aJobRunsAgainAsItWasUnlessItsMendedScriptIsNamed() {
        Lab.Result result = lab.run("""
                printf '#!/bin/sh\\necho old $SLURM_JOB_NAME "$@"\\n' >job.sh; sbatch -QW -J mine job.sh 'a  b'
                sed -i s/old/new/ job.sh
                berth run -Q --again last; berth run -Q --again last job.sh
                """);

        assertThat(result.out()).isEqualTo("old mine a  b\nnew mine a  b\n");
        assertThat(result.err()).containsOnlyOnce("job.sh differs from what job 1 had");
    }
}
