package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** srun --pty and salloc, typed into a real terminal. */
class TerminalTest {
    /** {@code enter} types a line, and {@code see} waits for a whole line to show. */
    private static final String TERMINAL = """
            tmux() { command tmux -S "$PWD/tmux" "$@"; }
            enter() { tmux send-keys -l "$1"; tmux send-keys Enter; }
            see() { await "tmux capture-pane -pJ -S -200 | grep -qxE -- '$1 *'"; }
            trap 'tmux kill-server 2>/dev/null || true' EXIT
            tmux new-session -d -x 100 -y 50 'bash --norc'
            """;

    @RegisterExtension
    final Lab lab = Lab.onBox();

    @BeforeEach
    void needTmux() {
        lab.needProgram("tmux");
    }

    @Test
    void aShellInAJobHasSizeSignalsAndJobControlAndOutlivesTheService() {
        assertThat(lab.out(TERMINAL + """
                enter 'stty -g >before; srun --gpus=1 --pty bash --norc; echo left $?; stty -g >after'
                running 1; enter 'echo $SLURM_JOB_NAME on $(hostname) $(stty size)'; see 'bash on box 50 100'
                crash
                tmux resize-window -x 120 -y 40
                enter 'until [[ $(stty size) == "40 120" ]]; do sleep 0.05; done; echo resized'; see resized
                enter 'sh -c "touch first; exec sleep 100"'; await 'test -e first'; tmux send-keys C-c
                enter 'echo interrupted $?'; see 'interrupted 130'
                enter 'sh -c "touch second; exec sleep 100"'; await 'test -e second'; tmux send-keys C-z; see '.*Stopped.*'
                enter 'kill -9 %1; sleep 0.2; jobs; exit 3'; see 'left 3'; see 'srun: error: box: task 0: Exited with exit code 3'
                await 'test -s after'; cmp before after; state 1
                """)).isEqualTo("FAILED\n");
    }

    @Test
    void sallocsShellIsOnTheNodeAndAllIsReleasedWhenTheTerminalDies() {
        assertThat(lab.out(TERMINAL + """
                enter 'salloc --gpus=2'; see 'salloc: Granted job allocation 1'
                await 'squeue -hs | grep interactive'
                enter 'srun sh -c "echo step on \\$(hostname) \\$CUDA_VISIBLE_DEVICES"'; see 'step on box 0,1'
                enter 'echo $$ >shell; sh -c "echo \\$\\$ >child; exec sleep 100"'; await 'test -s child'
                tmux kill-server; ended 1; gone $(cat shell); gone $(cat child); sacct -nP -o JobID
                """)).isEqualTo("1\n1.interactive\n1.0\n");
    }

    @Test
    void waitingEndsWithCtrlCOrWithTheTerminal() {
        assertThat(lab.out(TERMINAL + """
                enter 'salloc -H'; see 'salloc: job 1 queued and waiting for resources'
                tmux send-keys C-c; see 'salloc: Job aborted due to signal'; ended 1
                enter 'srun -H --pty bash'; see 'srun: job 2 queued and waiting for resources'
                tmux kill-server; ended 2; sacct -nXP -j 1,2 -o State | cut -c1-9
                """)).isEqualTo("CANCELLED\nCANCELLED\n");
    }

    @Test
    void inTheBackgroundSrunLeavesTheKeyboardToTheShell() {
        assertThat(lab.out(TERMINAL + """
                enter 'srun sh -c "touch up; head -1 >typed" &'; await 'test -e up'
                enter 'echo for the $((1 + 1))nd'; see 'for the 2nd'
                enter 'fg'; see 'srun sh -c .*typed"'; enter 'for the task'; ended 1; cat typed
                """)).isEqualTo("for the task\n");
    }
}
