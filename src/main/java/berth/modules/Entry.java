package berth.modules;

import java.util.Comparator;
import java.util.List;

/**
 * One module file.
 *
 * @param name without its version
 * @param folder the one that must be on MODULEPATH
 * @param keywords what else the file says of itself
 * @param marked whether the site has made it the default among its versions
 * @param hidden whether listings leave it out; it loads all the same
 * @param parents the chains of modules that put its folder on MODULEPATH, of which one must be loaded; or none
 */
public record Entry(
        String name,
        String fullName,
        String folder,
        String description,
        String keywords,
        boolean marked,
        boolean hidden,
        List<List<String>> parents,
        Requirements requirements) {
    /** The marked default and then the highest version, as a module system would choose; then the newest parents. */
    static final Comparator<Entry> BEST_FIRST = Comparator.comparing(Entry::marked)
            .thenComparing(Entry::fullName, Entry::compareVersions)
            .thenComparing(entry -> entry.parents.toString(), Entry::compareVersions)
            .reversed();

    public Entry {
        parents = List.copyOf(parents);
    }

    /** Empty if it has none. */
    public String version() {
        return fullName.substring(Math.min(fullName.length(), name.length() + 1));
    }

    /** Whether {@code module load WORD} could mean the module of that full name, as "cuda/12" means "cuda/12.1". */
    public static boolean means(String word, String fullName) {
        if (!fullName.startsWith(word)) {
            return (word.endsWith("/default") || word.endsWith("/latest"))
                    && fullName.startsWith(word.substring(0, word.lastIndexOf('/') + 1));
        }
        return fullName.length() == word.length()
                || word.endsWith("/")
                || (word.contains("/") ? "/.-_" : "/").indexOf(fullName.charAt(word.length())) >= 0;
    }

    /** Where they first differ, the one whose number goes on longer is the higher. */
    static int compareVersions(String one, String other) {
        int same = 0;
        while (same < Math.min(one.length(), other.length()) && one.charAt(same) == other.charAt(same)) {
            same++;
        }
        int byLength = Integer.compare(endOfDigits(one, same), endOfDigits(other, same));
        return byLength == 0 ? one.compareTo(other) : byLength;
    }

    private static int endOfDigits(String text, int start) {
        int end = start;
        while (end < text.length() && Character.isDigit(text.charAt(end))) {
            end++;
        }
        return end;
    }
}
