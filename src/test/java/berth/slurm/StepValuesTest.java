package berth.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Memory;
import berth.model.Problem;
import berth.model.Share;
import berth.model.Step;
import java.util.List;
import java.util.stream.IntStream;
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

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            q                  | 0 | [[4, 5, 6, 7], [4, 5, 6, 7]]
            q                  | 1 | [[4], [5]]
            none               | 1 | [[4, 5, 6, 7], [4, 5, 6, 7]]
            V,Core             | 0 | [[4, 5], [6, 7]]
            map_cpu:7,4,verbose| 0 | [[7], [4]]
            mask_cpu:0x90*2    | 0 | [[4, 7], [4, 7]]
            """)
    void twoTasksDivideFourCpus(String rule, int cpusPerTask, String expected) {
        var share = new Share("n", 2, List.of(4, 5, 6, 7), Memory.NONE, List.of(), 0);
        assertThat(IntStream.range(0, 2)
                        .mapToObj(
                                task -> CpuBinding.parse(rule).cpusOf(new Step.Task(task, 0, task, share), cpusPerTask))
                        .toList())
                .hasToString(expected);
    }

    @Property(seed = "1")
    void anyTextIsReadOrRefusedInWords(@ForAll("pieces") String text) {
        var task = new Step.Task(0, 0, 0, new Share("n", 1, List.of(0), Memory.NONE, List.of(), 0));
        for (Runnable reading : List.<Runnable>of(
                () -> CpuBinding.parse(text).cpusOf(task, 0), () -> new MultiProgram("f", text).commands(2))) {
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
