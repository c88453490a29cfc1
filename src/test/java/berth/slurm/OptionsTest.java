package berth.slurm;

import static berth.slurm.Typed.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.Lab;
import berth.dialect.SlurmCommands;
import berth.model.Caller;
import berth.model.Gpus;
import berth.model.Problem;
import berth.model.Resources;
import berth.model.Text;
import berth.slurm.option.JobOptions;
import berth.slurm.option.Option;
import berth.slurm.option.OptionTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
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
        assertThat(read(line).name()).isEqualTo("x");
    }

    @Test
    void aLaterReleasesOptionTakesNoAbbreviationFromAnOlderOne() {
        assertThat(Typed.options("--ext=2 --tres-p=cpu=2 --res=r").names())
                .containsExactly("extra-node-info", "tres-per-task", "reservation");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            --jobname=x                     ; did you mean --job-name?
            -–time=5                        ; it has a typographic dash (U+2013)
            --prefer=a100                   ; berth does not support --prefer: a feature is either needed or not
            --segment=2                     ; berth does not support --segment
            --gres-flags=one-task-per-sharing ; give enforce-binding or disable-binding
            --mem-bind=near,local           ; give none, local, rank
            --nice=lots                     ; give a whole number
            --gres=gpu:a100:1,gpu:v100:1    ; GPUs of one type
            --gres=gpu:1,shard:1            ; either whole GPUs or shards
            --tres-per-task=license/x=1     ; is not cpu=N
            -C [a|b]                        ; does not support brackets or counts
            -C a*2                          ; does not support brackets or counts
            -C a&(b|                        ; needs a feature's name at character 6
            -a 1-3%x                        ; is not a list of indices
            -G 999999 --ntasks-per-gpu=9999 ; a job may have 1000000 at most
            """)
    void faultsAreExplained(String line, String message) {
        assertThatThrownBy(() -> read(line)).isInstanceOf(Problem.class).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            --gres=gpu                                 ; --gres=gpu:1
            --gres=gpu:a100                            ; --gres=gpu:a100:1
            --gres=gres/gpu:1g.5gb:2                   ; --gres=gpu:1g.5gb:2
            --gres=shard                               ; --gres=shard:1
            -G0 --gpus-per-node=0                      ; -J job
            -n2 --tres-per-task=cpu=4,gres/gpu:a100=1  ; -n2 -c4 --gpus-per-task=a100:1
            -N2 --gpus-per-task=2                      ; -N2 -n2 --gpus-per-task=2
            --mem-per-cpu=0                            ; --mem=0
            --exclusive=user                           ; -J job
            --hint=nomultithread                       ; --threads-per-core=1
            -B 2:4 -n8                                 ; --sockets-per-node=2 --cores-per-socket=4 -n8
            --ntasks-per-node=8 --ntasks-per-socket=4  ; --ntasks-per-node=8 --sockets-per-node=2
            -n3 --spread-job                           ; -n3 -N1-3
            """)
    void twoWaysToAskForTheSame(String one, String other) {
        assertThat(read(one)).isEqualTo(read(other));
    }

    @Test
    void shardsAreNotGpus() {
        Resources resources = read("--gres=shard:a100:3").resources();
        assertThat(resources.shards()).isEqualTo(new Gpus(3, "a100"));
        assertThat(resources.gpusOn(1)).isZero();
    }

    @Test
    void eachCommandReadsItsOwnVariables() {
        Caller caller = Typed.caller(Map.of("SBATCH_QOS", "a", "SLURM_QOS", "b", "SALLOC_QOS", "c"));
        assertThat(Stream.of(JobOptions.SBATCH, JobOptions.SRUN, JobOptions.SALLOC)
                        .flatMap(table -> table.parseVariables(caller).values("qos").stream()))
                .containsExactly("a", "b", "c");
    }

    @Test
    void aVariableForARefusedOptionIsNamed() {
        assertThatThrownBy(() -> JobOptions.SBATCH.parseVariables(Typed.caller(Map.of("SBATCH_CONTAINER", "x"))))
                .hasMessageEndingWith("in $SBATCH_CONTAINER");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sbatch", "srun", "salloc"})
    void everyOptionInSlurmsManualIsInTheTable(String command) throws IOException {
        Path manual = Path.of("/usr/share/man/man1", command + ".1.gz");
        Lab.need(Files.exists(manual), "Slurm's manuals");
        String text;
        try (var in = new GZIPInputStream(Files.newInputStream(manual))) {
            text = new String(in.readAllBytes(), UTF_8)
                    .replaceAll("\\\\f[BIRP]", "")
                    .replace("\\-", "-");
        }
        OptionTable table = requireNonNull(SlurmCommands.optionTables().get(command));
        List<String> known = table.options().stream()
                .flatMap(option -> option.longNames().stream()
                        .flatMap(name -> Stream.of("--" + name, "-" + option.letter() + ", --" + name)))
                .toList();
        List<String> documented = Pattern.compile("\\.TP\n((?:-\\w, )?--[\\w-]+)")
                .matcher(text)
                .results()
                .map(found -> found.group(1))
                .toList();
        assertThat(documented).hasSizeGreaterThan(80).isSubsetOf(known);
    }

    @Property(seed = "1", tries = 4000, edgeCases = EdgeCasesMode.NONE)
    void anyOptionsAreReadOrRefusedInWords(@ForAll("options") List<String> words) {
        try {
            Resources resources = Typed.read(JobOptions.SBATCH.parse(words), _ -> {})
                    .resources()
                    .resolved();
            assertThat(resources.tasksOn(resources.leastNodes())).isPositive();
        } catch (Problem problem) {
            assertThat(problem.getMessage()).isNotBlank().doesNotContain("\u001b");
        }
    }

    @Provide
    Arbitrary<List<String>> options() {
        Arbitrary<String> odd = Arbitraries.of(Text.split(
                        "0 1 7 99999999999 : , - = % [ ] ( ) | & ? @ * + / _ k G gpu now afterok \u001b é \uDCFF", ' '))
                .list()
                .ofMaxSize(4)
                .map(parts -> String.join("", parts));
        Arbitrary<String> values = Arbitraries.oneOf(odd, Arbitraries.of("1", "2", "3", "4", "999999"));
        List<String> names = JobOptions.SBATCH.options().stream()
                .filter(option -> option.support() == Option.Support.HONOURED && option.takes() != Option.Takes.NOTHING)
                .map(Option::spelled)
                .toList();
        return Arbitraries.of(names)
                .flatMap(name -> values.map(value -> name + "=" + value))
                .list()
                .ofMaxSize(4);
    }
}
