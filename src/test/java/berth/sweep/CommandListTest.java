package berth.sweep;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.engine.Lineage;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.option.BatchScript;
import berth.sweep.CommandList.Command;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CommandListTest {
    private static CommandList read(String text) {
        return CommandList.read("runs", Text.encode(text));
    }

    @Test
    void aListIsTheSameHoweverItWasSaved() {
        String plain = "a \u00e9\n\n  # note\nb\n";
        List<Command> expected = List.of(new Command(1, "a \u00e9"), new Command(4, "b"));
        for (String text : List.of(
                plain,
                plain.strip(),
                "\uFEFF" + plain,
                plain + "\u001A",
                plain.replace("\n", "\r\n"),
                plain.replace("\n", "\r\r\n"),
                plain.replace('\n', '\r'))) {
            assertThat(read(text).commands()).isEqualTo(expected);
        }
        assertThat(CommandList.read("runs", ("\uFEFF" + plain).getBytes(UTF_16LE))
                        .commands())
                .isEqualTo(expected);
    }

    @Test
    void whatIsNoListIsRefusedWithTheCause() {
        Map.of(
                        "",
                        "runs is empty",
                        "\uFEFF \r\n",
                        "runs is empty",
                        "# a\n\n#SBATCH -t 1\n",
                        "only comments and blank lines",
                        "a\n#SBATCH -t 1\n",
                        "line 2 of runs is an #SBATCH line",
                        "a\nb \\\n",
                        "line 2 of runs ends in a backslash",
                        "a\0b",
                        "NUL bytes",
                        "x".repeat(100_001),
                        "longer than 100 KB",
                        "a\n".repeat(100_001),
                        "a sweep may have 100000")
                .forEach((text, cause) -> assertThatThrownBy(() -> read(text))
                        .isInstanceOf(Problem.class)
                        .hasMessageContaining(cause));
    }

    @Test
    void everyCommandIsInExactlyOneScriptAndCanBeReadBack() {
        var random = new Random(10);
        String signs = "'\"\\$`;) a\t\u2028\u0085\uDCFF";
        for (int round = 0; round < 50; round++) {
            CommandList list = read(random.ints(1 + random.nextInt(20), 0, 12)
                    .mapToObj(length -> random.ints(length, 0, signs.length())
                            .mapToObj(sign -> signs.substring(sign, sign + 1))
                            .collect(Collectors.joining("", "x", "y\n")))
                    .collect(Collectors.joining()));
            assertThat(list.slices(1 + random.nextInt(8)).stream()
                            .flatMap(slice -> IntStream.rangeClosed(1, slice.size())
                                    .mapToObj(task -> CommandList.commandOf(list.script(slice), task)
                                            .orElseThrow())))
                    .containsExactlyElementsOf(list.commands());
        }
    }

    @Test
    void longCommandsAreSplitSoThatEachScriptFits() {
        CommandList list = read(("x".repeat(90_000) + "\n").repeat(50));
        List<Lineage.Slice> slices = list.slices(1000);
        assertThat(slices).hasSize(2).allMatch(slice -> list.script(slice).length() < BatchScript.LARGEST_BYTES);
    }
}
