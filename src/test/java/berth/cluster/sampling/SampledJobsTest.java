package berth.cluster.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.StandInGpus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Jobs on a real Slurm, as a user who is not root. All its nodes see the same four stand-in GPUs. */
class SampledJobsTest {
    private static final String FUNCTIONS = """
            # json EXPRESSION: of j, the JSON on standard input.
            json() { python3 -c "import json, sys; j = json.load(sys.stdin); print($1)"; }
            slowly() { until eval "$1" &>/dev/null; do sleep 1; done; }
            sampled() { await "ls $BERTH_HOME/samples/$1"; }
            """;

    @RegisterExtension
    final Lab lab = Lab.onSlurm().asUser().sharing();

    @Test
    void aJobIsSampledOnEachNodeAndJudgedAsOnBerthsQueue() {
        StandInGpus.installForUser(lab, 4);
        // Whichever three Slurm gives, some work and some do not.
        StandInGpus.set(lab, "0/utilisation", 90);
        StandInGpus.set(lab, "1/utilisation", 90);
        lab.write("train.sh", """
                #!/bin/bash
                #SBATCH -p gpu-pvc --nodes=2 --ntasks=6 --ntasks-per-node=3 --gpus-per-task=1 --export=NONE
                trap 'echo warned' USR1
                echo "${0##*/} $LINENO $SLURM_JOB_NAME $1"
                echo $SLURM_JOB_GPUS >held; echo $SLURM_JOB_ID >id
                until [ -e go ]; do sleep 0.2; done 2>/dev/null
                /usr/bin/srun --exact -N2 -n2 --ntasks-per-node=1 /bin/echo step
                wait
                """);
        assertThat(out("""
                berth run train.sh '$(a b)' 2>said & run=$!
                await 'test -s id'; id=$(<id); sampled $id.0.bgi1008; scancel --full --signal=USR1 $id
                slowly "grep -aE 'reached...PT([2-9][0-9]|[0-9]+M)' $BERTH_HOME/samples/$id.0.bgi1008"
                slowly "berth report $id --json | json '[v[\\"code\\"] for v in j[\\"verdicts\\"]]' | grep -v not-measured | grep unused"
                berth top --json | json '*[(d["node"], d["index"]) for d in j["devices"]]' >top
                berth top >screen
                touch go; wait $run
                berth report $id --json >report
                json '*[(g["node"], g["index"]) for g in j["gpus"]]' <report | diff - top
                json 'j["state"], j["host"]["memory_bytes"]["peak"] > 0, [v["code"] for v in j["verdicts"]]' <report
                json '",".join(str(g["index"]) for g in j["gpus"][:3])' <report | diff - held
                json '*[g["node"] for g in j["gpus"] if g["utilisation_percent"]["mean"] == 90 * (g["index"] < 2)]' <report
                grep -o 'bgi100[28]:[01] .* 90%' screen | cut -d: -f1 | uniq | xargs
                grep -o '6 GPUs: mean utilisation\\|some-gpus-unused' said
                berth report $id --html - | grep -o 'GPU bgi1008:[0-3]' | sort -u | wc -l
                sacct -nXP -j $id -o DerivedExitCode; ls $BERTH_HOME/samples | wc -l
                """)).isEqualTo("""
                slurm_script 4 train.sh $(a b)
                warned
                step
                step
                COMPLETED True ['some-gpus-unused']
                bgi1002 bgi1002 bgi1002 bgi1008 bgi1008 bgi1008
                bgi1002 bgi1008
                6 GPUs: mean utilisation
                some-gpus-unused
                3
                0:0
                3
                """);
    }

    @Test
    void aProbeThatHangsOrAFolderThatIsClosedHarmsNoJob() {
        StandInGpus.installForUser(lab, 4);
        StandInGpus.set(lab, "fault", "hang");
        assertThat(out("""
                mkdir -m 500 closed; job='until [ -e go ]; do sleep 0.2; done; echo done; exit 3'
                closed=$(BERTH_SAMPLE_DIR=$PWD/closed berth run --detach --wrap "$job")
                hung=$(berth run --detach -p gpu -w gpu03 --gpus=1 --wrap "$job")
                sampled $hung.0.gpu03; touch go; accounted $closed,$hung
                cat slurm-$closed.out slurm-$hung.out; sacct -nXP -j $closed,$hung -o ExitCode; ls closed
                await '! pgrep -f "[P]robeMain.*$BERTH_HOME"'
                berth report $hung --json | json 'j["exit_code"], j["gpus"][0]["index"], j["gpus"][0]["utilisation_percent"]'
                """)).isEqualTo("done\ndone\n3:0\n3:0\n3 None None\n");
    }

