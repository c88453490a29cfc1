package berth.view.text;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;

import berth.view.text.Graph.Ink;
import org.junit.jupiter.api.Test;

class GraphTest {
    @Test
    void zeroIsALineAndAMissingReadingIsAGap() {
        double[] values = {0, NaN, 50, 100, 250};
        assertThat(new Graph(Ink.BLOCKS, 5, 1, 100).draw(values)).containsExactly("▁ ▄██");
        assertThat(new Graph(Ink.ASCII, 5, 2, 100).draw(values)).containsExactly("   ##", "_ ###");
    }

    @Test
    void brailleHoldsTwoValuesInEachColumn() {
        assertThat(new Graph(Ink.BRAILLE, 3, 2, 8).draw(new double[] {0, 8, NaN, NaN, 6, NaN}))
                .containsExactly("⢸ ⡄", "⣸ ⡇");
    }

    @Test
    void aLongSeriesKeepsItsPeaksAndAShortOneIsStretched() {
        var graph = new Graph(Ink.BLOCKS, 4, 1, 8);
        assertThat(graph.draw(new double[] {1, 8, NaN, 2, NaN, NaN, 3, 1})).containsExactly("█▂ ▃");
        assertThat(graph.draw(new double[] {2, 8})).containsExactly("▂▂██");
        assertThat(graph.draw(new double[0])).containsExactly("    ");
    }

    @Test
    void aSeriesOfZerosNeedsNoScale() {
        assertThat(new Graph(Ink.BLOCKS, 2, 1, 0).draw(new double[] {0, 0})).containsExactly("▁▁");
    }
}
