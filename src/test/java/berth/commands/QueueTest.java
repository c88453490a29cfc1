package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What squeue, sinfo, sacct and sstat do that cannot be compared with Slurm's recorded answers. */
class QueueTest {
    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void aNameCannotDriveATerminal() {
        lab.needProgram("script");
        assertThat(lab.out("""
                sbatch -Q -H -J $'\\e[2J' --wrap true
                script -qc 'squeue -h -o %j; sacct -nP -j 1 -o JobName' /dev/null
                squeue -h -o %j
                """)).isEqualTo("\\x1b[2J\r\n\\x1b[2J\r\n\u001b[2J\n");
    }

    @Test
    void eachWaitingJobHasAnEstimatedStart() {
        assertThat(lab.out("""
                for minutes in 90 30 10; do sbatch -Q --gpus=4 -t $minutes --wrap "$hold"; done
                running 1
                export SLURM_TIME_FORMAT=%s
                first=$(squeue -h -j 1 -o %S)
                squeue -h --start -o '%i %S %Y' | while read -r id start nodes; do
                  echo $id $(((start - first + 30) / 60)) $nodes
                done
                """)).isEqualTo("2 90 box\n3 120 box\n");
    }

    @Test
    void squeueListsAgainUntilItsReaderHasGone() {
        assertThat(lab.out("sbatch -Q -H --wrap true; squeue -h -i 1 -o %i | head -3 || true"))
                .isEqualTo("1\n\n1\n");
    }

    @Test
    void aLargeArrayIsOneLineUnlessEachTaskIsAskedFor() {
        assertThat(lab.out("""
                sbatch -Q -H -a 1-50000 --wrap true
                squeue -h -o %i; squeue -hr -o %i | sed -n '1p;$p'; squeue -h -j '1_[7,9],1_8' -o %i
                """)).isEqualTo("1_[1-50000]\n1_1\n1_50000\n1_[7-9]\n");
    }

    @Test
    void sinfoShowsShardsAndDownNodesAndSaysWhatIsSimulated() {
        lab.write("site.toml", """
                version = 1
                [[nodes]]
                names = "n[9-10]"
                cpus = 4
                memory = "8G"
                gpus = 2
                gpu_type = "a100"
                shards_per_gpu = 4
                """);
        Lab.Result result = lab.run("""
                export BERTH_ON=$PWD/site.toml
                sbatch -Q -w n9 --gres=shard:3 --wrap "$hold"; running 1
                scontrol update node=n10 state=down reason=fan
                sinfo -hN -O 'NodeList: ,StateLong: ,Gres: ,GresUsed: ,CPUsState: ,CPUsLoad:'
                """);
        assertThat(result.out()).isEqualTo("""
                n9 mixed gpu:a100:2,shard:a100:8 gpu:a100:0(IDX:N/A),shard:a100:3 1/3/0/4 N/A
                n10 down gpu:a100:2,shard:a100:8 gpu:a100:0(IDX:N/A),shard:a100:0 0/0/4/4 N/A
                """);
        assertThat(result.err()).contains("simulated");
    }

    @Test
    void sinfoReadsThisMachinesLoad() {
        assertThat(lab.out("BERTH_ON=local sinfo -h -o '%O %e'")).matches("\\d+\\.\\d\\d [1-9]\\d*\n");
    }

    @Test
    void sstatAndThenSacctFindTheTaskThatHoldsMemory() {
        lab.write("task.sh", """
                ((SLURM_PROCID == 1)) && printf -v filler %40000000s && touch filled
                until [ -e go ]; do sleep 0.05; done
                """);
        List<String> lines = lab.out("""
                sbatch -Q -n 2 --wrap 'srun bash task.sh'; await 'test -e filled'
                sstat -nP -j 1 --noconvert -o MaxRSS,MaxRSSTask
                sacct -nP -j 1.0 -o MaxRSS,TotalCPU
                touch go; ended 1
                sacct -nP -j 1.0 --noconvert -o MaxRSS,MaxRSSNode
                """).lines().toList();
        assertThat(lines.get(1)).as("the accounts, while the step runs").isEqualTo("|");
        assertThat(lines.getFirst()).endsWith("|1");
        assertThat(lines.getLast()).endsWith("|box");
        assertThat(List.of(lines.getFirst(), lines.getLast()))
                .allSatisfy(line -> assertThat(Long.parseLong(line.substring(0, line.indexOf('|'))))
                        .isBetween(40_000_000L, 400_000_000L));
    }

    @Test
    void sacctFiltersByCpusAndKeepsAJobThatNeverRan() {
        assertThat(lab.out("""
                for cpus in 1 4 16; do job -c $cpus --wrap true; done
                sacct -nXP -I 2-8 -o JobID
                sbatch -Q -H --wrap true; scancel 4
                sacct -nP -j 4 -o Elapsed,TotalCPU,NodeList
                """)).isEqualTo("2\n00:00:00|00:00:00|None assigned\n");
    }

    @Test
    void badInputNamesItsCause() {
        Map.of(
                        "squeue -o %99999i", "10000 characters wide at most",
                        "sacct -o State%x", "write it as in State%20",
                        "sacct -o MaxRS5", "did you mean MaxRSS?",
                        "sacct -k soon", "Invalid time limit",
                        "sinfo -n 'n[1-99999999]'", "at most",
                        "squeue --json", "choose fields with --format")
                .forEach((command, cause) -> {
                    Lab.Result result = lab.run(command);
                    assertThat(result.err()).as(command).contains(cause);
                    assertThat(result.status()).as(command).isEqualTo(1);
                });
    }
}
