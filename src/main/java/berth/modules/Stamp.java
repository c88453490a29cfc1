package berth.modules;

import berth.engine.Host;
import berth.model.Problem;
import berth.model.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Changes when a module file comes, goes or is edited. It costs one stat for each, and opens none. It is taken where
 * the files are, so that only a line crosses a network.
 *
 * @param isFresh whether a file changed during the time that was asked about
 */
record Stamp(String value, boolean isFresh) {
    private static final int MOST_FILES = 200_000;
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final Pattern COUNTS = Pattern.compile("([1-9]\\d*) (\\d+)\n");

    /** Takes a number of seconds and of files; then the trees; and in a variable, the folders that count by themselves. */
    private static final String SCRIPT = """
            seconds=$1 most=$2 format='%T@ %s %p\\n' IFS=:; shift 2; set -f
            {
              find -L "$@" -maxdepth 16 -printf "$format"
              [ -z "$BETWEEN" ] || find -L $BETWEEN -maxdepth 0 -printf "$format"
            } 2>/dev/null | head -n $((most + 1)) | awk -v now="$(date +%s.%N)" -v seconds="$seconds" '
              { print; fresh += $1 > now - seconds && $1 <= now }
              END { print NR, fresh + 0 >"/dev/stderr" }' | cksum""";

    /**
     * Empty where {@code find} is not GNU's.
     *
     * @param opened the folders of its hierarchy
     * @param lately how far to look back for changes, by the clock that stamps the files
     */
    static Optional<Stamp> of(ModuleHost machine, String folder, Collection<String> opened, Duration lately) {
        List<String> trees = outermost(folder, opened);
        var words = new ArrayList<>(List.of(
                "sh", "-c", SCRIPT, "sh", Double.toString(lately.toMillis() / 1e3), Integer.toString(MOST_FILES)));
        words.addAll(trees);
        Map<String, String> variables =
                Map.of("PATH", "/usr/bin:/bin", "LC_ALL", "C", "BETWEEN", String.join(":", between(folder, trees)));
        Host.Reply reply = machine.run(words, variables, "/", PATIENCE);
        Matcher counts = COUNTS.matcher(reply.errors());
        if (reply.status() != 0 || !counts.matches()) {
            return Optional.empty();
        }
        if (Integer.parseInt(counts.group(1)) > MOST_FILES) {
            throw new Problem("the module path " + Text.printable(folder)
                    + " leads to over 200,000 files; name only folders of module files");
        }
        return Optional.of(new Stamp(reply.out().strip(), !counts.group(2).equals("0")));
    }

    private static List<String> outermost(String folder, Collection<String> opened) {
        var all = new TreeSet<>(opened);
        all.add(folder);
        return all.stream().filter(tree -> above(tree).noneMatch(all::contains)).toList();
    }

    /** The folder for a new compiler's modules shows in the time of a folder above the others. */
    private static List<String> between(String folder, List<String> trees) {
        return trees.stream()
                .flatMap(Stamp::above)
                .filter(parent -> !folder.startsWith(parent + "/"))
                .distinct()
                .toList();
    }

    private static Stream<String> above(String path) {
        return IntStream.range(1, path.length())
                .filter(i -> path.charAt(i) == '/')
                .mapToObj(i -> path.substring(0, i));
    }
}
