package berth.cluster.layout;

import berth.model.Text;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One node, partition or reservation, as {@code scontrol --oneliner show} writes it. Releases add and drop keys, so each
 * is looked up by name. Free text, such as a node's reason, comes after the keys that matter, so the first match counts.
 */
public record Description(String line) {
    private static final Set<String> NOTHING = Set.of("", "(null)", "N/A");

    /** The lines that start with this key, which leaves out a site's banners. */
    public static List<Description> all(String output, String firstKey) {
        String start = firstKey + "=";
        return output.lines()
                .filter(line -> line.startsWith(start))
                .map(Description::new)
                .toList();
    }

    public String name() {
        return wordAt(line.indexOf('=') + 1);
    }

    /** A value that holds no space. */
    public Optional<String> text(String key) {
        int found = line.indexOf(" " + key + "=");
        return found < 0 ? Optional.empty() : present(wordAt(found + key.length() + 2));
    }

    public List<String> list(String key) {
        return Text.words(text(key).orElse(""), ',');
    }

    public Optional<Long> number(String key) {
        return text(key).flatMap(Description::wholeNumber);
    }

    public boolean says(String key, String value) {
        return text(key).filter(value::equalsIgnoreCase).isPresent();
    }

    /** All that follows the key, to the end of the line. */
    Optional<String> rest(String key) {
        int found = line.indexOf(" " + key + "=");
        return found < 0 ? Optional.empty() : Optional.of(line.substring(found + key.length() + 2));
    }

    static Optional<String> present(String value) {
        return NOTHING.contains(value) ? Optional.empty() : Optional.of(value);
    }

    static Optional<Long> wholeNumber(String text) {
        try {
            return Optional.of(Long.parseLong(text)).filter(number -> number >= 0);
        } catch (NumberFormatException notOne) {
            return Optional.empty();
        }
    }

    private String wordAt(int start) {
        int end = line.indexOf(' ', start);
        return line.substring(start, end < 0 ? line.length() : end);
    }
}
