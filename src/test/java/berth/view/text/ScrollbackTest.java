package berth.view.text;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Text;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ScrollbackTest {
    @Test
    void aProgressBarIsOneLine() {
        assertThat(text(log("a\r\n 10%|#  |\r 99%|###|\nloading 100\rdone\033[K\nab\bc\td")))
                .containsExactly("a", " 99%|###|", "done", "ac      d");
    }

    @Test
    void nestedBarsRewriteTheirOwnLines() {
        assertThat(text(log("epoch 1\n\rstep 1\033[A\repoch 2\n\rstep 2\033[A")))
                .containsExactly("epoch 2", "step 2");
    }

    @Test
    void coloursAreKeptAndEveryOtherSequenceIsDropped() {
        Row row =
                log("\033]0;title\007\033[2J\033[?1049l\033(0\033Pq\033\\\033[1;31mbad\033[0m \033[38;5;32mok\007\u009b")
                        .rows()
                        .getFirst();
        assertThat(row.cells()).containsExactly(new Cell("bad", Tint.RED), Cell.of(" ok"));
    }

    @Test
    void anUnfinishedSequenceEndsWithItsLine() {
        assertThat(text(log("a\033]0;never ends\nb"))).containsExactly("a", "b");
    }

    @Property(tries = 200, seed = "3")
    void whereTheBytesAreCutMakesNoDifference(@ForAll long seed) {
        var random = new Random(seed);
        List<String> parts =
                List.of("a", "訓", "\033", "[", "]", "3", "1", "m", "A", "K", "G", ";", "\r", "\n", "\t", "\udcff");
        String text = random.ints(200, 0, parts.size()).mapToObj(parts::get).collect(joining());
        var inPieces = new Scrollback();
        for (byte each : Text.encode(text)) {
            inPieces.add(new byte[] {each});
        }
        assertThat(inPieces.lines()).isEqualTo(log(text));
    }

    @Test
    void itKeepsOnlyTheEndOfManyLinesOrOfAnEndlessOne() {
        Scrollback.Lines many = log("x\n".repeat(50_000) + "last");
        assertThat(many.rows()).hasSize(Scrollback.MOST_LINES);
        assertThat(many.first()).isEqualTo(50_001 - Scrollback.MOST_LINES);
        assertThat(text(many).getLast()).isEqualTo("last");
        assertThat(String.join("", text(log("x".repeat(6_000_000)))).length()).isBetween(4_000_000, 4_500_000);
    }

    private static List<String> text(Scrollback.Lines lines) {
        return lines.rows().stream().map(Row::text).toList();
    }

    private static Scrollback.Lines log(String text) {
        var scrollback = new Scrollback();
        scrollback.add(Text.encode(text));
        return scrollback.lines();
    }
}
