package berth.engines;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The contract on real Slurm behind a real sshd, and what a connection that drops does to it. */
class SshEngineTest extends EngineContract {
    @RegisterExtension
    final Lab lab = Lab.overSsh().sharing();

    @Override
    Lab lab() {
        return lab;
    }

    @Test
    void aConnectionCutDuringTheSubmitAndTheRunLosesNothingAndRepeatsNothing() {
        lab.write("sbatch", """
                #!/bin/sh
                echo called >>calls; until [ -e answer ]; do sleep 0.05; done
                exec /usr/bin/sbatch "$@"
                """);
        assertThat(out("""
                install sbatch $FAR/bin
                berth run --parsable --comment=mine --wrap "echo one; $hold; echo two; exit 6" >seen 2>said & run=$!
                await 'test -s calls'; cut_connections; says 'connected to cluster again'; touch answer
                shows one; id=$(head -1 seen)
                echo 'ProxyCommand false' >~/.ssh/config.d/down; cut_connections; touch go; ended $id
                says 'waiting for Slurm'; rm ~/.ssh/config.d/down; finish
                cat calls; ls -A $FAR/.local/state/berth/submits
                """)).isEqualTo("6\none\ntwo\ncalled\n");
    }

    @Test
    void aJobFindsABerthThatWasOnlyUnpackedThere() {
        assertThat(out("""
                ln -s "$(dirname "$(dirname "$(type -P berth)")")" $FAR/berth
                echo 'PATH=/usr/bin:/bin' >>$FAR/.profile
                berth srun sh -c 'berth --version'; berth run -Q --wrap 'berth --version'
                """)).matches("(berth \\S+\n){2}");
    }

    @Test
    void aSignalReachesSrunAndATerminalReachesAShellInAJob() {
        lab.needProgram("tmux");
        assertThat(out("""
                berth srun sh -c 'echo $SLURM_JOB_ID; exec sleep 600' >id 2>said & srun=$!
                await 'test -s id'; kill -TERM $srun; wait $srun || echo ended; ended $(<id)

                tmux() { command tmux -S "$PWD/tmux" "$@"; }
                see() { await "tmux capture-pane -pJ | grep -qxE -- '$1 *'"; }
                trap 'tmux kill-server' EXIT
                tmux new-session -d -x 100 -y 50 'berth salloc srun --pty sh -c "stty size; read code; exit \\$code"; echo left $?; cat'
                see '50 100'; tmux send-keys 3 Enter; see 'left 3'
                """)).isEqualTo("ended\n");
    }
}
