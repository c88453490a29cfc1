package berth.cli.modules;

import berth.cli.Console;
import berth.cli.Context;
import berth.cli.Root;
import berth.cli.text.Screen;
import berth.engine.Layout;
import berth.model.Problem;
import berth.model.Site;
import berth.model.Text;
import berth.modules.Entry;
import berth.modules.Lmod;
import berth.modules.ModuleSystem;
import berth.modules.Modules;
import berth.modules.Search;
import berth.modules.Tree;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(name = "modules", description = "Search the software modules, and print the lines that load one.")
public final class ModulesCommand implements Callable<Integer> {
    private static final int MOST_NAMES = 20;

    @ParentCommand
    @SuppressWarnings("NullAway.Init")
    Root root;

    @Parameters(
            paramLabel = "WORD",
            description = "Each must be in a module's name or description. With none, all names are listed.")
    List<String> query = new ArrayList<>();

    @Option(names = "--all", description = "Show every name that matches, and not only the best " + MOST_NAMES + ".")
    boolean all;

    @Option(names = "--refresh", description = "Read the module files again, though none seems to have changed.")
    boolean refresh;

    @Option(names = "--json", description = "Print JSON, with every match.")
    boolean json;

    @Override
    public Integer call() {
        Context context = root.context();
        Console console = context.console();
        Optional<Site> site = root.engine().layout().map(Layout::site);
        Modules modules = refresh ? Modules.afresh(context.caller(), site) : Modules.of(context.caller(), site);
        List<Offer.Stock> stocks = stocks(modules, site.isPresent());
        ModuleSystem system = modules.system().orElseThrow(Lmod::missing);

        var byFullName = new LinkedHashMap<String, Entry>();
        stocks.forEach(
                stock -> stock.catalog().visible().forEach(entry -> byFullName.putIfAbsent(entry.fullName(), entry)));
        List<String> words = Text.words(String.join(" ", query), ' ');
        List<Entry> found = Search.find(words, byFullName.values());
        boolean missed = found.isEmpty() && !words.isEmpty();
        Optional<String> nearMiss =
                missed ? Search.nearMiss(String.join("-", words), byFullName.values()) : Optional.empty();

        var view = new ModulesView(Screen.of(context.caller()));
        if (json) {
            console.printJson(ModulesJson.of(system, offers(found, stocks), nearMiss));
        } else if (words.isEmpty()) {
            console.print(view.overview(found));
        } else {
            List<String> names = found.stream().map(Entry::name).distinct().toList();
            Set<String> shown = Set.copyOf(all ? names : names.subList(0, Math.min(MOST_NAMES, names.size())));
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
