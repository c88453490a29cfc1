package berth.cluster.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logins, connections and copies, through a real sshd. Scripts that print what they were given stand in for Slurm. */
class OverSshTest {
    private static final String FUNCTIONS = """
            far() { printf '#!/bin/sh\\n%s\\n' "$2" >$FAR/bin/$1; chmod +x $FAR/bin/$1; }
            logins() { grep -c Accepted $SSHD/log; }
            far squeue 'printf "%s|" "$@" "${PWD#$HOME}" "$SITE"; echo said >&2; exit 4'
            far sbatch 'printf "%s|" "$@" "${PWD#$HOME}" "$SITE" >$HOME/words; cat >$HOME/script; echo 7'
            queue() { BERTH_SAMPLE=off berth run --detach --no-check "$@"; }
            """;

    @RegisterExtension
    final Lab lab = Lab.overSshWithoutSlurm();

    private String out(String lines) {
        return lab.out(FUNCTIONS + lines);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bash | .bashrc                  | .profile                 | export SITE=there PATH=$HOME/bin:$PATH; read ignored
            dash | .unused                  | .profile                 | export SITE=there PATH=$HOME/bin:$PATH; exec bash
            zsh  | .zshenv                  | .zprofile                | export SITE=there PATH=$HOME/bin:$PATH
            tcsh | .tcshrc                  | .login                   | setenv SITE there; setenv PATH $HOME/bin:$PATH; stty erase x; echo $unset
            fish | .config/fish/config.fish | .config/fish/config.fish | status is-login; and set -gx SITE there; set -gx PATH $HOME/bin $PATH
            """)
    void anyLoginShellGivesItsVariablesAndKeepsItsNoise(String shell, String always, String atLogin, String line) {
        lab.needProgram(shell);
        lab.write("line", line + "\n");
        String odd = "$(touch hurt) `x` 'a' \"b\" \\\\ !c %d\n\u00e9\uDCFF";
        lab.write("odd", odd);

        assertThat(out("""
                passwd=$(<$SSHD/passwd); echo "${passwd/$FAR:\\/bin\\/bash/$FAR:$(type -P %s)}" >$SSHD/passwd
                mkdir -p $FAR/.config/fish; echo 'printf Welcome; sh -c "echo quota >&2"' >$FAR/%s
                cat line >>$FAR/%s
                odd=$(<odd); cd; berth squeue "$odd" '' 2>said || echo $?; cat said
                echo '#!/bin/sh' >job.sh; queue job.sh "$odd"; tail -c +$(($(grep -abo /dev/stdin $FAR/words | cut -d: -f1) + 1)) $FAR/words
                echo; logins
                """.formatted(shell, always, atLogin)))
                .isEqualTo(odd + "|||there|4\nsaid\n7\n/dev/stdin|" + odd + "||there|\n1\n");
    }

    @Test
    void commandsShareOneConnectionAndEachLogsInOnce() {
        assertThat(out("""
                at_login 'echo >>~/profiled; site() { echo loaded; }; export -f site'
                printf '#!/bin/bash\\nsite >~/functions; echo 7\\n' >$FAR/bin/sbatch
                printf 'RemoteCommand false\\nRequestTTY force\\n' >~/.ssh/config.d/own
                berth service status || true
                berth squeue &>/dev/null & berth squeue &>/dev/null & wait
                queue -- true; logins; wc -l <$FAR/profiled; cat $FAR/functions
                printf '1\\n2\\n' | while read id; do berth squeue $id 2>/dev/null | cut -c1; done
                berth service stop; await '[[ -z $(pgrep -P $SSHD_PID) ]]'
                """)).isEqualTo("not connected to cluster\n7\n1\n3\nloaded\n1\n2\ndisconnected\n");
    }

    @Test
    void promptsThroughAJumpHostAreAnsweredOnceAndOutliveCtrlC() {
        lab.needProgram("tmux");
        assertThat(out("""
                ssh-keygen -qp -N secret -f $SSHD/user-key >/dev/null
                printf 'Host inner\\nProxyJump cluster\\n' >~/.ssh/config.d/jump; export BERTH_ON=ssh://inner
                berth squeue 2>&1 | grep -o 'first run this in a terminal'
                far srun 'trap "exit 5" INT; echo ready; while sleep 0.05; do :; done'

                tmux() { command tmux -S "$PWD/tmux" "$@"; }
                seen() { await "[[ \\$(tmux capture-pane -pJ | grep -c '$2') == $1 ]]"; }
                trap 'tmux kill-server' EXIT
                tmux new-session -d -x 150 'bash --norc'; tmux send-keys 'berth srun; echo left $?' Enter
                for prompt in 1 2; do seen $prompt passphrase; tmux send-keys secret Enter; done
                seen 1 ready; tmux send-keys C-c; seen 1 'left 5'
                queue --on ssh://nobody@inner/~/other -- true; logins
                """)).isEqualTo("first run this in a terminal\n7\n2\n");
    }

    @Test
    void sbatchSendsAScriptOfThisSideAndNamesOneOfTheOther() {
        assertThat(out("""
                cd; echo '#!/bin/sh' >job.sh; touch image
                export XDG_RUNTIME_DIR=$XDG_RUNTIME_DIR/too-long-for-a-socket-and-what-ssh-adds-to-it; mkdir $XDG_RUNTIME_DIR
                for words in 'job.sh image' '-J a --image image job.sh' 'theirs.sh job.sh'; do
                  berth sbatch $words >/dev/null; cat $FAR/words $FAR/script
                done
                berth service stop; rm -r /tmp/berth-ssh-$UID
                """)).isEqualTo("""
                --job-name=job.sh|/dev/stdin|image|||#!/bin/sh
                -J|a|--image|image|/dev/stdin|||#!/bin/sh
                theirs.sh|job.sh|||disconnected
                """);
    }

    @Test
    void theUsersOwnMasterIsUsedAndLeftOpen() {
        assertThat(out("""
                printf 'ControlPath %s/own\\n' $XDG_RUNTIME_DIR >~/.ssh/config.d/own
                ssh -MNf cluster; queue -- true; berth service stop 2>&1 | grep -o 'ssh -O exit cluster'; logins
                """)).isEqualTo("7\nssh -O exit cluster\n1\n");
    }

    @Test
    void nothingIsLeftRunningThereAndNothingRunsAfterAnInterruptedLogin() {
        assertThat(out("""
                sessions() { pgrep -P "$(pgrep -P "$(pgrep -P $SSHD_PID)")"; }
                far sbatch 'echo $$ >$HOME/pid; echo 7; exec sleep 600'
                far squeue 'echo gone >&2; exit 1'; printf '#!/bin/sh\\n#SBATCH --wait\\n' >job.sh
                BERTH_SAMPLE=off berth run --parsable --no-check job.sh || true
                await "gone $(<$FAR/pid)"; await '! sessions'
                rm $FAR/pid; at_login 'touch ~/slow; until [ -e ~/go ]; do sleep 0.05; done'
                berth sbatch --wrap true & await 'test -e $FAR/slow'; kill $!; wait $! || true
                touch $FAR/go; await '! sessions'; test ! -e $FAR/pid
                """)).isEqualTo("7\n");
    }

    @Test
    void syncCopiesTheProjectAndLosesNothingThere() {
        lab.needProgram("rsync");
        lab.needProgram("git");
        assertThat(out("""
                echo 'echo Welcome' >$FAR/.bashrc
                cd; queue --sync -- true 2>&1 | grep -o 'whole home folder'
                mkdir -p 'my $project'/{jobs,logs} $FAR/'my $project'/jobs; cd 'my $project'; git init -q; there=$FAR/${PWD##*/}
                queue --on ssh://cluster/~ --sync -- true 2>&1 | grep -o 'holds your start-up files'
                printf 'logs\\ndata\\n*.big\\n' >.gitignore; touch logs/old 'a[1].big'; echo new >code; printf '#!/bin/sh\\n' >jobs/job.sh
                mkdir data $FAR/scratch; touch data/set; ln -s $FAR/scratch "$there/data"
                far rsync 'mkdir ~/dropped 2>/dev/null || exec /usr/bin/rsync "$@"'
                echo edited there >"$there/code"; echo kept >"$there/result"
                cd jobs; queue --sync job.sh; tr '|' '\\n' <$FAR/words | tail -2 | head -1; cat $FAR/script
                far rsync '/usr/bin/rsync "$@"; exit 23'; queue --sync job.sh 2>&1 | grep -o 'job was not queued'
                cd "$there"; find . -mindepth 1 ! -path './.berth-replaced*' | LC_ALL=C sort | xargs; cat code .berth-replaced/*/code; test -L data
                """)).isEqualTo("""
                whole home folder
                holds your start-up files
                7
                /my $project/jobs
                #!/bin/sh
                job was not queued
                ./.gitignore ./code ./data ./jobs ./jobs/job.sh ./logs ./result
                new
                edited there
                """);
    }

    @Test
    void whatIsWrongIsNamed() {
        Lab.Result result = lab.run(FUNCTIONS + """
                mkdir ~/new; cd ~/new; berth sbatch --wrap true
                berth --on ssh://cluster/proc/none sbatch --wrap true; echo $?
                berth --on ssh://-V squeue; echo $?
                at_login 'mkdir ~/few; ln -s $(type -P cat id awk mkdir rm wc) ~/few; PATH=~/few'; queue -- true; echo $?
                at_login 'echo closed for upkeep; exit'; queue -- true; echo $?
                """);

        assertThat(result.out()).isEqualTo("7\n1\n1\n125\n125\n");
        assertThat(result.err())
                .contains(
                        "made the empty folder ~/new on cluster",
                        "cannot make or enter /proc/none on cluster",
                        "is not ssh://[USER@]HOST[:PORT][/FOLDER]",
                        "cluster has no sbatch on a login shell's PATH",
                        "ended before it ran berth's command",
                        "closed for upkeep");
    }
}
