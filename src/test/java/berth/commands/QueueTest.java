package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The tables are as Slurm 22.05 printed them for the same jobs. A line ends at "|". */
class QueueTest {
    @RegisterExtension
    final Lab lab = Lab.onBox();

    @BeforeEach
    void oneJobRunsAndTwoWait() {
        lab.out("""
                sbatch --gres=gpu:4 -t 90 -J averylongname --wrap "$hold"
                sbatch --gpus=1 --mem=2G --wrap true
                sbatch --gres=gpu:1 -t 2-3 -J a,b --wrap true
                await 'test -e pid.1'
                """);
    }

    @Test
    void squeueAndSinfo() {
        String user = (" ".repeat(8) + lab.out("id -un | head -c 8").strip()).replaceFirst(".*(.{8})", "$1");
        assertThat(lab.out("(squeue | sed -E 's/ [0-9]:[0-9]{2} / 0:00 /'; sinfo) | sed 's/$/|/'"))
                .isEqualTo("""
                             JOBID PARTITION     NAME     USER ST       TIME  NODES NODELIST(REASON)|
                                 2      main     wrap someuser PD       0:00      1 (Resources)|
                                 3      main      a,b someuser PD       0:00      1 (Priority)|
                                 1      main averylon someuser  R       0:00      1 box|
                PARTITION AVAIL  TIMELIMIT  NODES  STATE NODELIST|
                main*        up   infinite      1    mix box|
                """.replace("someuser", user));
        assertThat(lab.out("squeue --noheader -t pd -o '%i %l %m %b'"))
                .isEqualTo("2 UNLIMITED 2G N/A\n3 2-03:00:00 1G gres:gpu:1\n");
        assertThat(lab.run("squeue -j 9"))
                .isEqualTo(new Lab.Result(1, "", "slurm_load_jobs error: Invalid job id specified\n"));
        assertThat(lab.run("sinfo").err()).contains("simulated");
    }

    @Test
    void sacctAfterScancel() {
        assertThat(lab.out("scancel --name=a,b --state=PENDING; scancel 1; ended 1; ended 2; sacct | sed 's/$/|/'"))
                .isEqualTo("""
                JobID           JobName  Partition    Account  AllocCPUS      State ExitCode |
                ------------ ---------- ---------- ---------- ---------- ---------- -------- |
                1            averylong+       main                     1 CANCELLED+      0:0 |
                1.batch           batch                                1  CANCELLED     0:15 |
                2                  wrap       main                     1  COMPLETED      0:0 |
                2.batch           batch                                1  COMPLETED      0:0 |
                3                   a,b       main                     1 CANCELLED+      0:0 |
                """);
        assertThat(lab.out("cat slurm-1.out"))
                .containsPattern("slurmstepd: error: \\*\\*\\* JOB 1 ON box CANCELLED AT [\\dT:-]{19} \\*\\*\\*");
        assertThat(lab.out("squeue -h; squeue -h -t all -o %t")).isEqualTo("CA\nCA\nCD\n");
    }

    @Test
    void scancelTakesOnlyWhatPassesEveryFilter() {
        for (String harmless :
                List.of("", "--user=", "--state= --me", "-n ''", "-n a", "-n wrap -t RUNNING", "-u nonesuch", "2 x")) {
            lab.run("scancel " + harmless);
        }
        assertThat(lab.out("squeue -h -o %i%t")).isEqualTo("2PD\n3PD\n1R\n");
    }

    @Test
    void scontrolShowJob() {
        assertThat(
                        lab.out(
                                "scontrol show job 1 | grep -v UserId | sed -E 's/[0-9-]{10}T[0-9:]{8}/DATE/g; s/Sid=.*/Sid=/; s/RunTime=[^ ]*/RunTime=/; s/$/|/'"))
                .isEqualTo("""
                        JobId=1 JobName=averylongname|
                           Priority=4294901759 Nice=0 Account=(null) QOS=normal|
                           JobState=RUNNING Reason=None Dependency=(null)|
                           Requeue=1 Restarts=0 BatchFlag=1 Reboot=0 ExitCode=0:0|
                           RunTime= TimeLimit=01:30:00 TimeMin=N/A|
                           SubmitTime=DATE EligibleTime=DATE|
                           AccrueTime=DATE|
                           StartTime=DATE EndTime=DATE Deadline=N/A|
                           SuspendTime=None SecsPreSuspend=0 LastSchedEval=DATE Scheduler=Main|
                           Partition=main AllocNode:Sid=|
                           ReqNodeList=(null) ExcNodeList=(null)|
                           NodeList=box|
                           BatchHost=box|
                           NumNodes=1 NumCPUs=1 NumTasks=1 CPUs/Task=1 ReqB:S:C:T=0:0:*:*|
                           TRES=cpu=1,mem=1G,node=1,billing=1,gres/gpu=4|
                           Socks/Node=* NtasksPerN:B:S:C=0:0:*:* CoreSpec=*|
                           MinCPUsNode=1 MinMemoryCPU=1G MinTmpDiskNode=0|
                           Features=(null) DelayBoot=00:00:00|
                           OverSubscribe=OK Contiguous=0 Licenses=(null) Network=(null)|
                           Command=(null)|
                           WorkDir=HERE|
                           StdErr=HERE/slurm-1.out|
                           StdIn=/dev/null|
                           StdOut=HERE/slurm-1.out|
                           Power=|
                           TresPerNode=gres:gpu:4|
                           |
                        |
                        """.replace("HERE", lab.folder().toString()));
    }

    @Test
    void aNameCannotDriveATerminal() {
        lab.needProgram("script");
        assertThat(lab.out("sbatch -Q -J $'\\e[2J' --wrap true; script -qc 'squeue -h -j 4 -o %j' /dev/null"))
                .isEqualTo("\\x1b[2J\r\n");
    }
}
