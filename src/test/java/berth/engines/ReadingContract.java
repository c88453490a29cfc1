package berth.engines;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;

/** What {@code gpus}, {@code why} and {@code top} tell an ordinary user on every engine. All have the mixed site. */
abstract class ReadingContract {
    /** {@code plain} takes out what differs by right: who says so, that nodes are simulated, times and ids. */
    private static final String JOBS = """
            printf '#!/bin/sh\\n#SBATCH -e %%x.err\\necho "torch.OutOfMemoryError: CUDA out of memory." >&2; exit 3\\n' >oom.sh
            bad=$(sbatch --parsable -p gpu-pvc --gpus=1 oom.sh)
            first=$(sbatch --parsable -p accel -w c7-1 --gres=gpu:3 -t 60 -J $'a|b\\nc' --wrap "$hold")
            running $first
            second=$(sbatch --parsable -p accel -w c7-1 --gres=gpu:2 -t 30 -J next --wrap true)
            held=$(sbatch --parsable --hold --array=1-3 -J many --wrap true)
            ended $bad
            doomed=$(sbatch --parsable --dependency=afterok:$bad -J after --wrap true)
            waiting $second Resources; waiting $doomed Never
            plain() {
              sed -E "s/ \\[(Slurm|berth)[^]]*]//; s/simulated //; s/[0-9-]{10}T[0-9:]{8}( \\(in [^)]*\\))?/TIME/; s/after [0-9.a-z]+ on/on/
                s/\\b$bad\\b/BAD/g; s/\\b$first\\b/FIRST/g; s/\\b$second\\b/SECOND/g; s/\\b$held(\\b|_)/HELD\\1/g; s/\\b$doomed\\b/DOOMED/g; s/  +/ /g"
            }
            """;

    abstract Lab lab();

    @Test
    void theQueueAndItsGpusAreToldAlike() {
        String told = lab().out(JOBS + """
                berth gpus -p accel | plain
                for id in $second $held $bad ''; do berth why $id | plain; done
                berth why 99 2>&1 | grep -o 'there is no job 99 on this target'
                echo "== top"; berth top --once | plain
                """);

        assertThat(told)
                .containsPattern("\nc7-2 1 accel p100:4 4 idle - -\nc7-1 1 accel p100:4 1 mixed - 3 held\n")
                .containsPattern("\np100 .* 2 8 5 3 0 4 accel\n")
                .contains("job SECOND (next) is waiting: ")
                .containsPattern("\n FIRST \\w+ 3 GPUs, 1 CPU, 1G c7-1 TIME\n")
                .contains("estimated start: TIME on c7-1 (p100), if jobs use all their time\n")
                .contains(
                        "without --nodelist it starts now on c7-2 (p100)\n scontrol update JobId=SECOND ReqNodeList=\n")
                .contains("array HELD (many): 3 PENDING\n\n3 tasks (HELD_[1-3]) are waiting: each is held\n")
                .contains("job BAD (oom.sh) FAILED on bgi1002: it ran out of GPU memory\n")
                .contains(
                        "also: it ended with exit code 3\nits error output, oom.sh.err, ends:\n | torch.OutOfMemoryError")
                .contains("job DOOMED (after) is waiting: its dependency can no longer be met")
                .contains("it needs job BAD to complete, and that ended as FAILED")
                .contains("there is no job 99 on this target");
        assertThat(told.substring(told.indexOf("== top")))
                .containsPattern("\nFIRST a\\|b\\\\x0ac ")
                .containsPattern("\nSECOND next .*2 GPUs")
                .containsPattern("\nHELD_\\[1-3] many .*it is held");
    }
}
