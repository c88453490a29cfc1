package berth.modules;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Every module that can be reached from one MODULEPATH, and how each is loaded. */
public final class Catalog {
    private static final int DEEPEST_REQUIREMENT = 32;

    private final List<Entry> entries;
    private final Map<String, List<Entry>> byFirstPart = new HashMap<>();

    Catalog(List<Entry> entries) {
        this.entries = List.copyOf(entries);
        for (Entry entry : entries) {
            byFirstPart
                    .computeIfAbsent(firstPart(entry.fullName()), _ -> new ArrayList<>())
                    .add(entry);
        }
    }

    /** The folders that some module puts on MODULEPATH. */
    static Set<String> openedBy(List<Entry> entries) {
        var folders = new HashSet<String>();
        for (Entry entry : entries) {
            if (!entry.parents().isEmpty() && entry.folder().startsWith("/")) {
                folders.add(entry.folder());
            }
        }
        return folders;
    }

    List<Entry> all() {
        return entries;
    }

    /** Those that a listing shows. */
    public List<Entry> visible() {
        return entries.stream().filter(entry -> !entry.hidden()).toList();
    }

    /** What {@code module load WORD} could mean, the likeliest first. */
    public List<Entry> meantBy(String word) {
        return byFirstPart.getOrDefault(firstPart(word), List.of()).stream()
                .filter(entry -> Entry.means(word, entry.fullName()))
                .sorted(Entry.BEST_FIRST)
                .toList();
    }

    /** Each way to load it in a shell with nothing loaded: the full names in order, with its own last. */
    public List<List<String>> waysToLoad(Entry entry) {
        List<List<String>> chains = entry.parents().isEmpty() ? List.of(List.of()) : entry.parents();
        return chains.stream()
                .map(chain -> new Way().loading(entry, chain))
                .distinct()
                .toList();
    }

    private static String firstPart(String name) {
        int slash = name.indexOf('/');
        return slash < 0 ? name : name.substring(0, slash);
    }

    /** Follows requirements depth first, and names only what nothing loads by itself. */
    private final class Way {
        private final List<String> named = new ArrayList<>();
        private final Set<String> loaded = new HashSet<>();

        List<String> loading(Entry entry, List<String> chain) {
            add(entry, chain, true, 0);
            return List.copyOf(named);
        }

        private void add(Entry entry, List<String> chain, boolean byName, int depth) {
            if (!loaded.add(entry.fullName())) {
                return;
            }
            if (depth < DEEPEST_REQUIREMENT) {
                chain.forEach(parent -> require(List.of(parent), true, depth));
                entry.requirements().dependencies().forEach(other -> require(List.of(other), false, depth));
                entry.requirements().prerequisites().forEach(anyOf -> require(anyOf, true, depth));
            }
            if (byName) {
                named.add(entry.fullName());
            }
        }

        private void require(List<String> anyOf, boolean byName, int depth) {
            if (anyOf.stream().anyMatch(word -> loaded.stream().anyMatch(name -> Entry.means(word, name)))) {
                return;
            }
            Optional<Entry> choice = anyOf.stream()
                    .flatMap(word -> meantBy(word).stream())
                    .min(Comparator.comparingLong(entry -> missing(nearestChain(entry))));
            if (choice.isPresent()) {
                add(choice.get(), nearestChain(choice.get()), byName, depth + 1);
            } else if (byName && loaded.add(anyOf.getFirst())) {
                named.add(anyOf.getFirst());
            }
        }

        private List<String> nearestChain(Entry entry) {
            return entry.parents().stream()
                    .min(Comparator.comparingLong(this::missing))
                    .orElse(List.of());
        }

        private long missing(List<String> chain) {
            return chain.stream().filter(name -> !loaded.contains(name)).count();
        }
    }
}
