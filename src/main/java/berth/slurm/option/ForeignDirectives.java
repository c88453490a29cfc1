package berth.slurm.option;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNullElse;

import berth.model.Problem;
import berth.model.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code #PBS} and {@code #BSUB} lines, which sbatch reads too, as the options of its own that they stand for. */
final class ForeignDirectives {
    private static final Map<String, String> PBS = Map.ofEntries(
            entry("A", "account"),
            entry("e", "error"),
            entry("J", "array"),
            entry("M", "mail-user"),
            entry("N", "job-name"),
            entry("o", "output"),
            entry("p", "nice"),
            entry("q", "partition"),
            entry("t", "array"));

    private static final Map<String, String> BSUB = Map.ofEntries(
            entry("cwd", "chdir"),
            entry("e", "error"),
            entry("J", "job-name"),
            entry("m", "nodelist"),
            entry("n", "ntasks"),
            entry("o", "output"),
            entry("q", "partition"),
            entry("W", "time"));

    private static final Map<String, String> PBS_RESOURCES = Map.of(
            "walltime", "time", "cput", "time", "mem", "mem", "ncpus", "mincpus", "nice", "nice", "select", "nodes");

    private static final Map<Character, String> PBS_MAIL = Map.of('a', "FAIL", 'b', "BEGIN", 'e', "END", 'n', "NONE");
    private static final Pattern PBS_NODES =
            Pattern.compile("nodes=(\\d{1,6})(?::ppn=(\\d{1,6}))?(?::gpus=(\\d{1,6}))?");
    private static final Set<String> FLAGS = Set.of("-h", "-V", "-x");

    private ForeignDirectives() {}

    /** The words of one line, after "#PBS". */
    static List<String> fromPbs(List<String> words) {
        return translate(words, ForeignDirectives::pbs);
    }

    static List<String> fromBsub(List<String> words) {
        return translate(words, ForeignDirectives::bsub);
    }

    private static List<String> translate(List<String> words, BiFunction<String, String, Stream<String>> dialect) {
        var options = new ArrayList<String>();
        for (var rest = new ArrayDeque<>(words); !rest.isEmpty(); ) {
            String word = rest.removeFirst();
            if (!word.startsWith("-") || word.length() < 2) {
                throw untranslated(word);
            }
            String name = word.equals("-cwd") ? "cwd" : word.substring(1, 2);
            String attached = word.substring(1 + name.length());
            boolean takesNext = attached.isEmpty() && !FLAGS.contains(word) && !rest.isEmpty();
            dialect.apply(name, takesNext ? rest.removeFirst() : attached).forEach(options::add);
        }
        return options;
    }

    private static Stream<String> pbs(String letter, String value) {
        return switch (letter) {
            case "h" -> Stream.of("--hold");
            case "l" -> Text.words(value, ',').stream().flatMap(ForeignDirectives::pbsResource);
            case "m" -> value.chars().mapToObj(event -> "--mail-type=" + PBS_MAIL.getOrDefault((char) event, value));
            case "v" -> Stream.of("--export=ALL," + value);
            case "V" -> Stream.of("--export=ALL");
            case "j" -> value.equals("oe") ? Stream.empty() : renamed(PBS, letter, value);
            case "W" ->
                value.startsWith("depend=")
                        ? Stream.of("--dependency=" + value.substring("depend=".length()))
                        : renamed(PBS, letter, value);
            default -> renamed(PBS, letter, value);
        };
    }

    private static Stream<String> pbsResource(String resource) {
        Matcher nodes = PBS_NODES.matcher(resource);
        if (nodes.matches()) {
            long tasks = Long.parseLong(nodes.group(1)) * Long.parseLong(requireNonNullElse(nodes.group(2), "0"));
            return Stream.of(
                            "--nodes=" + nodes.group(1),
                            tasks == 0 ? null : "--ntasks=" + tasks,
                            nodes.group(3) == null ? null : "--gres=gpu:" + nodes.group(3))
                    .filter(Objects::nonNull);
        }
        List<String> parts = Text.split(resource, '=');
        if (parts.size() != 2 || !PBS_RESOURCES.containsKey(parts.getFirst())) {
            throw untranslated("-l " + resource);
        }
        return renamed(PBS_RESOURCES, parts.getFirst(), parts.getLast());
    }

    private static Stream<String> bsub(String name, String value) {
        // To LSF this is hours and minutes; Slurm would take it for minutes and seconds.
        boolean hoursAndMinutes = name.equals("W") && value.contains(":");
        return name.equals("x")
                ? Stream.of("--exclusive")
                : renamed(BSUB, name, hoursAndMinutes ? value + ":00" : value);
    }

    private static Stream<String> renamed(Map<String, String> names, String name, String value) {
        if (!names.containsKey(name)) {
            throw untranslated("-" + name + " " + value);
        }
        return Stream.of("--" + names.get(name) + "=" + value);
    }

    private static Problem untranslated(String directive) {
        return new Problem("berth cannot translate \"" + Text.printable(directive.strip())
                + "\"; rewrite it as an #SBATCH line, or skip all #PBS and #BSUB lines with --ignore-pbs");
    }
}
