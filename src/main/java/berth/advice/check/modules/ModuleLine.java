package berth.advice.check.modules;

import berth.advice.shell.Command;
import berth.advice.shell.Script;
import berth.advice.shell.Word;
import berth.modules.Modules;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A {@code module} or {@code ml} command.
 *
 * @param commands the arguments of each {@code module} command that it stands for
 * @param loads the words that name modules to load; their values are certain
 */
public record ModuleLine(Command command, Kind kind, List<List<String>> commands, List<Word> loads) {
    public enum Kind {
        /** It changes nothing, as with "list". */
        LOOKS,
        /** It loads, and fails if it cannot. */
        LOADS,
        /** It unloads, or loads what it can. */
        CHANGES,
        /** It unloads everything, so that earlier doubts end. */
        PURGES,
        /** It cannot be followed, as with "use", "restore" or a name from a variable. */
        UNKNOWN
    }

    private static final Set<String> HARMLESS_OPTIONS = Set.of(
            "-q",
            "--quiet",
            "--silent",
            "--force",
            "--ignore_cache",
            "--ignore-cache",
            "-t",
            "--terse",
            "--redirect",
            "--no_redirect",
            "--no-pager",
            "--auto",
            "--no-auto");
    public static final Set<String> LOADING = Set.of("load", "add");
    public static final Set<String> SWAPPING = Set.of("swap", "switch", "sw");
    private static final Set<String> CHANGING =
            Set.of("unload", "rm", "del", "delete", "remove", "try-load", "try-add", "tryload");
    private static final Set<String> LOOKING = Set.of(
            "list",
            "li",
            "avail",
            "av",
            "available",
            "spider",
            "show",
            "display",
            "whatis",
            "help",
            "keyword",
            "key",
            "search",
            "overview",
            "ov",
            "is-loaded",
            "isloaded",
            "is-avail",
            "savelist",
            "sl",
            "describe",
            "save",
            "s",
            "tablelist",
            "--version",
            "--help",
            "-h");

    /** Verbs that {@code ml} does not take for the name of a module. */
    private static final Set<String> OTHER_VERBS = Set.of(
            "use",
            "unuse",
            "restore",
            "r",
            "reset",
            "refresh",
            "reload",
            "update",
            "disable",
            "source",
            "getdefault",
            "gd",
            "setdefault",
            "sd",
            "listdefault",
            "ld",
            "mcc");

    public ModuleLine {
        commands = List.copyOf(commands);
        loads = List.copyOf(loads);
    }

    /** All of a script's; none if it has its own function of the name. */
    public static List<ModuleLine> in(Script script) {
        return script.functions().contains("module")
                ? List.of()
                : script.named("module", "ml").stream()
                        .filter(command -> command.words().getFirst().is(command.name())
                                && !script.functions().contains(command.name()))
                        .map(ModuleLine::of)
                        .toList();
    }

    private static ModuleLine of(Command command) {
        List<Word> words =
                command.arguments().stream().dropWhile(ModuleLine::isOption).toList();
        if (words.isEmpty() || LOOKING.contains(words.getFirst().value().orElse(""))) {
            return new ModuleLine(command, Kind.LOOKS, List.of(), List.of());
        }
        String verb = words.getFirst().value().orElse("");
        boolean isVerb = verb.equals("purge")
                || Stream.of(LOADING, SWAPPING, CHANGING, OTHER_VERBS).anyMatch(verbs -> verbs.contains(verb));
        if (!isVerb && command.is("ml")) {
            return shorthand(command, words);
        }
        List<Word> names =
                words.stream().skip(1).filter(word -> !isOption(word)).toList();
        List<Word> plain = plainNames(names);
        if (!isVerb || OTHER_VERBS.contains(verb) || plain.size() < names.size()) {
            return new ModuleLine(command, Kind.UNKNOWN, List.of(), LOADING.contains(verb) ? plain : List.of());
        }
        List<List<String>> arguments =
                List.of(command.arguments().stream().map(Word::prefix).toList());
        if (LOADING.contains(verb)) {
            return new ModuleLine(command, Kind.LOADS, arguments, names);
        }
        return new ModuleLine(command, verb.equals("purge") ? Kind.PURGES : Kind.CHANGES, arguments, List.of());
    }

    /** {@code ml a -b} unloads b and loads a. */
    private static ModuleLine shorthand(Command command, List<Word> words) {
        List<Word> loads = plainNames(words);
        boolean known = words.stream()
                .allMatch(word -> Modules.isPlainName(word.value().orElse("").replaceFirst("^-(?=..)", "")));
        Stream<String> unloads = words.stream()
                .map(Word::prefix)
                .filter(word -> word.startsWith("-"))
                .map(word -> word.substring(1));
        List<List<String>> commands = Stream.of(
                        command("unload", unloads),
                        command("load", loads.stream().map(Word::prefix)))
                .filter(arguments -> known && arguments.size() > 1)
                .toList();
        return new ModuleLine(command, known ? Kind.LOADS : Kind.UNKNOWN, commands, loads);
    }

    private static List<Word> plainNames(List<Word> words) {
        return words.stream()
                .filter(word -> Modules.isPlainName(word.value().orElse("")))
                .toList();
    }

    static List<String> command(String verb, Stream<String> names) {
        return Stream.concat(Stream.of(verb), names).toList();
    }

    private static boolean isOption(Word word) {
        return word.value().filter(HARMLESS_OPTIONS::contains).isPresent();
    }
}
