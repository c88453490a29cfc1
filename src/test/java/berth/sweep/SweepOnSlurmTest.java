package berth.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SweepOnSlurmTest extends SweepContract {
    @RegisterExtension
    final Lab lab = Lab.onSlurm().asUser().sharing();

    @Override
    Lab lab() {
        return lab;
    }

    /** A real Slurm starts only a few jobs a second. */
    @Override
    int usualTasks() {
        return 10;
    }

    /** A held job has priority 0. */
    @Test
    void aLongSweepIsSplitOrRefusedAndOneWithATypoIsHeld() {
        Lab.Result result = lab.run("""
                export BERTH_SAMPLE=off
                yes true | head -10000 | berth run --each -
                yes pyhton | head -1003 | berth run --mem=100M --array=%3 --each - >/dev/null 2>said; echo $?; cat said >&2
                ours -t PD -o %Q | sort -u; ours -o %F | sort -u | wc -l
                eval "$(sed -n 's/.*to release them: //p' said)"; echo $?; eval "$(sed -n 's/.*to cancel them: //p' said)"
                """);

        assertThat(result.out()).as(result.err()).isEqualTo("127\n0\n2\n0\n");
        assertThat(result.err())
                .contains(
                        "the queue is full at 10000 jobs",
                        "1003 tasks are too many for one array here",
                        "pyhton: command not found");
    }

    @Test
    void whyTellsOfAnEditBeforeTheStart() {
        assertThat(lab.out("""
                git init -q .; echo 1 >model.py; git add .
                id=$(berth run --detach --hold --mem=100M -- cat model.py)
                echo 2 >model.py; scontrol release $id; ended $id; cat slurm-$id.out; berth why $id
                """)).startsWith("2\n").contains("the tree changed between submit and start: model.py\n");
    }
}