    @Test
    void theSamplerLeavesAJobThatNearsItsMemoryLimit() {
        lab.write("big.py", """
            #!/usr/bin/env python3
            import os, time
            data = b"x" * (300 << 20)
            while not os.path.exists("go"):
                time.sleep(0.2)
            """);
        assertThat(out("""
            small=$(berth run --detach --mem=511M --wrap "$hold"); big=$(berth run --detach --mem=512M big.py)
            await "grep -q 'to leave the job the last 256M' $BERTH_HOME/samples/$big.0.*"
            squeue -h -j $small,$big -o %T; ls $BERTH_HOME/samples | grep -c ^$small || touch go
            """)).isEqualTo("RUNNING\nRUNNING\n0\n");
    }

    @Test
    void otherJobsGetWhatTheAccountsHaveAndSampledOnesOutlastThem() {
        lab.asRoot("accounted $(sbatch --parsable -p gpu --gpus=1 -o /dev/null --wrap 'sleep 1')");
        assertThat(out("""
                plain=$(sbatch --parsable -p gpu -w gpu03 --gpus=2 --wrap 'exit 4')
                off=$(BERTH_SAMPLE=off berth run --detach --wrap "$hold")
                array=$(berth run --detach -J 'a|b' --array=1-3%2 --wrap "$hold")
                sampled $array'_1.0.*'; sampled $array'_2.0.*'
                berth report $array --json | json 'j["states"], j["waiting"]'
                scancel ${array}_3; touch go; accounted $plain,$off; ended $array; ls $BERTH_HOME/samples | grep -c ^$off || true
                berth report $plain --json | json 'j["state"], j["exit_code"], len(j["gpus"]), j["gpus"][0]["memory_bytes"]'
                berth report --json | json 'j["user"], j["runs"] >= 4'
                berth report --by account,user --json | json '[(r["account"], r["runs"] >= 4) for r in j["rows"] if r["user"] == "nobody"]'
                berth report --by user -u root --json | json 'j["totals"]["gpu_seconds"] > 0, j["totals"]["gpu_idle_seconds"]'
                berth report 999 2>&1 || berth report --user nobody-at-all 2>&1 || true

                mkdir bin; PATH=$PWD/bin:$PATH; sed '/^AccountingStorage/d' $SLURM_CONF >off.conf
                printf '#!/bin/sh\\nSLURM_CONF=%s exec /usr/bin/sacct "$@"\\n' $PWD/off.conf >bin/sacct; chmod +x bin/*
                berth report $plain --json 2>said | json 'j["state"], j["host"]["cpu_seconds"]'; grep -c "without Slurm's accounts" said
                printf '#!/bin/sh\\nexec /usr/bin/squeue -j 1\\n' >bin/squeue; chmod +x bin/*
                berth report ${array}_2 --json | json 'j["name"], j["state"], j["host"]["peak_memory_bytes"] > 0'
                berth report $array | grep -o '2 runs: 2 UNKNOWN'
                """)).isEqualTo("""
                {'RUNNING': 2} 1
                0
                FAILED 4 2 None
                nobody True
                [('nn9999k', True)]
                True None
                berth: error: there is no job 999; sacct lists today's
                berth: error: there is no user nobody-at-all; give a login name
                FAILED None
                1
                a|b None True
                2 runs: 2 UNKNOWN
                """);
    }

    @Test
    void aScriptThatSamplingWouldChangeIsLeftAloneAndTold() {
        lab.write("path.sh", "#!/bin/sh\nscontrol show job $SLURM_JOB_ID | awk -F= '/Command=/ { print $2 }'\n");
        lab.write("pbs.sh", "#!/bin/sh\n#PBS -N named\ntrue\n");
        lab.write("steps.sh", "#!/bin/sh\n#SBATCH -N2 -p pvc\nsrun true; sstat -j $SLURM_JOB_ID.0\n");
        assertThat(out("""
                id=$(berth run --detach --hold path.sh 2>said); squeue -h -j $id -o %o | grep -c /path.sh; grep -c 'not be sampled' said
                id=$(berth run --detach --hold steps.sh 2>said); grep -c 'first node is sampled' said
                scontrol write batch_script $id - | grep -o 'SPREADS=[a-z]*'
                id=$(berth run --detach --hold pbs.sh 2>said); squeue -h -j $id -o %j
                BERTH_SAMPLE=no berth run -- true 2>&1 || true
                """))
                .isEqualTo(
                        "1\n1\n1\nSPREADS=false\nnamed\nberth: error: BERTH_SAMPLE cannot be no; give auto, all, first or off\n");
    }

    private String out(String lines) {
        lab.needProgram("python3");
        return lab.out(FUNCTIONS + lines);
    }
}
