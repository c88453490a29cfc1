package berth.cli.modules;

import static java.util.stream.Collectors.joining;

import berth.model.Text;
import berth.modules.Catalog;
import berth.modules.Entry;
import berth.modules.Tree;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;

/**
 * One module, with the ways to load it.
 *
 * @param entry the first of the files that have its full name
 */
record Offer(Entry entry, List<Way> ways) {
    /**
     * One line that loads it.
     *
     * @param nodes those on which it works; none if it works on all
     */
    record Way(List<String> modules, List<String> nodes) {
        String line() {
            return "module load " + modules.stream().map(Text::shellQuoted).collect(joining(" "));
        }
    }

    /** A tree with its modules. */
    record Stock(Tree tree, Catalog catalog) {}

    static Offer of(Entry entry, List<Stock> stocks) {
        var having = new LinkedHashMap<List<String>, Set<Stock>>();
        for (Stock stock : stocks) {
            stock.catalog.meantBy(entry.fullName()).stream()
                    .filter(file -> file.fullName().equals(entry.fullName()))
                    .flatMap(file -> stock.catalog.waysToLoad(file).stream())
                    .forEach(way -> having.computeIfAbsent(way, _ -> Collections.newSetFromMap(new IdentityHashMap<>()))
                            .add(stock));
        }
        List<Way> ways = having.entrySet().stream()
                .map(way -> new Way(way.getKey(), nodes(stocks, way.getValue())))
                .sorted(Comparator.comparingInt((Way way) -> way.modules.size()).thenComparing(Way::line))
                .toList();
        return new Offer(entry, ways);
    }

    private static List<String> nodes(List<Stock> all, Set<Stock> having) {
        return having.size() == all.size()
                ? List.of()
                : all.stream()
                        .filter(having::contains)
                        .flatMap(stock -> stock.tree.nodes().stream())
                        .toList();
    }
}
