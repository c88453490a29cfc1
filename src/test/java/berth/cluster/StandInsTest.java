package berth.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** berth's commands on bench/cluster's stand-ins, for sizes, releases and states that the tests' real Slurm lacks. */
class StandInsTest {
    private static final String CLUSTER = """
            export BERTH_ON=slurm; PATH=$PWD/slurm/bin:$PATH
            cluster() { rm -rf $BERTH_HOME/cache; NODES=$1 JOBS=$2 $PROJECT/bench/cluster stand-ins slurm; }
            calls() { cut -d' ' -f1 slurm/calls | sort | uniq -c | xargs; : >slurm/calls; }
            """;

    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void theCallsDoNotGrowWithTheCluster() {
        String each = """
                3 sacctmgr 4 scontrol
                3 sacctmgr 1 sbatch 4 scontrol
                3 sacctmgr 4 scontrol 3 squeue
                """;
        assertThat(lab.out(CLUSTER + """
                printf '#!/bin/bash\\n#SBATCH -p h100 --gres=gpu:h100:2 -t 5\\nsrun python train.py\\n' >job.sh
                ask() { rm -rf $BERTH_HOME/cache; berth "$@" >said 2>&1; calls; }
                cluster 4 24;      ask gpus; ask check job.sh; ask why 24
                cluster 2000 10400; ask gpus; grep '^a100' said | xargs; ask check job.sh; ask why 10400
                grep -o 'ahead of it.*' said
                """).lines().toList())
                .containsSubsequence((each + each).lines().toList())
                .anyMatch(line -> line.matches("a100 .* 500 2000 730 1250 20 3 gpu,a100"))
                .endsWith("ahead of it in its partition: 399 waiting jobs");
    }

    @Test
    void aHeldJobHasNoneOfSlurmsOldEstimate() {
        assertThat(lab.out(CLUSTER + """
                cluster 4 24; cp slurm/queue.awk .
                estimate() {
                  sed "s|^    for (i = 1; i <= count|if (id == jobs) { job[\\"StartTime\\"] = 4102444800; $1 }\\n&|" queue.awk >slurm/queue.awk
                  rm -rf $BERTH_HOME/cache; berth why --json 24 | grep -c 2100-01-01T || true
                }
                estimate ''; estimate 'job["Reason"] = "JobHeldUser"; job["PriorityLong"] = 0'
                """)).isEqualTo("1\n0\n");
    }

    @Test
    void aSilentControllerIsNamedAndThenLeftAlone() {
        assertThat(lab.out(CLUSTER + """
                cluster 4 24
                sed -i '$s/.*/echo "slurm_load_node error: Socket timed out on send\\/recv operation" >\\&2; exit 1/' slurm/bin/scontrol
                berth gpus 2>&1 || echo $?; calls
                """)).matches("""
                berth: error: no answer from Slurm's controller \\(slurm_load_node error: Socket timed out .*\\); berth leaves it alone for the next \\d s
                1
                4 scontrol
                """);
    }

    @Test
    void aLaterReleasesWordsForNodesAndEndsAreRead() {
        assertThat(lab.out(CLUSTER + """
                cluster 4 24
                sed -i -e '1s/Gres=[^ ]*/&,shard:a100:16(S:0-1)/; 1s/GresUsed=[^ ]*/&,shard:a100:3(-\\/4,-\\/4,3\\/4,0\\/4)/' \\
                  -e '2s/=MIXED/&+DYNAMIC_NORM+NOT_RESPONDING/; 4s/Owner=N.A/Owner=ann(4242)/' slurm/nodes
                berth gpus | grep ^g0 | tr -s ' ' | cut -d' ' -f1,5,6,8-
                echo 'slurmstepd: error: Detected 1 oom_kill event in StepId=1.batch.' >out
                sed -i 's|^    for (i = 1; i <= count|job["State"] = state; job["exit_code"] = code; job["StdErr"] = out; job["EndTime"] = now + 600\\n&|' slurm/queue.awk
                ended_as() { sed "s|^awk|awk -v state=$1 -v code=$2 -v out=$PWD/out|" squeue >slurm/bin/squeue; rm -rf $BERTH_HOME/cache; berth why 1 | sed 's/ after .* on g0001//'; }
                cp slurm/bin/squeue .
                ended_as OUT_OF_MEMORY 0:125; ended_as FAILED 137:0 | head -1; ended_as TIMEOUT 0:15 | head -2
                """)).isEqualTo("""
                g0001 1 mixed 2 held, 1 shared (1 shard free)
                g0002 0 mixed* 3 held, node not responding
                g0003 0 mixed 4 held
                g0004 0 mixed 1 held, kept for another user's jobs
                job 1 (train-1) OUT_OF_MEMORY: it was killed for using more memory than it had [Slurm]
                  it had 32G in all
                  ask for more with --mem
                its error output, out, ends:
                  | slurmstepd: error: Detected 1 oom_kill event in StepId=1.batch.
                job 1 (train-1) FAILED: one of its processes was killed for using more memory than the job had [berth's reading of its output]
                job 1 (train-1) TIMEOUT: it reached its time limit of 03:00:00 [Slurm]
                  ask for more with --time, up to 3-00:00:00
                """);
    }
}
