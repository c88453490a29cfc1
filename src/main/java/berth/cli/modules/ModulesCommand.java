package berth.cli.modules;

import berth.cli.Console;
import berth.cli.Context;
import berth.engine.LocalHost;
import berth.engine.Venue;
import berth.model.Problem;
import berth.model.Site;
import berth.model.Text;
import berth.modules.Entry;
import berth.modules.Lmod;
import berth.modules.ModuleSystem;
import berth.modules.Modules;
import berth.modules.Search;
import berth.modules.Tree;
import berth.slurm.option.Arguments;
import berth.slurm.option.BadOption;
import berth.slurm.option.Option;
import berth.slurm.option.OptionTable;
import berth.view.text.Screen;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Its options are read as {@code check}'s are, since starting picocli would take a third of its time. */
public record ModulesCommand(Context context) {
    private static final int MOST_NAMES = 20;
    private static final int BAD_USAGE = 2;

    public static final OptionTable OPTIONS = new OptionTable(List.of(
            Option.own("--all", "Show every name that matches, and not only the best " + MOST_NAMES + "."),
            Option.own("--refresh", "Read the module files again, though none seems to have changed."),
            Option.own("--json", "Print JSON, with every match."),
            Option.own("--on=TARGET", "\"local\", \"slurm\", ssh://HOST, a bundled site or a site file."),
            Option.own("-h, --help", "Show this help.")));

    public static final String USAGE = """
            Usage: berth modules [OPTION...] [WORD...]

            Searches the software modules, and prints the lines that load one. Each word must be in
            a module's name or description. With none, all names are listed.

            """;

    public int run(List<String> words) {
        try {
            Arguments arguments = OPTIONS.parse(words);
            if (arguments.has("help")) {
                context.console().print(USAGE + OPTIONS.help());
                return 0;
            }
            return search(arguments);
        } catch (BadOption bad) {
            context.console().error(bad.getMessage() + "\nsee: berth modules --help");
            return BAD_USAGE;
        } catch (Problem problem) {
            context.console().error(problem.getMessage());
            return 1;
        }
    }

    private int search(Arguments arguments) {
        Console console = context.console();
        Venue venue = context.venue(arguments.value("on"), new LocalHost());
        Optional<Site> site = venue.engine().ownSite();
        Modules modules = arguments.has("refresh")
                ? Modules.afresh(venue.host(), venue.caller(), site)
                : Modules.of(venue.host(), venue.caller(), site);
        List<Offer.Stock> stocks = stocks(modules, site.isPresent());
        ModuleSystem system = modules.system().orElseThrow(Lmod::missing);

        var byFullName = new LinkedHashMap<String, Entry>();
        stocks.forEach(
                stock -> stock.catalog().visible().forEach(entry -> byFullName.putIfAbsent(entry.fullName(), entry)));
        List<String> words = Text.words(String.join(" ", arguments.operands()), ' ');
        List<Entry> found = Search.find(words, byFullName.values());
        boolean missed = found.isEmpty() && !words.isEmpty();
        Optional<String> nearMiss =
                missed ? Search.nearMiss(String.join("-", words), byFullName.values()) : Optional.empty();

        var view = new ModulesView(Screen.of(context.caller()));
        if (arguments.has("json")) {
            console.printJson(ModulesJson.of(system, offers(found, stocks), nearMiss));
        } else if (words.isEmpty()) {
            console.print(view.overview(found));
        } else {
            List<String> names = found.stream().map(Entry::name).distinct().toList();
            Set<String> shown =
                    Set.copyOf(arguments.has("all") ? names : names.subList(0, Math.min(MOST_NAMES, names.size())));
            console.print(view.lines(offers(
                    found.stream().filter(entry -> shown.contains(entry.name())).toList(), stocks)));
            if (shown.size() < names.size()) {
                console.say(
                        "these are the best " + shown.size() + " of " + names.size() + " names; add a word, or --all");
            }
        }
        if (missed) {
            console.say("no module matches \"" + Text.printable(String.join(" ", words)) + "\"; "
                    + nearMiss.map(name -> "did you mean " + Text.printable(name) + "?")
                            .orElse("`berth modules` lists them all"));
        }
        if (!system.seesHierarchies()) {
            console.say(system.name() + " cannot list the modules that appear only once another is loaded");
        }
        return missed ? 1 : 0;
    }

    private static List<Offer.Stock> stocks(Modules modules, boolean hasASite) {
        List<Tree> trees = modules.trees();
        if (trees.stream().allMatch(tree -> tree.folders().isEmpty())) {
            throw new Problem(Modules.noPaths(hasASite));
        }
        return trees.stream()
                .map(tree -> new Offer.Stock(tree, modules.catalog(tree)))
                .toList();
    }

    private static List<Offer> offers(List<Entry> entries, List<Offer.Stock> stocks) {
        return entries.stream().map(entry -> Offer.of(entry, stocks)).toList();
    }
}
