package berth.device.intel;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The matrix of {@code xpu-smi topology -m}, whose columns are in the order of its rows. */
final class XpuTopology {
    private static final Pattern ROW = Pattern.compile("^GPU (\\d{1,4})/(\\d{1,2})[ |]+(.*)$", Pattern.MULTILINE);

    /** "XL*" is a way through another tile. */
    private static final Pattern DIRECT = Pattern.compile("XL(\\d{1,4})");

    private XpuTopology() {}

    static List<XeLink> links(String matrix, Map<Integer, String> busIds) {
        List<MatchResult> rows = ROW.matcher(matrix).results().toList();
        var links = new ArrayList<XeLink>();
        for (MatchResult row : rows) {
            String[] cells = row.group(3).split("[ |]+", -1);
            for (int column = 0; column < Math.min(cells.length, rows.size()); column++) {
                Matcher direct = DIRECT.matcher(cells[column]);
                String card = busIds.get(number(row, 1));
                String peer = busIds.get(number(rows.get(column), 1));
                if (direct.matches() && card != null && peer != null) {
                    links.add(new XeLink(card, number(row, 2), peer, number(rows.get(column), 2), number(direct, 1)));
                }
            }
        }
        return links;
    }

    private static int number(MatchResult match, int group) {
        return Integer.parseInt(match.group(group));
    }
}
