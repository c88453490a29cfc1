package berth.manual;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.manual.Page.Block;
import berth.modules.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Types the manual's examples as its reader would, and requires every command to succeed. */
class ExamplesTest {
    /** The words that would lead a block out of its lab. Only the lab's own sshd is named "cluster". */
    private static final Pattern LEAVES_THE_LAB =
            Pattern.compile("\\b(sudo|ssh(?!://cluster\\s|://cluster\\))|BERTH_\\w+=|on[ =]slurm|install)\\b");

    /** The reader's project. Its programs do nothing, since the pages promise nothing of them. */
    private static final String PROJECT = """
            mkdir bin
            printf '#!/bin/sh\\ntest -f "$1"\\n' >bin/python
            printf '#!/bin/sh\\n' >program
            chmod +x bin/python program
            touch train.py
            printf '%s\\n' '*.out' bin examples >.gitignore
            git init -q
            git add .
            git -c user.name=reader -c user.email=reader@localhost commit -qm start
            """;

    private static final String BOX = """
            version = 1
            first_job_id = 12
            [[nodes]]
            names = "box"
            cpus = 64
            memory = "256G"
            gpus = 4
            gpu_type = "a100"
            shards_per_gpu = 8
            [[gpu_types]]
            name = "a100"
            memory = "40G"
            capability = "8.0"
            """;

    /** Every page's shell starts with this. */
    private static final String SHELL = """
            set -eo pipefail
            trap 'echo "failed: $BASH_COMMAND" >&2' ERR
            PATH=$PWD/bin:$PATH
            """;

    @Test
    void thoseForOneMachine() {
        try (Lab lab = Lab.onBox().open()) {
            Trees.needLmod();
            lab.needProgram("curl");
            lab.write("../site.toml", BOX);
            makeProject(lab);
            lab.out(SHELL + "ln -s $PROJECT/examples .; sbatch --wait train.sh");
            // The README has its reader run this before any of Slurm's commands.
            run(lab, Treatment.RUN, lab.out("berth env"));
        }
    }

    @Test
    void thoseForALoginNode() {
        try (Lab lab = Lab.onSlurm().sharing().open()) {
            makeProject(lab);
            run(lab, Treatment.RUN_ON_SLURM, "export SBATCH_PARTITION=accel\n");
        }
    }

    @Test
    void thoseForALaptop() {
        try (Lab lab = Lab.overSsh().sharing().open()) {
            makeProject(lab);
            lab.out("cp bin/python $FAR/bin; at_login 'export SBATCH_PARTITION=accel'");
            run(lab, Treatment.RUN_OVER_SSH, "unset -f squeue; export SBATCH_PARTITION=accel\n");
        }
    }

    private static void makeProject(Lab lab) {
        lab.needProgram("git");
        saveFiles(lab, Page.read("docs/running.md"));
        lab.out(PROJECT);
    }

    /** The pages share a queue, since starting a service for each would cost more than their commands do. */
    private static void run(Lab lab, Treatment treatment, String setUp) {
        List<Page> pages = Page.all().stream()
                .filter(page -> page.blocks().stream().anyMatch(treatment::appliesTo))
                .toList();
        assertThat(pages).isNotEmpty();
        var failures = new ArrayList<String>();
        for (Page page : pages) {
            String lines = String.join(
                    "",
                    page.blocks().stream()
                            .filter(treatment::appliesTo)
                            .map(Block::body)
                            .toList());
            assertThat(lines).as(page.name()).doesNotContainPattern(LEAVES_THE_LAB);
            if (treatment != Treatment.RUN_OVER_SSH) {
                assertThat(lines).as(page.name()).doesNotContain("ssh://");
            }
            saveFiles(lab, page);
            Lab.Result result = lab.run(SHELL + setUp + lines);
            if (result.status() != 0) {
                failures.add(page.name() + " printed\n" + result.out() + result.err());
            }
        }
        assertThat(failures).isEmpty();
    }

    private static void saveFiles(Lab lab, Page page) {
        page.blocks().forEach(block -> block.file().ifPresent(name -> lab.write(name, block.body())));
    }
}
