package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import berth.Lab;
import berth.StandInGpus;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ReportTest {
    @RegisterExtension
    final Lab machine = Lab.onThisMachine();

    @RegisterExtension
    final Lab box = Lab.onBox();

    /** One story, since a job must run for 20 s to be judged. */
    @Test
    void aJobThatUsesOneOfItsFourGpusIsToldSoEverywhere() {
        StandInGpus.install(machine, 4);
        StandInGpus.set(machine, "0/utilisation", 96);
        machine.write("train.sh", """
                #!/bin/bash
                #SBATCH --gres=gpu:4 --mem=3G --time=10:00:00
                echo 30720 >"$BERTH_HOME/gpus/0/memory_used"
                until berth report --json >inside.json && grep -q some-gpus-unused inside.json; do sleep 7; done
                """);
        Lab.Result run = machine.run("berth run train.sh");
        assertThat(run.status()).isZero();
        assertThat(run.err())
                .contains(
                        "berth: 4 GPUs: mean utilisation 24%; peak memory 30.0 GB of 40.0 GB; energy ",
                        "3 of 4 GPUs were never used (GPUs 1, 2, 3); ask for --gres=gpu:1 instead of --gres=gpu:4",
                        "ask for --mem=1G instead of --mem=3G",
                        "instead of --time=10:00:00")
                .endsWith("berth: for plots and help: berth report 1\n");

        JsonNode inside = json(machine, "cat inside.json");
        assertThat(inside.get("state").asString()).isEqualTo("RUNNING");
        assertThat(inside.get("exit_code").isNull()).isTrue();
        assertThat(inside.get("verdicts").findValuesAsString("code")).containsExactly("some-gpus-unused");

        machine.out("berth service stop");
        JsonNode ended = json(machine, "berth report 1 --json --html page.html");
        assertThat(ended.at("/gpus/0/utilisation_percent/mean").asDouble()).isEqualTo(96);
        assertThat(ended.at("/gpus/0/utilisation_percent/series/mean").size()).isGreaterThan(9);
        assertThat(ended.at("/verdicts/0/changes/0/to").asString()).isEqualTo("--gres=gpu:1");
        assertThat(machine.out("cat page.html"))
                .contains("<svg", "<ins>--gres=gpu:1</ins>")
                .doesNotContain("<script", "src=", "href=", "url(");

        assertThat(machine.out("berth report 1")).matches("[ -~\n]*").containsPattern("utilisation +#+ +mean 96%");
        assertThat(machine.out("COLUMNS=50 LANG=C.UTF-8 berth report 1").lines())
                .anyMatch(line -> line.contains("███"))
                .allMatch(line -> line.length() <= 50);
        assertThat(machine.out("berth report"))
                .containsPattern("GPUs idle +75%")
                .containsPattern("\n1 +train.sh +COMPLETED .*some-gpus-unused");
    }

    @Test
    void aShortJobIsNotJudgedAndRunSaysNoMoreThanBefore() {
        assertThat(box.run("berth run --gpus=1 --mem=50G -- true").err()).endsWith("berth: output: slurm-1.out\n");
        assertThat(box.out("berth report 1"))
                .contains("1 simulated GPU", "note[too-short]")
                .doesNotContain("ask for", "utilisation");
        assertThat(json(box, "berth report 1 --json")
                        .at("/gpus/0/energy_joules")
                        .isNull())
                .isTrue();
    }

    @Test
    void arraysAndPeriodsAreSummed() {
        box.out(
                "berth run -Q --array=1-3 --gpus=1 -- sh -c 'berth report --json >in.$SLURM_ARRAY_TASK_ID'; sbatch -QH --wrap true");
        assertThat(json(box, "cat in.3").get("job").asString())
                .as("the task with the array's own id")
                .isEqualTo("1_3");
        assertThat(box.out("berth report 1"))
                .startsWith("Array 1: ")
                .contains("3 runs: 3 COMPLETED", "held on simulated GPUs", "in 3 of 3 tasks");
        assertThat(json(box, "berth report '1_[1,3]' --json").get("runs").asInt())
                .isEqualTo(2);
        assertThat(box.out("berth report 1_2")).startsWith("Job 1_2: ");

        JsonNode period = json(box, "berth report --user \"$(id -un)\" --since now-1hour --json");
        assertThat(period.get("runs").asInt()).isEqualTo(3);
        assertThat(period.at("/totals/gpu_seconds").asDouble()).isPositive();
        assertThat(period.at("/totals/gpu_idle_percent").isNull()).isTrue();
        JsonNode sums = json(box, "berth report --by user --since now-1hour --json");
        assertThat(sums.at("/rows/0/runs").asInt()).isEqualTo(3);
        assertThat(sums.at("/rows/0/totals/gpu_seconds").asDouble())
                .isCloseTo(period.at("/totals/gpu_seconds").asDouble(), within(0.01));
        assertThat(box.out("berth report --until now-1hour")).contains("no job ran");
        assertThat(box.out("berth report --user nobody")).contains("no job ran");
    }

    @Test
    void eachRunOfARequeuedJobHasItsReport() {
        box.out(
                "sbatch -Q --wrap '[ -n \"$SLURM_RESTART_COUNT\" ] || { scontrol requeue $SLURM_JOB_ID; sleep 60; }'; await '[[ $(state 1) == COMPLETED ]]'");
        assertThat(box.out("berth report 1")).contains("COMPLETED", "(run 2)").containsPattern("\n +1 .* REQUEUED");
        assertThat(json(box, "berth report 1 --run 1 --json").get("state").asString())
                .isEqualTo("REQUEUED");
        assertThat(box.run("berth report 1 --run 3").err()).contains("give one of: 1, 2");
    }

    @Test
    void aJobsNameStaysText() {
        box.out("berth run -Q -J $'<b a=\"%s\">\\e[31m&' -- true");
        assertThat(box.out("berth report 1")).contains("<b a=\"%s\">\\x1b[31m&").doesNotContain("\033");
        assertThat(box.out("berth report 1 --html -"))
                .contains("&lt;b a=&quot;%s&quot;&gt;\\x1b[31m&amp;")
                .doesNotContain("<b a");
    }

    @Test
    void onlyATerminalWithoutNoColorGetsColour() {
        box.needProgram("script");
        box.out("berth run -Q -- true");
        assertThat(box.out("TERM=xterm script -qec 'berth report 1' /dev/null")).contains("\033[32mCOMPLETED");
        assertThat(box.out("NO_COLOR=1 TERM=xterm script -qec 'berth report 1' /dev/null"))
                .contains("COMPLETED")
                .doesNotContain("\033");
    }

    @Test
    void mistakesAreExplained() {
        box.out("berth run -Q -- true; sbatch -QH --wrap true; sbatch -QH --wrap true; scancel 3");
        Map.of(
                        "99",
                        "99",
                        "2",
                        "job 2 has not started",
                        "3",
                        "ended without starting",
                        "1.0",
                        "a report covers a whole job; give 1",
                        "--since soon",
                        "--since cannot be soon",
                        "--since now+1day",
                        "in the future",
                        "--user no-such-login",
                        "there is no user no-such-login",
                        "--by group",
                        "--by cannot be group; give user, account or day",
                        "--html 1",
                        "berth report 1 --html 1.html",
                        "1 --html missing/page.html",
                        "cannot write missing/page.html: No such file")
                .forEach((arguments, cause) -> {
                    Lab.Result result = box.run("berth report " + arguments);
                    assertThat(result.status()).as(arguments).isEqualTo(1);
                    assertThat(result.err()).startsWith("berth: error: ").contains(cause);
                });
    }

    private static JsonNode json(Lab lab, String lines) {
        return JsonMapper.shared().readTree(lab.out(lines));
    }
}
