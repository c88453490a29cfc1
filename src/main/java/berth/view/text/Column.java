package berth.view.text;

import java.util.function.Function;

/**
 * One column of a {@link Table} whose rows are of type {@code T}.
 *
 * @param leastWidth to which its cells may be cut on a narrow screen
 * @param dropRank zero if it is always shown; on a narrow screen the column with the highest goes first
 */
public record Column<T>(String title, Function<T, Cell> cell, boolean alignedRight, int leastWidth, int dropRank) {
    public static <T> Column<T> left(String title, Function<T, Cell> cell) {
        return new Column<>(title, cell, false, Screen.UNLIMITED, 0);
    }

    public static <T> Column<T> right(String title, Function<T, Cell> cell) {
        return new Column<>(title, cell, true, Screen.UNLIMITED, 0);
    }

    public Column<T> clippedTo(int columns) {
        return new Column<>(title, cell, alignedRight, columns, dropRank);
    }

    public Column<T> droppable(int rank) {
        return new Column<>(title, cell, alignedRight, leastWidth, rank);
    }
}
