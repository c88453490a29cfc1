package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunTest {
    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void itShowsTheOutputAndASummaryAndExitsWithTheJobsCode() {
        Lab.Result result =
                lab.run("berth run --gpus=2 -e errors -- sh -c 'echo \"$1\"; echo bad >&2; exit 7' - 'a  $b'");
        assertThat(result.status()).isEqualTo(7);
        assertThat(result.out()).isEqualTo("a  $b\n");
        assertThat(result.err())
                .contains(
                        "started on simulated box with 1 CPU, 1G of memory and 2 simulated GPUs (indices 0,1)",
                        "\nbad\n")
                .containsPattern(
                        "job 1 FAILED \\(exit code 7\\) after [\\d.]+ s; CPU [\\d.]+ s; peak memory [\\d.]+ MB");
    }

    @Test
    void theSummaryMeasuresTheJobsOwnMemory() {
        lab.needProgram("python3");
        assertThat(lab.run("berth run -- python3 -c 'x = b\"1\" * 300 * 2**20'").err())
                .containsPattern("peak memory 3\\d\\d\\.\\d MB");
    }

    @Test
    void aSignalGives128PlusItsNumberAndARefusal125() {
        assertThat(lab.run("berth run -- sh -c 'kill -USR1 $$'").status()).isEqualTo(138);
        assertThat(lab.run("berth run --gpus=5 -- true").status()).isEqualTo(125);
        assertThat(lab.run("berth run --det -- true").status()).isEqualTo(125);
        assertThat(lab.run("berth run -- nonesuch").err()).contains("nonesuch: it is not on the job's PATH");
        assertThat(lab.run("berth run python3 x.py").err()).contains("berth run -- python3");
        assertThat(lab.run("mkdir d; cd d; rmdir ../d; berth run -- true").err())
                .contains("has been deleted")
                .hasLineCount(1);
        assertThat(lab.run("berth run --attach 99").err())
                .isEqualTo("berth: error: there is no job 99 on this target\n");
    }

    @Test
    void pythonsOutputAppearsWhileItRuns() {
        lab.needProgram("python3");
        assertThat(lab.out("""
                berth run -- python3 -c 'import os, time
                print("early")
                while not os.path.exists("go"): time.sleep(0.05)' >seen &
                await 'grep early seen'; touch go; wait $!; cat seen
                """)).isEqualTo("early\n");
    }

    @Test
    void itSaysWhyItWaitsAndNeverShowsAnEarlierJobsOutput() {
        assertThat(lab.out("""
                echo stale >log
                sbatch -Q --gpus=3 --wrap "$hold"
                berth run --gpus=2 -o log -- echo fresh 2>said &
                await 'grep waiting said'; touch go; wait $!; head -1 said
                """)).isEqualTo("fresh\nberth: job 2 is waiting: it needs 2 GPUs (1 free)\n");
    }

    @Test
    void aDetachedJobCanBeFollowedWhileItRunsOrAfter() {
        assertThat(lab.out("""
                berth run --detach --wrap "echo one; $hold; echo two; exit 3"
                berth run --attach 1 >seen &
                await 'grep one seen'; touch go; wait $! || echo $?; cat seen
                berth run --attach 1 || echo $?
                """)).isEqualTo("1\n3\none\ntwo\none\ntwo\n3\n");
    }

    @ParameterizedTest
    @CsvSource({"INT, 130, CANCELLED", "TERM, 143, CANCELLED", "HUP, 129, RUNNING"})
    void withNoTerminalASignalCancelsAndAHangUpDetaches(String signal, int status, String state) {
        assertThat(lab.out("""
                berth run --wrap "$hold" >/dev/null &
                await 'test -e pid.1'; kill -SIGNAL $!; wait $! || echo $?; state 1
                """.replace("SIGNAL", signal))).startsWith(status + "\n" + state);
    }

    @Test
    void atATerminalCtrlCAsksAndLeavingDetaches() {
        lab.needProgram("tmux");
        assertThat(lab.out("""
                tmux() { command tmux -S "$PWD/tmux" "$@"; }
                shows() { await "[[ \\$(tmux capture-pane -pJ -S - | grep -c '$1') == $2 ]]"; }
                sbatch -Q --wrap "echo working; $hold"
                tmux new-session -d -x 200 'bash --norc'
                tmux send-keys 'berth run --attach 1; echo status=$?' Enter; shows ^working 1
                tmux send-keys C-c; shows 'c to cancel' 1; tmux send-keys Enter; shows 'following job' 1
                tmux send-keys C-c; shows 'c to cancel' 2; tmux send-keys d Enter; shows status=130 1
                state 1
                tmux send-keys 'berth run --attach 1 2>log; echo status=$?' Enter; shows ^working 2
                tmux send-keys C-c; shows 'c to cancel' 3; tmux send-keys c Enter; shows status=130 2
                state 1 | cut -c1-9
                tmux send-keys 'berth run --wrap "echo \\$PPID; sleep 600" & echo $! >run; fg' Enter; shows 'job 2 started' 1
                tmux kill-server; await "gone $(cat run)"
                state 2
                command tmux -S "$PWD/tmux2" new-session -d -x 200 'bash --norc'; tmux() { command tmux -S "$PWD/tmux2" "$@"; }
                tmux send-keys 'berth run --attach 2 & echo $! >run; fg' Enter; shows 'job 2 started' 1
                tmux send-keys C-z; shows Stopped 1; tmux send-keys exit Enter exit Enter; await "gone $(cat run)"
                state 2
                """)).isEqualTo("RUNNING\nCANCELLED\nRUNNING\nRUNNING\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --begin=2095-01-01           | it may not start before 2095-01-01T00:00:00
            -d afterany:1,after:2        | first job 1 must end and job 2 must start
            -d afternotok:1?afterok:2    | first job 1 must fail or job 2 must complete
            -J twin -d singleton         | first your earlier jobs with its name must end
            -a 1-2%1 --wrap 'sleep 600'  | its array may run only 1 task at a time
            -d afterok:3                 | its dependency can no longer be met, so it will never start; `scancel 4` ends it
            """)
    void eachReasonToWaitHasItsWords(String options, String words) {
        assertThat(lab.out("""
                sbatch -Q -J twin --wrap "$hold"; sbatch -Q --hold --wrap true; sbatch -Q -W --wrap false || true
                berth run --wrap true %s 2>said &
                await 'grep waiting said'; cat said
                """.formatted(options))).contains(" is waiting: " + words + "\n");
    }

    @Test
    void aRequeuedJobIsFollowedThroughItsNextRun() {
        Lab.Result result = lab.run("""
                berth run --wrap "echo run \\${SLURM_RESTART_COUNT:-0}; $hold" >seen &
                await 'grep run seen'; scontrol requeue 1; await 'grep "run 1" seen'; touch go; wait $!; grep ^run seen
                """);
        assertThat(result.out()).isEqualTo("run 0\nrun 1\n");
        assertThat(result.err()).contains("job 1 (requeued) started on", "job 1 COMPLETED");
    }

    @Test
    void anOptionThatBerthsOwnQueueCannotHonourIsRefused() {
        assertThat(lab.run("berth run --detatch -- true").err()).contains("did you mean --detach?");
        assertThat(lab.run("berth run --gpuz 2 -- true").err()).contains("did you mean --gpus?");
        assertThat(lab.run("berth run --plug-in=1 -- true").err()).contains("unrecognized option '--plug-in=1'");
        assertThat(lab.run("berth run --clusters=other -- true").err()).contains("this site is box");
        assertThat(lab.run("berth run \u2013gpus=1 job.sh").err()).contains("dash");
        assertThat(lab.out("squeue -h")).isEmpty();
    }

    @Test
    void tasksThatShareAFileAreWarnedOfUnlessTheyAppend() {
        assertThat(lab.run("berth run -a 1-3 -o log -- echo task").err()).containsOnlyOnce("tasks share the file");
        Lab.Result appending = lab.run("berth run -Q -a 1-3 -o log --open-mode=append -- echo again");
        assertThat(appending.out()).isEqualTo("again\n".repeat(3));
        assertThat(appending.err()).isEmpty();
    }

    @Test
    void aFailedStepIsMentionedThoughTheJobCompletes() {
        Lab.Result result = lab.run("berth run --wrap 'srun false; echo done'");
        assertThat(result.status()).isZero();
        assertThat(result.err()).contains("step 1.0 (false) failed (exit code 1)", "job 1 COMPLETED");
    }

    @Test
    void aFolderThatGoesWhileTheJobWaitsIsNamed() {
        Lab.Result result = lab.run("""
                mkdir logs; sbatch -Q --gpus=4 --wrap "$hold"; sbatch -Q --gpus=1 -o logs/x --wrap true
                rmdir logs; touch go; berth run --attach 2
                """);
        assertThat(result.status()).isEqualTo(125);
        assertThat(result.err()).contains("cannot open " + lab.folder() + "/logs/x: No such file or directory");
    }
}
