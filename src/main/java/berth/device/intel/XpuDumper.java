package berth.device.intel;

import berth.device.Card;
import berth.device.Metric;
import berth.device.Tool;
import berth.model.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs {@code dump} in the way that this release of the command understands. Each run takes a second. */
final class XpuDumper {
    private static final String ALL_CARDS = "-1";

    private final Tool tool;

    /** A metric that needs root, or that this release lacks, can fail a whole dump. */
    private final Set<List<Integer>> refused = new HashSet<>();

    private @Nullable Boolean release2;

    XpuDumper(Tool tool) {
        this.tool = tool;
    }

    /** Rows for the cards, which are by the command's ids, and for those of their tiles that can be read. */
    List<XpuDump.Row> dump(Map<Integer, Card> cards, Set<Metric> wanted) throws Tool.Failure {
        List<Integer> all = XpuDump.idsFor(wanted);
        List<Integer> metrics = refused.contains(all) ? XpuDump.BASIC_IDS : all;
        var rows = new ArrayList<XpuDump.Row>();
        try {
            rows.addAll(run(metrics, "-d", ALL_CARDS));
        } catch (Tool.Failure failure) {
            if (metrics.equals(XpuDump.BASIC_IDS)) {
                throw failure;
            }
            metrics = XpuDump.BASIC_IDS;
            rows.addAll(run(metrics, "-d", ALL_CARDS));
            refused.add(all);
        }
        if (!isRelease2()) {
            rows.addAll(tiles(cards, metrics));
        }
        return rows;
    }

    /** The command refuses a tile that any of the named cards lacks, so unlike cards are dumped apart. */
    private List<XpuDump.Row> tiles(Map<Integer, Card> cards, List<Integer> metrics) {
        var byTiles = new TreeMap<Integer, List<Integer>>();
        cards.forEach((id, card) -> byTiles.computeIfAbsent(card.device().tiles(), _ -> new ArrayList<>())
                .add(id));
        var rows = new ArrayList<XpuDump.Row>();
        byTiles.tailMap(2).forEach((count, ids) -> {
            try {
                rows.addAll(run(
                        metrics,
                        "-d",
                        list(ids),
                        "-t",
                        list(IntStream.range(0, count).boxed().toList())));
            } catch (Tool.Failure failure) {
                // The cards have answered, so only their tiles' readings are missing.
            }
        });
        return rows;
    }

    private List<XpuDump.Row> run(List<Integer> metrics, String... places) throws Tool.Failure {
        var arguments = new ArrayList<>(List.of("dump"));
        arguments.addAll(List.of(places));
        arguments.addAll(
                isRelease2()
                        ? List.of("--metrics", list(metrics), "--number", "1")
                        : List.of("-m", list(metrics), "-i", "1", "-n", "1"));
        Tool.Output output = tool.run(arguments.toArray(String[]::new));
        List<XpuDump.Row> rows = XpuDump.parse(output.out());
        if (rows.isEmpty()) {
            throw new Tool.Failure(
                    tool.name() + " measures nothing, and says \"" + Text.printable(output.complaint()) + "\"");
        }
        return rows;
    }

    /** It has other options, and dumps no tiles. */
    private boolean isRelease2() throws Tool.Failure {
        if (release2 == null) {
            release2 = tool.run("dump", "--help").out().contains("--number");
        }
        return release2;
    }

    private static String list(List<Integer> numbers) {
        return numbers.stream().map(String::valueOf).collect(Collectors.joining(","));
    }
}
