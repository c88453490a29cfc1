package berth.advice.adapt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.advice.check.Draft;
import berth.advice.check.Subject;
import berth.advice.check.site.Campus;
import berth.model.Problem;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdaptationTest {
    @Test
    void anotherClustersNamesGoAndEveryLineKeepsItsNumber() {
        Adaptation adapted = adapt(Campus.script(
                "-p booster # the GPUs",
                "-A proj@v100 -J train",
                "--qos=t4",
                "--reservation=school",
                "-C 'volta32|nvlink'",
                "--gres=gpu:l40s:2",
                "-x far[1-9]",
                "--image=pytorch",
                "--licenses=matlab",
                "-M juwels"));

        assertThat(adapted.subject().text()).isEqualTo("""
                #!/bin/bash
                #SBATCH -p scavenge # the GPUs
                #SBATCH  -J train
                ##SBATCH --qos=t4
                ##SBATCH --reservation=school
                #SBATCH -C nvlink
                #SBATCH --gres=gpu:2
                ##SBATCH -x far[1-9]
                ##SBATCH --image=pytorch
                ##SBATCH --licenses=matlab
                ##SBATCH -M juwels
                true
                """);
        assertThat(adapted.changes())
                .hasSize(10)
                .startsWith(
                        "line 2: changed --partition=booster to --partition=scavenge, since there is no partition booster here",
                        "line 3: dropped --account=proj@v100, since you have no such account here");
        assertThat(Campus.admits(adapted.subject())).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -G 1                        | partition  | accel
            -p normal;-G 1              | partition  | accel
            -p GPU                      | partition  | normal
            -p Scavenge;-G 1            | partition  | scavenge
            -p far,scavenge,accel;-G 1  | partition  | scavenge,accel
            -p accel;-G 1;-t 3-0        | partition  | scavenge
            -p habana;-G 8              | qos        | cards
            -p far;--gres=gpu:8         | partition  | habana
            --gres=gpu:tesla_p100:2     | gres       | gpu:p100:2
            -G A100-80GB:1              | gpus       | a100:1
            -C NVLink                   | constraint | nvlink
            -w far[1-2]                 | nodes      | 2
            -A far;-A course            | account    | course
            """)
    void aNameIsMappedToWhatWillRunTheJob(String options, String option, String value) {
        Subject adapted = adapt(Campus.script(options.split(";"))).subject();

        assertThat(adapted.options().value(option)).contains(value);
        assertThat(adapted.lines().count()).isEqualTo(options.split(";").length + 2);
        assertThat(Campus.admits(adapted)).isTrue();
    }

    @Test
    void aJobThatFitsIsLeftAlone() {
        Draft draft = Campus.script("-p scavenge", "-G a100:1", "-A course", "-C ib");

        assertThat(adapt(draft).changes()).isEmpty();
        assertThat(adapt(draft).subject().text()).isEqualTo(draft.subject().text());
    }

    @Test
    void nothingShrinksUntilTheUserPassesWhatIsOffered() {
        Draft draft = Campus.script("-p far", "-N 16", "--gres=gpu:p100:4", "--mem=1T", "-t 20-0", "--tmp=1T");
        Adaptation adapted = adapt(draft);

        assertThat(adapted.subject().request().resources())
                .isEqualTo(draft.subject().request().resources());
        assertThat(adapted.subject().request().timeLimit())
                .isEqualTo(draft.subject().request().timeLimit());
        assertThat(Campus.admits(adapted.subject())).isFalse();
        String offered = "--tmp=0 --nodes=4 --mem=200G --time=2-00:00:00";
        assertThat(adapted.changes()).endsWith("nothing was shrunk; to make the job fit, add " + offered);
        assertThat(Campus.admits(adapt(draft.options(offered.split(" "))).subject()))
                .isTrue();
    }

    @Test
    void aMisspeltOptionIsNotTakenForAPlugIn() {
        assertThat(adapt(Campus.script("--gpu-per-node=4", "--container-image=x"))
                        .subject()
                        .text())
                .contains("\n#SBATCH --gpu-per-node=4\n##SBATCH --container-image=x\n");
    }

    @Test
    void theCommandLineAndVariablesAreAdaptedToo() {
        Adaptation adapted = adapt(Campus.script("-A first")
                .variable("SBATCH_ACCOUNT", "second")
                .variable("SBATCH_PARTITION", "far")
                .options("--account=third", "-J", "mine", "job.sh", "argument"));

        assertThat(adapted.commandLine().words()).containsExactlyInAnyOrder("--job-name=mine", "--partition=normal");
        assertThat(adapted.commandLine().operands()).containsExactly("job.sh", "argument");
        assertThat(adapted.subject().caller().environment()).doesNotContainKey("SBATCH_ACCOUNT");
        assertThat(Campus.admits(adapted.subject())).isTrue();
    }

    @Test
    void anotherSchedulersDirectivesAreOverridden() {
        Subject adapted = adapt(
                        Draft.of("#PBS -A proj", "#PBS -q batch", "true").on(Campus.LAYOUT))
                .subject();

        assertThat(Campus.admits(adapted)).isTrue();
    }

    @Test
    void aStepsGpuTypeFollowsTheJobs() {
        Draft draft = Draft.of("#SBATCH -G h100:2", "srun --gres=gpu:h100:1 a h100:1", "srun -G H100:1 b")
                .on(Campus.LAYOUT);

        assertThat(adapt(draft).subject().text()).endsWith("srun --gres=gpu:1 a h100:1\nsrun -G 1 b\n");
    }

    @Test
    void withNoModulesEachLineIsDroppedUnlessTheScriptHasAFallback() {
        Draft draft = Draft.of(
                        "module purge",
                        "module load cuda \\",
                        "  $MORE",
                        "ml gcc || { echo no; exit 1; }",
                        "module load a || PATH=/opt/a:$PATH")
                .on(Campus.LAYOUT);

        assertThat(adapt(draft).subject().text()).isEqualTo("""
                #!/bin/bash
                : module purge
                : module load cuda \\
                  $MORE
                : ml gcc || { echo no; exit 1; }
                module load a || PATH=/opt/a:$PATH
                """);
    }

    @Test
    void aTargetThatIsUnknownIsRefused() {
        assertThatThrownBy(() -> adapt(Draft.of("true")))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("leave --adapt out");
    }

    private static Adaptation adapt(Draft draft) {
        return Adaptation.of(draft.subject(), _ -> Optional.empty());
    }
}
