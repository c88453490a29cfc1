package berth.view.text;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Caller;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TableTest {
    private static final Table<List<String>> TABLE = new Table<>(List.of(
            Column.<List<String>>left("NAME", row -> Cell.of(row.get(0))).clippedTo(5),
            Column.<List<String>>right("N", row -> Cell.of(row.get(1)).tinted(Tint.RED)),
            Column.<List<String>>left("NOTE", row -> Cell.of(row.get(2))).droppable(1)));

    private static final List<List<String>> ROWS =
            List.of(List.of("学習ジョブ", "100", "e\u0301"), Arrays.asList("a\tb", null, "\u2705"));

    private static Screen screen(boolean terminal, String... variables) {
        var environment = new HashMap<String, String>();
        Stream.of(variables).map(it -> it.split("=", 2)).forEach(it -> environment.put(it[0], it[1]));
        return Screen.of(
                new Caller(List.of(), environment, "/", 0, 0, new Caller.Terminals(false, terminal, false), List.of()));
    }

    @Test
    void columnsLineUpByWhatATerminalShows() {
        assertThat(TABLE.render(ROWS, Screen.PLAIN)).isEqualTo("""
                NAME          N  NOTE
                学習ジョブ  100  e\u0301
                a\\x09b        -  \u2705
                """);
        assertThat(Widths.of("e\u0301\u2705")).isEqualTo(3);
    }

    @Test
    void aNarrowScreenCutsCellsAndThenDropsColumns() {
        assertThat(TABLE.render(ROWS, new Screen(17, false, true))).contains("学習…   100  e");
        assertThat(TABLE.render(ROWS, new Screen(12, false, false))).isEqualTo("""
                NAME       N
                学習ジ~  100
                a\\x09b     -
                """);
    }

    @Property(seed = "1", tries = 300)
    void anyTextKeepsLinesEquallyWideAndWithinTheScreen(@ForAll String name, @ForAll String note) {
        List<Integer> widths = TABLE.layOut(List.of(List.of(name, "1", note)), Screen.PLAIN.withWidth(20)).stream()
                .map(line -> line.stream().mapToInt(Cell::width).sum())
                .toList();

        assertThat(widths).containsOnly(widths.getFirst()).allMatch(width -> width <= 20);
    }

    @Test
    void colourIsOnlyForATerminalThatWantsIt() {
        assertThat(TABLE.render(ROWS, screen(true, "TERM=xterm", "COLUMNS=80"))).contains("\033[31m100\033[0m");
        assertThat(List.of(
                        screen(false, "TERM=xterm"),
                        screen(true, "TERM=xterm", "NO_COLOR=1"),
                        screen(true, "TERM=dumb"),
                        screen(true)))
                .noneMatch(Screen::colour);
    }

    @Test
    void theWidthAndTheLocaleComeFromTheCaller() {
        assertThat(screen(false, "COLUMNS=72", "LANG=de_DE.utf8")).isEqualTo(new Screen(72, false, true));
        assertThat(screen(false, "COLUMNS=wide", "LANG=C.UTF-8", "LC_ALL=C")).isEqualTo(Screen.PLAIN);
    }
}
