package berth.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Problem;
import berth.model.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
    @ParameterizedTest
    @ValueSource(strings = {"-J x", "-Jx", "--job-name x", "--job-name=x", "--job=x", "-QJx", "-J y -J x"})
    void everySpellingIsRead(String line) {
        assertThat(parse(line).value("job-name")).contains("x");
    }

    @Test
    void whatFollowsTheScriptIsTheScripts() {
        assertThat(parse("-Q a.sh -J x -- y").operands()).containsExactly("a.sh", "-J", "x", "--", "y");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            --tim 3     | option '--tim' is ambiguous; possibilities: '--time' '--time-min'
            --jobname=x | did you mean --job-name?
            --gpu=1     | is ambiguous
            -Y          | invalid option -- 'Y'
            --time      | option '--time' requires an argument
            -t          | option requires an argument -- 't'
            --wait=3    | option '--wait' doesn't allow an argument
            -a 1-3      | does not support -a/--array
            -n 0        | Invalid numeric value "0" for --ntasks.
            -N x        | "x" is not a valid node count
            --gres=foo:1 | Invalid generic resource (gres) specification
            --gpus=-1   | is not a number of GPUs
            --gpus=1 --gres=gpu:2 | cannot be made of
            --mem=1G --mem-per-cpu=1G | mutually exclusive
            """)
    void faultsAreNamed(String line, String message) {
        assertThatThrownBy(() -> ResourceOptions.read(parse(line), _ -> {})).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({"gpu, 1", "gpu:2, 2", "gpu:a100, a100:1", "gpu:a100:2, a100:2", "gpu:2080ti:3, 2080ti:3", "gpu:0, null"
    })
    void gres(String text, String gpus) {
        assertThat(String.valueOf(
                        ResourceOptions.read(parse("--gres=" + text), _ -> {}).gpusPerNode()))
                .isEqualTo(gpus);
    }

    @Test
    void directivesEndAtTheFirstCommand() {
        Arguments directives = directives("""
                #!/bin/sh
                #SBATCH -J "a b" # a comment

                  #SBATCH --comment=indented
                ##SBATCH --mem=1G
                #SBATCH -t 5 --output=a\\#b#c
                true
                #SBATCH --gpus=1
                """);
        assertThat(directives.names()).containsExactly("job-name", "time", "output");
        assertThat(directives.value("job-name")).contains("a b");
        assertThat(directives.value("output")).contains("a#b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            --time=soon      | Invalid --time specification
            --time= 01:00:00 | Invalid directive found in batch script: 01:00:00
            –-nodes=1        | typographic dash
            -J "open         | Unmatched
            --tiem=5         | did you mean --time?
            """)
    void aBadDirectiveNamesItsLine(String directive, String message) {
        assertThatThrownBy(() -> JobOptions.timeLimit(directives("#!/bin/sh\n\n#SBATCH " + directive + "\n")))
                .hasMessageContaining(message)
                .hasMessageEndingWith("in job.sh, line 3");
    }

    @Test
    void badScriptsAreRefusedWithTheCause() {
        Map.of(
                        "",
                        "empty",
                        " \n",
                        "only whitespace",
                        "\uFEFF#!/bin/sh\n",
                        "byte order mark",
                        "\uDCFF\uDCFE#\0!\0",
                        "UTF-16",
                        "#!/bin/sh\r\n",
                        "DOS line breaks",
                        "#!/bin/sh\rtrue\r",
                        "alone",
                        "\u007fELF\0",
                        "binary file",
                        "# notes\n#!/bin/sh\n",
                        "remove the lines above",
                        "#!/bin/sh\n\0",
                        "NULL character",
                        "#!/bin/sh\n" + "#".repeat(BatchScript.LARGEST_BYTES),
                        "larger than 4 MB")
                .forEach((text, cause) -> assertThatThrownBy(() -> script(text)).hasMessageContaining(cause));
    }

    @Property(seed = "1", tries = 3000)
    void anyDirectivesAreReadOrRefusedInWords(@ForAll("directives") String line) {
        try {
            Arguments options = directives("#!/bin/sh\n#SBATCH " + line + "\n");
            JobOptions.timeLimit(options);
            assertThat(ResourceOptions.read(options, _ -> {}).leastNodes()).isPositive();
        } catch (Problem problem) {
            assertThat(problem.getMessage()).isNotBlank().doesNotContain("\u001b");
        }
    }

    @Provide
    Arbitrary<String> directives() {
        return Arbitraries.of(
                        " -N",
                        " -n",
                        " -t",
                        " -G",
                        " --gres=gpu",
                        " --mem=",
                        " --ntasks-per-node=",
                        " --",
                        "-",
                        " ",
                        "0",
                        "1",
                        "7",
                        "99999999999",
                        ":",
                        ",",
                        "=",
                        "G",
                        "\"",
                        "'",
                        "\\",
                        "#",
                        "\u001b",
                        "é",
                        "\uDCFF")
                .list()
                .ofMaxSize(8)
                .map(parts -> String.join("", parts));
    }

    @Test
    void theManualNamesEveryOptionThatIsAccepted() throws IOException {
        String manual = Files.readString(Path.of("docs/slurm.md"));
        Stream.of(JobOptions.SBATCH, JobOptions.SRUN)
                .flatMap(table -> table.options().stream())
                .filter(option -> option.support() != Option.Support.REFUSED
                        && !option.name().equals("usage"))
                .forEach(option -> assertThat(manual).containsPattern("`--" + option.name() + "[`=]"));
    }

    private static Arguments parse(String line) {
        return JobOptions.SBATCH.parseUpToProgram(Text.split(line, ' '));
    }

    private static Arguments directives(String text) {
        return new Directives(script(text)).slurms();
    }

    private static BatchScript script(String text) {
        return BatchScript.of("job.sh", Text.encode(text));
    }
}
