package berth.cli.top;

import berth.view.text.Column;
import berth.view.text.Row;
import berth.view.text.Tint;
import java.util.ArrayList;
import java.util.List;

/**
 * A table that shows as many of its items as it has room for, and always the selected one.
 *
 * @param unlisted how many more there are that it was not given
 * @param selected an item's index, or -1
 */
record Listing<T>(List<Column<T>> columns, List<T> items, long unlisted, int selected) {
    /** The titles and one item. */
    static final int LEAST_HEIGHT = 2;

    static <T> Listing<T> of(List<Column<T>> columns, List<T> items) {
        return new Listing<>(columns, items, 0, -1);
    }

    int fullHeight() {
        return 1 + items.size() + (unlisted > 0 ? 1 : 0);
    }

    List<Row> draw(Area area) {
        boolean tellsOfMore = (area.height() < fullHeight() || unlisted > 0) && area.height() > LEAST_HEIGHT;
        int count = Math.clamp(area.height() - (tellsOfMore ? 2 : 1), 0, items.size());
        int first = Math.clamp(selected - count / 2, 0, items.size() - count);
        var rows = new ArrayList<>(area.table(columns, items.subList(first, first + count)));
        if (selected >= 0 && count > 0) {
            rows.set(1 + selected - first, rows.get(1 + selected - first).highlight());
        }
        if (tellsOfMore) {
            rows.add(Row.of(more(first, items.size() - first - count + unlisted), Tint.DIM));
        }
        return rows;
    }

    private static String more(int above, long below) {
        if (above == 0) {
            return "and " + below + " more";
        }
        return above + " more above" + (below == 0 ? "" : ", " + below + " below");
    }
}
