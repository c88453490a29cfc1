package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.device.Backend;
import berth.model.Device;
import berth.os.Machine;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SbatchTest {
    @RegisterExtension
    final Lab lab = Lab.onBox();

    /** The names and values are those that Slurm 22.05 gave the same job, less those about its daemons. */
    @Test
    void aJobGetsSlurmsVariablesAndItsSubmittersUmaskLimitsAndFolder() {
        lab.write("job.sh", """
                #!/bin/bash
                #SBATCH -J ignored -n 2 --cpus-per-task=2
                #SBATCH --mem=1G --gpus=2 -t 5 -N1 -D sub -o %x-%4j.out
                env | grep -E '^(SLURM|CUDA|ROCR|ZE_|ENVIRONMENT|HOSTNAME|TMPDIR)' | grep -Ev 'ID=[0-9]{2}|[UG]ID=|USER|SUBMIT_HOST|TASK_PID' | sort
                echo "$(umask) $(ulimit -Sn) $PWD $(basename $0) $# $2 $((SLURM_TASK_PID == $$))"; ls /proc/self/fd | xargs
                """);
        assertThat(
                        lab.out(
                                "mkdir sub; umask 027; ulimit -Sn 345; sbatch -W -J x job.sh a 'b c'; stat -c %a sub/*; cat sub/x-0001.out"))
                .isEqualTo("""
                        Submitted batch job 1
                        640
                        CUDA_DEVICE_ORDER=PCI_BUS_ID
                        CUDA_VISIBLE_DEVICES=MASK
                        ENVIRONMENT=BATCH
                        HOSTNAME=box
                        SLURMD_NODENAME=box
                        SLURM_CLUSTER_NAME=box
                        SLURM_CPUS_ON_NODE=4
                        SLURM_CPUS_PER_TASK=2
                        SLURM_GPUS=2
                        SLURM_GPUS_ON_NODE=2
                        SLURM_GTIDS=0
                        SLURM_JOBID=1
                        SLURM_JOB_CPUS_PER_NODE=4
                        SLURM_JOB_GPUS=0,1
                        SLURM_JOB_ID=1
                        SLURM_JOB_NAME=x
                        SLURM_JOB_NODELIST=box
                        SLURM_JOB_NUM_NODES=1
                        SLURM_JOB_PARTITION=main
                        SLURM_JOB_QOS=normal
                        SLURM_LOCALID=0
                        SLURM_MEM_PER_NODE=1024
                        SLURM_NNODES=1
                        SLURM_NODEID=0
                        SLURM_NODELIST=box
                        SLURM_NODE_ALIASES=(null)
                        SLURM_NPROCS=2
                        SLURM_NTASKS=2
                        SLURM_PRIO_PROCESS=0
                        SLURM_PROCID=0
                        SLURM_SUBMIT_DIR=HERE
                        SLURM_TASKS_PER_NODE=2
                        SLURM_TOPOLOGY_ADDR=box
                        SLURM_TOPOLOGY_ADDR_PATTERN=node
                        TMPDIR=/tmp
                        0027 345 HERE/sub slurm_script 2 b c 1
                        0 1 2 3
                        """.replace("HERE", lab.folder().toString()).replace(
                        "MASK", Backend.installed(Machine.THIS.root()).contains(Device.Maker.NVIDIA) ? "" : "0,1"));
    }

    @Test
    void aJobOnSeveralNodesIsToldOfThem() {
        assertThat(lab.out("""
                sed -i 's/names = "box"/names = "n[1-3]"/' $BERTH_ON
                sbatch -QW -N3 --ntasks-per-node=2 --gres=gpu:1 --wrap 'echo $SLURM_NODELIST $SLURM_TASKS_PER_NODE $SLURM_NTASKS$SLURM_GPUS_PER_NODE'
                cat slurm-1.out
                """)).isEqualTo("n[1-3] 2(x3) 6\n");
    }

    @Test
    void theCommandLineWinsOverVariablesWhichWinOverDirectives() {
        assertThat(lab.out("""
                printf '#!/bin/sh\\n#SBATCH -J script\\n' >job.sh
                sbatch --parsable <job.sh
                SBATCH_JOB_NAME=variable sbatch -Q /dev/stdin <job.sh
                SBATCH_JOB_NAME=variable sbatch -Q -J line job.sh
                sacct -nXP -o JobName
                """)).isEqualTo("1\nscript\nvariable\nline\n");
    }

    @Test
    void exportChoosesTheVariables() {
        assertThat(lab.out("""
                export A=1 B=2 SLURM_NTASKS=9 SLURM_TMPDIR=/mine
                for export in ALL NONE A,C=3 ALL,B=x=y; do
                  sbatch -QW -o out --export=$export --wrap 'echo "$A,$B,$C,$SLURM_NTASKS,$SLURM_TMPDIR"'; cat out
                done
                """)).isEqualTo("1,2,,,/mine\n,,,,/mine\n1,,3,,/mine\n1,x=y,,,/mine\n");
    }

    @Test
    void waitGivesTheExitCode() {
        assertThat(lab.out("sbatch -QW --wrap 'exit 3' || echo $?; sbatch -QW --wrap 'kill -9 $$' || echo $?"))
                .isEqualTo("3\n1\n");
    }

    @Test
    void anOptionWithNoEffectIsWarnedAboutOnce() {
        assertThat(lab.run("sbatch --cpu-freq=low --cpu-freq=high --wrap true").err())
                .containsOnlyOnce(
                        "sbatch: warning: --cpu-freq has no effect here: berth sets no clocks and no power caps\n");
    }

    @Test
    void verboseSaysWhereEachOptionCameFrom() {
        lab.write("job.sh", "#!/bin/sh\n#SBATCH -J a -t 5\n");
        assertThat(lab.run("SBATCH_JOB_NAME=b sbatch -v job.sh").err())
                .contains("job-name            : b ($SBATCH_JOB_NAME)\n", "time                : 5 (job.sh, line 2)\n");
    }

    @Test
    void aJobThatWaitsForAnotherMayCountOnItsFiles() {
        Lab.Result result = lab.run("""
        first=$(sbatch --parsable -H --wrap 'mkdir -p logs/1; echo made >input')
        sbatch -Q -d afterok:$first -a 1 -i input -o logs/%a/out --wrap cat
        scontrol release $first; await 'grep made logs/1/out'
        """);
        assertThat(result.status()).isZero();
        assertThat(result.err())
                .startsWith(
                        "sbatch: warning: the job will fail unless this is put right before it starts: the input file");
    }

    @Test
    void exportNilGivesNoLoginVariablesAndADescriptorMayHoldSome() {
        assertThat(lab.out("""
        sbatch -QW -o out --export=NIL --wrap 'echo "[$HOME]"'; cat out
        sbatch -QW -o out --export-file=7 --wrap 'echo "$A"' 7< <(printf 'A=a,b\\0'); cat out
        """)).isEqualTo("[]\na,b\n");
    }

    @Test
    void badInputIsRefusedAtSubmitAndQueuesNothing() {
        lab.out("printf '#!/no/such\\n' >lost.sh; printf '#!/usr/bin/env nonesuch\\n' >env.sh; touch file");
        Map.of(
                        "missing.sh", "Unable to open file missing.sh\nsbatch: error: No such file or directory",
                        ".", "Is a directory",
                        "/dev/zero", "binary file",
                        "lost.sh", "interpreter /no/such in the script's first line: it does not exist",
                        "env.sh", "interpreter nonesuch is not on the job's PATH",
                        "-o logs/%j --wrap true", "create it first: mkdir -p " + lab.folder() + "/logs",
                        "-e file/x --wrap true", "it is not a folder",
                        "-o . --wrap true", "is a folder",
                        "-D nowhere --wrap true", "cannot run in",
                        "--gres=gpu:5 --wrap true",
                                "Batch job submission failed: Requested node configuration is not available")
                .forEach((arguments, message) -> {
                    Lab.Result result = lab.run("sbatch " + arguments);
                    assertThat(result.err()).startsWith("sbatch: error: ").contains(message);
                    assertThat(result.status()).isOne();
                });
        assertThat(lab.run("sbatch -o %j/out --wrap true").err()).contains("put %j in the file's name");
        assertThat(lab.run("sbatch --on local").err()).contains("berth --on TARGET");
        assertThat(lab.run("sbatch --tiem=3")).isEqualTo(new Lab.Result(255, "", """
                        sbatch: unrecognized option '--tiem=3'
                        sbatch: did you mean --time?
                        Try "sbatch --help" for more information
                        """));
        assertThat(lab.out("sacct -n")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"C, sbatch -QW", "C.UTF-8, sbatch -QW", "C, berth run", "no_SUCH.locale, berth run"})
    void oddBytesPassThroughUnharmed(String locale, String command) {
        String odd = "é \"'$(x)\n\uDCFF";
        assertThat(lab.out("""
                odd=$'é "\\'$(x)\\n\\xff'
                mkdir "$odd"; cd "$odd"; cp $BERTH_ON "$odd.toml"
                printf '#!/bin/bash\\nprintf "%s|" "$1" "$V" "$SLURM_JOB_NAME" "${PWD##*/}" "$LC_ALL" \\xff\\n' '%s' >"$odd.sh"
                export V=$odd LC_ALL=LOCALE BERTH_ON=./$odd.toml
                COMMAND -J "$odd" -o "%x.out" "./$odd.sh" "$odd" >/dev/null
                cat "$odd.out"; sacct -nXP -o JobName
                """.replace("LOCALE", locale).replace("COMMAND", command)))
                .endsWith((odd + "|").repeat(4) + locale + "|\uDCFF|" + odd + "\n");
    }
}
