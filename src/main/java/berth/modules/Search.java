package berth.modules;

import berth.model.PathNames;
import berth.model.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;

/** Finds modules by words in their names and descriptions, whatever the case. */
public final class Search {
    /** How well a word matches, the best first. */
    private enum Match {
        NAME,
        PART_OF_NAME,
        START_OF_NAME,
        IN_NAME,
        IN_VERSION,
        IN_DESCRIPTION,
        NONE
    }

    private record Hit(Entry entry, int distance) {}

    private Search() {}

    /** Those that match every word. The versions of one name stay together, and the best name comes first. */
    public static List<Entry> find(List<String> query, Collection<Entry> entries) {
        List<String> words = query.stream().map(Search::folded).toList();
        var byName = new HashMap<String, List<Hit>>();
        for (Entry entry : entries) {
            distance(words, entry)
                    .ifPresent(distance -> byName.computeIfAbsent(entry.name(), _ -> new ArrayList<>())
                            .add(new Hit(entry, distance)));
        }
        Comparator<Hit> nearest = Comparator.comparingInt(Hit::distance);
        byName.values().forEach(hits -> hits.sort(nearest.thenComparing(Hit::entry, Entry.BEST_FIRST)));
        return byName.values().stream()
                .sorted(Comparator.comparing(
                        List::getFirst,
                        nearest.thenComparing(hit -> hit.entry.name(), String.CASE_INSENSITIVE_ORDER)
                                .thenComparing(hit -> hit.entry.name())))
                .flatMap(List::stream)
                .map(Hit::entry)
                .toList();
    }

    /** The name that a word which finds nothing was most likely meant to be. */
    public static Optional<String> nearMiss(String word, Collection<Entry> entries) {
        var names = new HashMap<String, String>();
        entries.forEach(entry -> names.put(entry.name(), entry.name()));
        List.copyOf(names.keySet()).forEach(name -> names.putIfAbsent(PathNames.nameOf(name), name));
        return Spelling.nearest(word, names.keySet())
                .or(() -> Spelling.nearest(word.replaceFirst("/[^/]*$", ""), names.keySet()))
                .map(names::get);
    }

    private static OptionalInt distance(List<String> words, Entry entry) {
        int sum = 0;
        for (String word : words) {
            Match match = match(word, entry);
            if (match == Match.NONE) {
                return OptionalInt.empty();
            }
            sum += match.compareTo(Match.NAME);
        }
        return OptionalInt.of(sum);
    }

    private static Match match(String word, Entry entry) {
        String fullName = folded(entry.fullName());
        if (!fullName.contains(word)) {
            return folded(entry.description()).contains(word)
                            || folded(entry.keywords()).contains(word)
                    ? Match.IN_DESCRIPTION
                    : Match.NONE;
        }
        String name = folded(entry.name());
        if (Entry.means(word, fullName)) {
            return Match.NAME;
        }
        if (("/" + name.replace('-', '/') + "/").contains("/" + word + "/")) {
            return Match.PART_OF_NAME;
        }
        return name.startsWith(word) ? Match.START_OF_NAME : name.contains(word) ? Match.IN_NAME : Match.IN_VERSION;
    }

    static String folded(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
