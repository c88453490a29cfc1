package berth.view.text;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A series as an area that is filled from the bottom. Zero is a thin line, and a missing reading (NaN) is a gap.
 *
 * @param top the value that fills all the rows; greater ones look the same
 */
public record Graph(Ink ink, int columns, int rows, double top) {
    public enum Ink {
        /** One value in each column, and eight heights in each row. */
        BLOCKS(1, 8),
        /** Two values in each column, and four heights in each row. It is lighter, which suits a tall graph. */
        BRAILLE(2, 4),
        ASCII(1, 4);

        private final int valuesPerColumn;
        private final int heightsPerRow;

        Ink(int valuesPerColumn, int heightsPerRow) {
            this.valuesPerColumn = valuesPerColumn;
            this.heightsPerRow = heightsPerRow;
        }

        /** This, or ASCII where the screen can show nothing else. */
        public Ink on(Screen screen) {
            return screen.unicode() ? this : ASCII;
        }
    }

    private static final String BLOCKS = " ▁▂▃▄▅▆▇█";
    private static final String ASCII = " _.:#";
    private static final int EMPTY_BRAILLE = 0x2800;
    private static final int[] LEFT_DOTS = {0, 0x40, 0x44, 0x46, 0x47};
    private static final int[] RIGHT_DOTS = {0, 0x80, 0xA0, 0xB0, 0xB8};

    /** How many values it shows without merging or repeating any. */
    public int capacity() {
        return columns * ink.valuesPerColumn;
    }

    /**
     * The rows from the top down, each as wide as the graph. The values are spread over the whole width, and where
     * several share a place it shows their peak.
     */
    public List<String> draw(double[] values) {
        int[] heights = IntStream.range(0, capacity())
                .map(place -> height(peak(values, place)))
                .toArray();
        return IntStream.range(0, rows)
                .mapToObj(row -> row(heights, (rows - 1 - row) * ink.heightsPerRow))
                .toList();
    }

    private double peak(double[] values, int place) {
        int from = (int) ((long) place * values.length / capacity());
        int to = (int) ((place + 1L) * values.length / capacity());
        double peak = Double.NaN;
        for (int i = from; i < Math.min(Math.max(to, from + 1), values.length); i++) {
            if (Double.isNaN(peak) || values[i] > peak) {
                peak = values[i];
            }
        }
        return peak;
    }

    private int height(double value) {
        int full = rows * ink.heightsPerRow;
        return Double.isNaN(value) ? 0 : Math.clamp(top > 0 ? Math.round(value / top * full) : 0, 1, full);
    }

    private String row(int[] heights, int floor) {
        var row = new StringBuilder(columns);
        for (int place = 0; place < heights.length; place += ink.valuesPerColumn) {
            int first = Math.clamp(heights[place] - floor, 0, ink.heightsPerRow);
            row.append(
                    switch (ink) {
                        case BLOCKS -> BLOCKS.charAt(first);
                        case ASCII -> ASCII.charAt(first);
                        case BRAILLE -> braille(first, Math.clamp(heights[place + 1] - floor, 0, ink.heightsPerRow));
                    });
        }
        return row.toString();
    }

    private static char braille(int left, int right) {
        return left + right == 0 ? ' ' : (char) (EMPTY_BRAILLE | LEFT_DOTS[left] | RIGHT_DOTS[right]);
    }
}
