package berth.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Problem;
import berth.slurm.binding.CpuBinding;
import berth.slurm.binding.GpuBinding;
import berth.slurm.binding.MemoryBinding;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepValuesTest {
    @Test
    void aFileOfProgramsIsReadAsPeopleSaveIt() {
        var programs = new MultiProgram("f", "\uFEFF# ranks\r\n\r\n 1,3\tb 'x %t' \\\r\n a\\ %o\r\n* c %t\r\n");
        assertThat(programs.commands(programs.taskCount()))
                .containsExactly(
                        List.of("c", "0"), List.of("b", "x %t", "a 0"), List.of("c", "2"), List.of("b", "x %t", "a 1"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            0 a 'b    | a quote is not closed
            0         | a program must follow
            3-1 a     | it must start with tasks
            0-99999 a | it must start with tasks
            """)
    void aBadLineOfProgramsIsNamed(String line, String fault) {
        assertThatThrownBy(() -> new MultiProgram("f", "# first\n" + line)).hasMessageContainingAll("Line 2 ", fault);
    }

    @Property(seed = "1")
    void anyTextIsReadOrRefusedInWords(@ForAll("pieces") String text) {
        for (Runnable reading : List.<Runnable>of(
                () -> CpuBinding.parse(text),
                () -> MemoryBinding.parse(text),
                () -> GpuBinding.parse(text),
                () -> new MultiProgram("f", text).commands(2))) {
            try {
                reading.run();
            } catch (RuntimeException failure) {
                assertThat(failure).isInstanceOf(Problem.class);
            }
        }
    }

    @Provide
    Arbitrary<String> pieces() {
        return Arbitraries.of(
                        "map_cpu:",
                        "map_mem:",
                        "mask_gpu:",
                        "mask_cpu:",
                        "v",
                        ",",
                        "*",
                        "0",
                        "1",
                        "0x",
                        "f",
                        "-",
                        " ",
                        "'",
                        "\\",
                        "\n",
                        "%t",
                        "$")
                .list()
                .ofMaxSize(8)
                .map(pieces -> String.join("", pieces));
    }
}
