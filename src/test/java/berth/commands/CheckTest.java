package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class CheckTest {
    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void allFindingsAreShownAtOnceAndNothingIsRun() {
        lab.write("job.sh", "#!/bin/bash\n#SBATCH --mem=16\n# SBATCH -t 5\ntouch ran $(touch ran)\n");
        assertThat(lab.run("berth check job.sh -c two")).isEqualTo(new Lab.Result(1, """
                warning[memory-unit]: --mem=16 asks for 16 megabytes
                  job.sh:2 | #SBATCH --mem=16
                           |         ^^^^^^^^ has no unit
                  help: add G for gigabytes; or M, if so little is meant
                  job.sh:2 + #SBATCH --mem=16G

                warning[spaced-directive]: the space makes this a comment, so --time is not set
                  job.sh:3 | # SBATCH -t 5
                           | ^^^^^^^^
                  help: delete the space; or, if it is meant to be off, write ##SBATCH
                  job.sh:3 + #SBATCH -t 5

                error[bad-value]: invalid numeric value "two" for --cpus-per-task
                  command line | --cpus-per-task=two
                               | ^^^^^^^^^^^^^^^^^^^
                  help: give a whole number from 1 to 1000000

                job.sh: 1 error and 2 warnings
                """, ""));
        assertThat(lab.out("ls; squeue -h")).isEqualTo("job.sh\n");
    }

    @Test
    void aCleanScriptIsToldWhatItWouldGetAndWhen() {
        lab.write("job.sh", "#!/bin/sh\n#SBATCH --gpus=2 -c 8 --mem=16G -t 30\ntrue\n");
        assertThat(lab.out("berth check --gpus 3 - <job.sh")).isEqualTo("""
                stdin: no findings
                The job would get:
                  partition   main
                  nodes       1 simulated: box
                  GPUs        3
                  CPUs        8
                  memory      16G
                  time limit  00:30:00
                  start       now
                """);

        lab.out("sbatch -G 4 -t 60 --wrap 'sleep 99'; await 'squeue -h -t R | grep .'");
        JsonNode json = JsonMapper.shared().readTree(lab.out("berth check job.sh --json"));
        assertThat(json.at("/grant/gpus/0/count").asInt()).isEqualTo(2);
        assertThat(json.at("/grant/memory_mebibytes").asInt()).isEqualTo(16_384);
        assertThat(Instant.parse(json.get("estimated_start").asString()))
                .isAfter(Instant.now().plusSeconds(50 * 60));
    }

    @Test
    void whatSbatchRefusesNeverPassesEvenIfItsRuleIsSilenced() {
        lab.write(
                "job.sh", "#!/bin/sh\n#SBATCH -o logs/a # berth: ignore output-folder\n# berth: ignore-file refused\n");
        Lab.Result result = lab.run("berth check job.sh --json");
        JsonNode json = JsonMapper.shared().readTree(result.out());
        assertThat(result.status()).isOne();
        assertThat(json.at("/findings/0/code").asString()).isEqualTo("refused");
        assertThat(json.at("/findings/0/message").asString()).contains("logs does not exist");
        assertThat(json.get("grant").isNull()).isTrue();
    }

    @Test
    void fixKeepsTheFilesModeLinksAndOtherBytes() {
        String good = "#!/bin/sh\n#SBATCH --job-name=a\n# \uDCE9\ntrue";
        lab.write("good", good);
        lab.write("bad", good.replace("job-name", "jobname").replace("\n", "\r\n"));
        assertThat(lab.out("""
                cp bad a.sh; chmod 751 a.sh; ln -s a.sh soft; cp bad b.sh; ln b.sh hard
                berth check --fix soft | grep -o '^fixed[^:]*\\|^soft: .*'; berth check b.sh --fix -Q >/dev/null
                cmp good a.sh; cmp good hard; stat -c '%a' a.sh; readlink soft; ls -A | xargs
                before=$(stat -c '%i %y' a.sh); berth check --fix a.sh | head -1; [[ $before == $(stat -c '%i %y' a.sh) ]]
                """)).isEqualTo("""
                fixed[dos-line-ends]
                fixed[unknown-option]
                soft: corrected 2 mistakes, which leaves no findings
                751
                a.sh
                a.sh b.sh bad good hard soft
                a.sh: no findings
                """);
    }

    @Test
    void whatCannotBeCheckedIsToldApartFromAnError() {
        lab.write("job.sh", "#!/bin/sh\n");
        assertThat(lab.out("""
                for words in gone.sh . 'job.sh job.sh' '--fix -' 'job.sh --jsno' '--explain shebnag'; do
                  berth check $words <job.sh 2>&1 | tail -1; echo "${PIPESTATUS[0]}"
                done
                """)).isEqualTo("""
                berth: error: cannot read gone.sh: No such file or directory
                2
                berth: error: cannot read .: Is a directory
                2
                berth: error: check takes one script, and none of its arguments; job.sh is a second word
                2
                berth: error: --fix corrects a file in place; save the script in one
                2
                berth: did you mean --json?
                2
                berth: did you mean shebang?
                2
                """);
    }

    @Test
    void aScriptThatWasTakenAsAValueIsNamed() {
        lab.write("job", "#!/bin/sh\n");
        Lab.Result result = lab.run("berth check -q job </dev/null");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("job is the value of --qos", "use -Q");
    }

    @Test
    void runStopsAtAnErrorUnlessToldNotToCheck() {
        lab.write("job.sh", "#!/bin/sh\n#SBTACH -t 5\necho ran\n");
        Lab.Result stopped = lab.run("berth run job.sh");
        assertThat(stopped.status()).isEqualTo(125);
        assertThat(stopped.err()).contains("error[misspelt-directive]", "--no-check");
        assertThat(lab.out("sacct -n")).isEmpty();
        assertThat(lab.run("berth run -Q --no-check job.sh")).isEqualTo(new Lab.Result(0, "ran\n", ""));
    }

    @Test
    void runSaysEachWarningOnceAndGoesOn() {
        lab.write("job.sh", "#!/bin/sh\n#SBATCH --x11\n#SBATCH --profile=all # berth: ignore no-effect\necho ran\n");
        Lab.Result result = lab.run("berth run -Q job.sh");
        assertThat(result.out()).isEqualTo("ran\n");
        assertThat(result.err()).containsOnlyOnce("has no effect").startsWith("warning[no-effect]: --x11");
    }

    @Test
    void runAdaptsAScriptAndLeavesItsFileAlone() {
        String script = "#!/bin/sh\n#SBATCH -p elsewhere\necho \"$1\"\n";
        lab.write("job.sh", script);
        assertThat(lab.run("berth run job.sh").err()).contains("error[unknown-partition]", "--adapt");
        Lab.Result result = lab.run("berth run -Q --adapt job.sh word");
        assertThat(result.out()).isEqualTo("word\n");
        assertThat(result.err()).startsWith("berth: adapt: line 2").hasLineCount(1);
        assertThat(lab.out("cat job.sh")).isEqualTo(script);
    }
}
