package berth.web.compose;

import berth.model.Problem;
import berth.model.Text;
import berth.modules.Catalog;
import berth.modules.Entry;
import berth.modules.Modules;
import berth.view.Html;
import berth.web.CachedTarget;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;

/** The target's modules. A large tree takes seconds to read, so the page does not wait for them. */
record ModuleMenu(CachedTarget target) {
    private static final Duration WORTH_KEEPING = Duration.ofMinutes(5);

    /** Nothing where the target has none. */
    Html markup() {
        var entries = new TreeMap<String, Entry>(String.CASE_INSENSITIVE_ORDER);
        catalogs().forEach(catalog -> catalog.visible().forEach(entry -> entries.putIfAbsent(entry.fullName(), entry)));
        return Html.when(
                !entries.isEmpty(),
                () -> Html.of(
                        """
                <label class="field"><span>Load a module</span><input data-field="module" list="module-names" \
                placeholder="Search %s" autocomplete="off" spellcheck="false"></label><datalist id="module-names">%s</datalist>""",
                        Text.count(entries.size(), "module"),
                        Html.each(
                                List.copyOf(entries.values()),
                                entry -> Html.of(
                                        "<option value=\"%s\">%s</option>", entry.fullName(), entry.description()))));
    }

    /** The module, after those that must be loaded first. */
    List<String> wayToLoad(String word) {
        return catalogs().stream()
                .flatMap(catalog -> catalog.meantBy(word).stream().flatMap(entry -> catalog.waysToLoad(entry).stream()))
                .findFirst()
                .orElseThrow(
                        () -> new Problem("there is no module " + Text.shownWord(word) + "; choose one from the list"));
    }

    private List<Catalog> catalogs() {
        return target.cached(Catalog.class, WORTH_KEEPING, engine -> {
            Modules modules = Modules.of(target.venue().host(), target.venue().caller(), engine.ownSite());
            return modules.trees().stream()
                    .filter(tree ->
                            modules.system().isPresent() && !tree.folders().isEmpty())
                    .map(modules::catalog)
                    .toList();
        });
    }
}
