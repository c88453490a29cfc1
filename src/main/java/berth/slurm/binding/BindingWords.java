package berth.slurm.binding;

import static java.util.Map.entry;

import berth.model.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The words of {@code --cpu-bind} or {@code --mem-bind}: one type, perhaps with a list, among flags such as "verbose".
 *
 * @param flags each by its full name
 * @param type as Slurm writes it in a variable: empty if none was given, and with a colon if it has a list
 * @param list as it was written
 */
record BindingWords(Set<String> flags, String type, String list) {
    private static final Pattern LISTED = Pattern.compile("(map|mask)_?([a-z]+)[:=](.*)");
    private static final Map<String, String> FULL_NAMES = Map.ofEntries(
            entry("v", "verbose"),
            entry("q", "quiet"),
            entry("p", "prefer"),
            entry("no", "none"),
            entry("thread", "threads"),
            entry("core", "cores"),
            entry("socket", "sockets"),
            entry("ldom", "ldoms"));

    static boolean asksForHelp(String value) {
        return Text.split(value, ',').stream().anyMatch("help"::equalsIgnoreCase);
    }

    /** Empty if it has two types, or a malformed list. Whether the type exists is for the caller to say. */
    static Optional<BindingWords> parse(String value, Set<String> knownFlags) {
        var flags = new HashSet<String>();
        var rest = new ArrayList<String>();
        for (String word : value.isEmpty() ? List.<String>of() : Text.split(value.toLowerCase(Locale.ROOT), ',')) {
            String name = FULL_NAMES.getOrDefault(word, word);
            (knownFlags.contains(name) ? flags : rest).add(name);
        }
        String rule = String.join(",", rest);
        Matcher listed = LISTED.matcher(rule);
        if (!listed.matches()) {
            return rest.size() > 1 ? Optional.empty() : Optional.of(new BindingWords(flags, rule, ""));
        }
        var words = new BindingWords(flags, listed.group(1) + "_" + listed.group(2) + ":", listed.group(3));
        return words.tasks().map(_ -> words);
    }

    /** The constant that is named like its type, or UNSAID. */
    <T extends Enum<T>> Optional<T> typeAmong(T[] types) {
        String name = type.isEmpty() ? "unsaid" : type.equals("unsaid") ? "" : type;
        return Stream.of(types)
                .filter(each -> name.equals(each.name().toLowerCase(Locale.ROOT).replaceFirst("^(map|mask)_.*", "$0:")))
                .findFirst();
    }

    boolean verbose() {
        return flags.contains("verbose");
    }

    Optional<TaskList> tasks() {
        return TaskList.parse(type, list);
    }

    /** {@code name} is the option's own variable, and the start of the others. */
    Map<String, String> variables(String name) {
        String verbosity = verbose() ? "verbose" : "quiet";
        String prefer = flags.contains("prefer") ? ",prefer" : "";
        return Map.of(
                name,
                verbosity + prefer + (type.isEmpty() ? "" : "," + type + list),
                name + "_VERBOSE",
                verbosity,
                name + "_TYPE",
                type,
                name + "_LIST",
                list);
    }
}
