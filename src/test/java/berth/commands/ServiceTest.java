package berth.commands;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.model.Text;
import berth.os.Machine;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServiceTest {
    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    @Test
    void startStatusAndStop() {
        assertThat(lab.run("berth service status")).isEqualTo(new Lab.Result(3, "not running\n", ""));
        assertThat(lab.out("berth service start")).startsWith("running as process");
        assertThat(lab.out("berth service status --json"))
                .contains("\"version\" : 1", "\"running\" : true", "\"pending_jobs\" : 0");
        assertThat(lab.out("pid=$(service_pid); berth service stop; gone $pid; berth service stop"))
                .isEqualTo("stopped\nnot running\n");
        assertThat(lab.run("berth service status --json").out()).contains("\"pid\" : null");
    }

    @Test
    void twentyFirstCommandsStartOneService() {
        assertThat(lab.out("""
                for i in {1..17}; do sbatch --parsable --wrap true >>ids & done
                for i in {1..3}; do berth run --detach -- true >>ids & done
                wait; sort -n ids | xargs
                grep -lsaF "BERTH_HOME=$BERTH_HOME" /proc/*/environ | sed s/environ/cmdline/ | xargs grep -lsa 'Service[M]ain' | wc -l
                """))
                .isEqualTo(
                        IntStream.rangeClosed(1, 20).mapToObj(Integer::toString).collect(joining(" ")) + "\n1\n");
    }

    @Test
    void itTakesNothingFromTheShellThatStartedIt() {
        assertThat(lab.out("""
                (export SECRET=1 JAVA_TOOL_OPTIONS=-Xbad; umask 777; ulimit -Sn 64; trap '' TERM INT; exec 7</etc/passwd; squeue -h)
                pid=$(service_pid)
                tr '\\0' '\\n' </proc/$pid/environ | cut -d= -f1 | sort | xargs
                readlink /proc/$pid/cwd; ls -l /proc/$pid/fd | grep -c passwd || true
                test $(ps -o sid= -p $pid) != $(ps -o sid= -p $$)
                JAVA_TOOL_OPTIONS=-Xbad berth run -Q -- sh -c 'echo $SECRET$JAVA_TOOL_OPTIONS $(umask) $(ulimit -n)' >seen
                test "$(cat seen)" = "-Xbad $(umask) $(ulimit -n)"
                berth run -Q -- grep -E '^Sig(Blk|Ign)' /proc/self/status
                """)).isEqualTo("""
                        BERTH_HOME BERTH_ON BERTH_SHARED_ROOT BERTH_SOCKET HOME LC_ALL MALLOC_ARENA_MAX
                        /
                        0
                        SigBlk:\t0000000000000000
                        SigIgn:\t0000000000000000
                        """);
    }

    @Test
    void jobsGetCoresOfTheirOwnWithinTheServicesAffinity() {
        Lab.need(Machine.THIS.cores().size() >= 2, "a second core");
        int last = Machine.THIS.cores().getLast().cpus().getFirst();
        assertThat(lab.out("""
                show='grep Cpus_allowed_list /proc/self/status | cut -f2'
                sbatch -Q --wrap "$show; $hold"; sbatch -QW --wrap "$show"; await 'test -s pid.1'
                test $(cat slurm-1.out) != $(cat slurm-2.out)
                touch go; ended 1; berth service stop >/dev/null
                taskset -c LAST berth run -Q -- sh -c "$show"
                """.replace("LAST", Integer.toString(last)))).isEqualTo(last + "\n");
        assertThat(lab.run("sbatch -c 2 --wrap true").err()).contains("this machine has 1 CPU,");
        assertThat(lab.run("berth doctor").out()).contains("the service has 1 CPU,");
    }

    @Test
    void withNoGpuARefusalSaysHowToRehearse() {
        assertThat(lab.run(
                                "printf 'version = 1\\nnvml_library = \"none\"' >$BERTH_HOME/local.toml; berth run --gpus=1 -- true")
                        .err())
                .contains(
                        "and no GPU",
                        "none is not installed",
                        "--on " + Text.shellQuoted(Lab.RELEASE.exampleSite().toString()));
    }

    @Test
    void anOrdinaryUserRunsAMovedReleaseAndNobodyElseGetsAnAnswer() {
        lab.needRoot();
        Lab.Result result = lab.run("""
                cp -a "$PROJECT/target/berth" moved; chmod -R a+rX ..; chown 65534 $BERTH_HOME; mkdir mine; chown 65534 mine
                as() { setpriv --reuid=$1 --regid=$1 --clear-groups "$PWD/moved/bin/berth" "${@:2}"; }
                as 65534 run -Q -D mine -- id -u
                as 65534 sbatch --wrap true
                stat -c %a $BERTH_HOME/*/local $BERTH_HOME/*/local/socket
                touch moved/lib/berth.jar; as 65534 sbatch -Q -D mine --wrap true
                as 65533 squeue; squeue; berth service status
                """);
        assertThat(result.out()).isEqualTo("65534\n700\n600\n");
        assertThat(result.err().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("cannot write the output in", "you lack permission"),
                        line -> assertThat(line).contains("berth has been replaced"),
                        line -> assertThat(line).contains("belongs to another user"),
                        line -> assertThat(line).contains("belongs to another user"),
                        line -> assertThat(line).contains("belongs to another user"));
    }

    @Test
    void aLongOddHomeWorksAndARemovedSocketIsBoundAgain() {
        assertThat(lab.out("""
                export HOME=$PWD/$(printf 'long %.0s' {1..30})$'\\xff?#'; own=$BERTH_HOME; unset BERTH_HOME
                trap 'berth service stop >/dev/null' EXIT
                berth run -Q --wrap 'srun echo ran'; pid=$(service_pid)
                rm "$HOME"/.local/state/berth/*/local/socket; await 'ls "$HOME"/.local/state/berth/*/local/socket'
                squeue -h; test $pid = $(service_pid)
                """)).endsWith("ran\n");
    }

    @Test
    void aBadTargetIsNamedAndAnEditedOneIsWarnedAbout() {
        assertThat(lab.run("berth --on p900 squeue").err()).contains("there is no target \"p900\"");
        assertThat(lab.run("berth run --on x.toml -- true").err())
                .contains("cannot read the site file x.toml: No such file");
        assertThat(lab.run("echo 'version = 1' >x.toml; berth --on x.toml sinfo")
                        .err())
                .containsOnlyOnce("nodes is missing");
        assertThat(lab.run("berth --on x.toml doctor").status()).isOne();
        assertThat(lab.run("""
                cp "$PROJECT/examples/box.toml" x.toml; berth --on x.toml squeue; touch -d yesterday x.toml
                berth --on x.toml sbatch --wrap true
                """).err()).contains("x.toml has changed");
    }

    @Test
    void helpVersionAndDoctor() {
        assertThat(lab.out("berth --version")).matches("berth \\d+\\.\\d+\\.\\d+\n");
        assertThat(lab.out("berth --help; berth run --help; sbatch --help"))
                .contains("doctor", "--attach=JOB", "Usage: sbatch");
        assertThat(lab.run("berth docter"))
                .isEqualTo(
                        new Lab.Result(2, "", "berth: error: unknown command 'docter'\nberth: did you mean doctor?\n"));
        assertThat(lab.run("berth doctor").out()).contains("this machine has", "sbatch on your PATH is berth's");
        assertThat(lab.run("berth doctor | true").err()).isEmpty();
        assertThat(lab.run("berth env >/dev/full").err()).contains("cannot write the output");
        assertThat(lab.run("berth doctor --json").out()).contains("\"level\" : \"ok\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"bash", "zsh", "fish"})
    void envSetsUpEachShell(String shell) {
        lab.needProgram(shell);
        lab.write("lines", "eval \"$(\"$BERTH\" env --on \"$SITE\")\"\nsinfo -h\nberth --version\n");
        assertThat(lab.out("""
                export BERTH=$(type -P berth) SITE=$'it\\'s\\\\$x.toml' shell=$(type -P SHELL)
                cp "$PROJECT/examples/box.toml" "$SITE"; LANG=C.UTF-8 PATH=/usr/bin:/bin $shell lines
                """.replace("SHELL", shell))).contains("idle box\nberth ");
    }
}
