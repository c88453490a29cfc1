package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.StandInGpus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** berth top, piped and in a real terminal. */
class TopTest {
    /** {@code see} waits for a pattern to show, and {@code restored} checks the terminal once the shell has it. */
    private static final String TERMINAL = """
            export LANG=C.UTF-8
            tmux() { command tmux -u -S "$PWD/tmux" "$@"; }
            enter() { tmux send-keys -l "$1"; tmux send-keys Enter; }
            press() { tmux send-keys "$@"; }
            shows() { tmux capture-pane -p | grep -qE -- "$1"; }
            see() { await "shows '$1'"; }
            restored() {
              await '[[ $(tmux display -p "#{alternate_on}#{cursor_flag}#{wrap_flag}") == 011 ]]'
              rm -f after; enter 'stty -g >after'; await 'test -s after'; cmp before after
            }
            trap 'tmux capture-pane -p >&2; tmux kill-server 2>/dev/null' EXIT
            tmux new-session -d -x 100 -y 30 dash
            enter 'stty -g >before'
            """;

    @RegisterExtension
    final Lab box = Lab.onBox();

    @RegisterExtension
    final Lab machine = Lab.onThisMachine();

    @Test
    void pipedItPrintsOnceWithTheQueueInTheOrderOfItsTurns() {
        box.out("""
                sbatch -J $'a\\e[2Jb' --gpus=3 --wrap "$hold"; running 1
                sbatch -J held -H --wrap true; sbatch -J late --nice=99 --gpus=2 --wrap true
                sbatch -J sweep --array=1-500 --gpus=2 --wrap true; sbatch -H --array=1-9 --wrap true
                """);
        assertThat(box.out("berth top").replaceAll(" +", " ").lines())
                .startsWith("4 simulated GPUs: 1 free | 1 running | 511 waiting")
                .anyMatch(line -> line.matches("0 simulated \\w+ job 1 a\\\\x1b\\[2Jb \\(.*"))
                .anyMatch(line -> line.matches("4_\\[1-500] sweep .* 2 GPUs it needs 2 GPUs \\(1 free\\)"))
                .noneMatch(line -> line.contains("%"));
        JsonNode json = JsonMapper.shared().readTree(box.out("berth top --json"));
        assertThat(json.get("waiting").findValuesAsString("job")).containsExactly("4_[1-500]", "3", "2", "5_[1-9]");
        assertThat(json.at("/running/0/holds/gpus").asInt()).isEqualTo(3);
        assertThat(json.at("/running/0/gpu_utilisation_percent").isNull()).isTrue();
        assertThat(json.get("devices")).hasSize(4);
    }

    @Test
    void aLongQueueIsCutShortAndStillCounted() {
        assertThat(box.out("for i in $(seq 205); do sbatch -Q -H --wrap true >/dev/null; done; berth top"))
                .contains("205 waiting")
                .endsWith("and 5 more\n");
    }

    @Test
    void insideAJobItShowsThatJobsDevices() {
        assertThat(box.out("srun --gpus=2 berth top").lines())
                .anyMatch(line -> line.startsWith("2 simulated GPUs in job 1"))
                .noneMatch(line -> line.endsWith("free"));
    }

    @Test
    void anIntervalIsCheckedAndIsNotSilentlyIgnored() {
        assertThat(box.run("berth top -n 0"))
                .isEqualTo(new Lab.Result(1, "", "berth: error: --interval takes seconds from 0.1 to 3600, not 0\n"));
        assertThat(box.run("berth top -n 2").err()).contains("--interval has no effect");
    }

    @Test
    void itFollowsALogAndCancelsOnlyTheJobThatItNamed() {
        box.needProgram("tmux");
        assertThat(box.out(TERMINAL + """
                sbatch -Q -J first --wrap 'sleep 300' >/dev/null; sbatch -Q -J second --wrap 'sleep 300' >/dev/null
                sbatch -Q -J third -e errors --wrap 'echo oops >&2; printf "\\033[?1049l10%%\\r"; '"$hold"'; echo 99%; exit 3' >/dev/null
                enter 'berth top -n 0.1'; see '3 running'
                press c y; press '?'; see 'Cancel the job'; press q
                press Down c; see 'Cancel job 2 second'; scancel 1; see '2 running'; press y; see '1 running'
                press Enter; see '^10%'; press e; see '^oops'
                { printf '%0200d\\n' {1..10000}; echo last; } >long; mv long errors; see '^last'; press g; see 'KB not shown'
                echo afresh >errors; see '^afresh'; press e; see '^10%'
                touch go; see '^99%'; see FAILED
                press q; see 'No jobs'; press q; restored
                """ + "state 2 | cut -c1-9")).isEqualTo("CANCELLED\n");
    }

    @Test
    void howeverItEndsTheTerminalIsAsItWas() {
        box.needProgram("tmux");
        box.out(TERMINAL + """
                start() { rm -f pid; enter "sh -c 'echo \\$\\$ >pid; exec berth top $*'; echo status \\$?"; }
                start; see '0 running'; press C-c; see 'status 130'; restored
                start; see '0 running'; press C-z; see Stopped; restored
                enter fg; see '0 running'; kill $(cat pid); await "gone $(cat pid)"; restored
                start --on ./none.toml; see 'status 1$'; see 'berth: error: .*none.toml'; restored
                enter 'TERM=dumb berth top; echo dumb $?'; see 'dumb 0'; see '4 simulated GPUs'
                enter 'clear; trap "" HUP'; start; see 'q quit'; trap - EXIT; tmux kill-server; await "gone $(cat pid)"
                """);
    }

    @Test
    void itResizesAndAnswersKeysWhileTheServiceDoesNot() {
        box.needProgram("tmux");
        box.out(TERMINAL + """
                enter 'berth top'; see '0 running'
                pid=$(service_pid); kill -STOP $pid; see 'waiting for an answer'
                press '?'; see 'Cancel the job'; press Escape; see 'No jobs'
                tmux resize-window -x 40 -y 10; await 'tmux capture-pane -p | sed -n 10p | grep "q quit"'
                kill -9 $pid; await "gone $pid"; sbatch -H --wrap true; see '1 waiting'
                """);
    }

    @Test
    void itShowsReadingsOutsidersAndWhatAJobDidBeforeItOpened() {
        machine.needProgram("tmux");
        StandInGpus.install(machine, 2);
        machine.out(TERMINAL + """
                gpus=$BERTH_HOME/gpus
                sleep 300 & echo "$! 9000" >$gpus/1/processes
                echo 100 >$gpus/0/utilisation; echo 20480 >$gpus/0/memory_used
                sbatch -J train --gpus=1 --wrap "$hold"; running 1
                await 'sstat -nP -j 1.batch -o TRESUsageInMax | grep gpuutil=100'
                echo 0 >$gpus/0/utilisation; await 'berth top | grep -E "^1 +train .* 0% +20.0 GB +[0-9.]+/[12] +[0-9]"'
                enter 'NO_COLOR=1 berth top'; see 'job 1 train'; see 'GPU +0% .*MEM 20.0/40.0 GB'
                see 'GPU 1 +occupied'; see "GPU 1 +$! .*sleep"
                await 'tmux capture-pane -p | sed -n 5,8p | grep -E "^ {1,57}[^ ]"'
                [[ $(tmux capture-pane -pe) != *$'\\e['3[1-6]m* ]]
                """);
    }
}
