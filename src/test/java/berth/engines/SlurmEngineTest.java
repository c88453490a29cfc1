package berth.engines;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The contract on real Slurm, and the ways in which a cluster misbehaves, made by wrapping its commands. */
class SlurmEngineTest extends EngineContract {
    /** {@code wrap COMMAND LINES} puts a script before it on PATH. {@code once} succeeds only the first time. */
    private static final String WRAP = """
            mkdir bin; export PATH=$PWD/bin:$PATH BERTH_SAMPLE=off
            wrap() { printf '#!/bin/bash\\nreal=/usr/bin/%s here=%s; once() { mkdir $here/once.%s 2>/dev/null; }\\n%s\\n' $1 $PWD $1 "$2" >bin/$1; chmod +x bin/$1; }
            timed_out='echo "sbatch: error: Batch job submission failed: Socket timed out on send/recv operation" >&2; exit 1'
            """;

    @RegisterExtension
    final Lab lab = Lab.onSlurm().asUser().sharing();

    @Override
    Lab lab() {
        return lab;
    }

    @Test
    void slurmsCommandsAreTheRealOnesEvenBehindBerthsOwn() {
        assertThat(out("""
                unset BERTH_ON; eval "$(berth env)"
                berth --on slurm sinfo --version | cut -d' ' -f1
                berth --on slurm run -Q -- srun sh -c 'echo $SLURM_CONF' | grep -c slurm.conf
                PATH=$(dirname $(type -P berth)) berth --on slurm run -- true 2>&1 | grep -o 'no real sbatch is on PATH'
                find $BERTH_HOME -name socket
                """)).isEqualTo("slurm-wlm\n1\nno real sbatch is on PATH\n");
    }

    @Test
    void aConfiguredSlurmIsTheDefaultTarget() {
        assertThat(out("""
                unset BERTH_ON
                berth sinfo --version | cut -d' ' -f1; berth doctor | cut -c1-17
                berth service start 2>&1 | grep -o 'runs no service'
                export SLURM_CONF=$PWD/missing
                berth service status || true; berth sinfo -h -o %P
                """)).matches("""
                slurm-wlm
                ok +target *
                ok +slurm *
                ok +queue *
                ok +accounts
                runs no service
                not running
                \\w+\\*
                """);
    }

    @Test
    void optionsThatBerthRefusesOrDoesNotKnowReachSbatch() {
        assertThat(out(WRAP + """
                wrap sbatch 'printf "%s\\n" "$@" | grep -v berth: >words; exec $real --parsable --hold --wrap true'
                printf '#!/bin/sh\\n#SBATCH --plug-in=1\\n' >job.sh
                berth run --detach --container-image=a --writable -L x:1 --reboot job.sh -x >/dev/null; xargs <words
                berth run --container-image a job.sh 2>&1 | tail -1
                """)).isEqualTo("""
                --parsable --container-image=a --writable --licenses=x:1 --reboot job.sh -x
                berth: if it is a Slurm plug-in's, write --container-image=a
                """);
    }

    @Test
    void aSubmitWhoseAnswerIsLostQueuesOneJob() {
        assertThat(out(WRAP + """
                wrap sbatch "once && { \\$real \\"\\$@\\" >/dev/null; $timed_out; }; exec \\$real \\"\\$@\\""
                id=$(berth run --detach --hold -- true); [[ $(ours -o %i) == $id ]] && echo queued once
                rmdir once.sbatch
                berth run --comment=mine --hold -- true 2>&1 | grep -o 'may have queued the job'; ours -o %k | grep -c mine
                """)).isEqualTo("queued once\nmay have queued the job\n1\n");
    }

    @Test
    void aSubmitThatSlurmActsOnLateOrNeverRunsOnce() {
        assertThat(out(WRAP + """
                printf '#!/bin/sh\\necho ran >>runs\\n' >job.sh
                wrap sbatch "once && { echo \\"\\$@\\" >late; $timed_out; }; \\$real \\$(<late) >/dev/null; exec \\$real \\"\\$@\\""
                berth run job.sh; await '[[ -z $(ours) ]]'; wc -l <runs
                rmdir once.sbatch
                wrap sbatch "once && { $timed_out; }; exec \\$real \\"\\$@\\""
                berth run job.sh; ours; wc -l <runs
                """)).isEqualTo("1\n2\n");
    }

    @Test
    void aLostSubmitLeavesNoHeldCopyWhereCommentsAreRewritten() {
        assertThat(out(WRAP + """
                wrap sbatch "once && { $timed_out; }; exec \\$real \\"\\${@/--comment=*/--comment=site}\\""
                berth run --no-check -- true 2>said || echo $?
                grep -o 'rewrites jobs. comments' said; await '[[ -z $(ours) ]]'
                """)).isEqualTo("125\nrewrites jobs' comments\n");
    }

    @Test
    void aSignalDuringASlowSubmitCancelsTheJobOnceItIsKnown() {
        assertThat(out(WRAP + """
                wrap sbatch 'touch slow; until [ -e answer ]; do sleep 0.05; done; exec $real "$@"'
                berth run --hold -- true 2>said & run=$!
                await 'test -e slow'; kill -INT $run; says 'waiting to hear'; touch answer; wait $run || echo $?
                tail -1 said | cut -d' ' -f4-
                rm slow answer; berth run --hold -- true 2>said & run=$!
                await 'test -e slow'; kill -INT $run; says 'waiting to hear'; kill -INT $run; wait $run || echo $?
                """)).isEqualTo("130\nCANCELLED before it started\n125\n");
    }

    @Test
    void bannersAnOutageAndNoAccountsDoNotHideTheExitCode() {
        Lab.Result result = lab.run(WRAP + """
                noisy='echo "Welcome | 12"; echo "warning: quota" >&2; $real "$@"; status=$?; echo bye; exit $status'
                wrap sbatch "$noisy"
                wrap squeue "[[ \\$* == *--jobs=* ]] && once && { echo 'slurm_load_jobs error: Unable to contact slurm controller (connect failure)' >&2; exit 1; }; $noisy"
                sed '/^AccountingStorage/d' $SLURM_CONF >off.conf; wrap sacct 'SLURM_CONF=$here/off.conf exec $real "$@"'
                SQUEUE_PARTITION=gpu SLURM_TIME_FORMAT=relative berth run --wrap 'echo hello; exit 3'
                """);

        assertThat(result.out()).isEqualTo("hello\n");
        assertThat(result.status()).isEqualTo(3);
        assertThat(result.err())
                .contains(
                        "Welcome | 12", "warning: quota", "waiting for Slurm to answer", "CPU and memory not measured");
    }

    @Test
    void aJobThatTheControllerHasForgottenComesFromTheAccounts() {
        assertThat(out(WRAP + """
                id=$(sbatch --parsable --wrap 'echo long ago; exit 4'); accounted $id
                wrap squeue 'exec $real -j 1'
                berth run --attach $id || echo $?
                """)).isEqualTo("long ago\n4\n");
    }

    @Test
    void aJobThatCannotOpenItsOutputSaysSo() {
        Lab.Result result = lab.run("berth run -o missing/log -- true");

        assertThat(result.status()).isEqualTo(125);
        assertThat(result.err()).contains("its folder must exist before the job starts");
    }
}
