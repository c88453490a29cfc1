package berth.modules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import berth.engine.Host;
import berth.model.Caller;
import berth.model.Text;
import berth.os.Disk;
import berth.site.ModuleFolder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A cluster's modules for a snapshot: their names, hierarchy, requirements and conflicts. It has no path and none of
 * their code, and nothing from the user's own folders.
 *
 * @param notes a sentence for each kind of thing that was left out
 */
public record Likeness(List<ModuleFolder> folders, List<String> notes) {
    private static final Pattern WORD = Pattern.compile("[^\\s\"',{}();]+");

    /** As with {@link Requirements}, only calls that stand under no condition, with their names written out. */
    private static final Pattern RULE = Pattern.compile(
            "(?m)^(conflict|family)(?: *\\(((?:\\s*+[\"'][^\"'\\n]++[\"']\\s*+,?+)++)\\s*\\)|((?:[ \\t]++[\"{]?+[\\w.+/-]++[\"}]?+)++)[ \\t;]*$)");

    public static Likeness of(Host host, Caller caller) {
        Modules modules = Modules.of(host, caller, Optional.empty());
        Tree tree = modules.trees().getFirst();
        if (tree.folders().isEmpty() || modules.system().isEmpty()) {
            return new Likeness(
                    List.of(), List.of("left out modules: this shell has no MODULEPATH, or no module system"));
        }
        var owner = new Owner(host.user().name(), caller.variable("HOME").filter(home -> !home.equals("/")));
        List<Entry> all = modules.catalog(tree).all();
        List<Entry> shared = all.stream()
                .filter(entry -> !owner.owns(entry.folder())
                        && ModuleFolder.NAME.matcher(entry.fullName()).matches())
                .toList();
        Shell shell = modules.shell(tree);
        var notes = new ArrayList<String>();
        if (shared.size() < all.size()) {
            notes.add("left out " + Text.count(all.size() - shared.size(), "module")
                    + " in your own folders, or with names that a site file cannot hold");
        }
        if (!shell.loaded().isEmpty()) {
            notes.add("assumed that what this shell's loaded modules provide is always there");
        }
        if (!modules.system().get().seesHierarchies()) {
            notes.add(
                    "left out any module that appears only once another is loaded: Environment Modules cannot list those");
        }
        List<String> searched = tree.folders().stream()
                .map(written -> Disk.name(Disk.path(caller.absolute(written)).normalize()))
                .toList();
        return new Likeness(new Drawing(shared, searched, shell, owner).folders(), List.copyOf(notes));
    }

    private record Owner(String name, Optional<String> home) {
        boolean owns(String folder) {
            return home.filter(own -> (folder + "/").startsWith(own + "/")).isPresent()
                    || Text.split(folder, '/').contains(name);
        }

        /** One that holds an address, a path or the user's name is left out. */
        String fitToShare(String description) {
            String line = description.replaceAll("[\\p{Cc}\\p{Cs}]", " ").strip();
            if (line.matches("(.*\\W)?(/\\w.*|" + Pattern.quote(name) + "(\\W.*)?)|.*\\w@\\w.*")) {
                return "";
            }
            return line.codePointCount(0, line.length()) > ModuleFolder.LONGEST_DESCRIPTION
                    ? line.substring(0, line.offsetByCodePoints(0, ModuleFolder.LONGEST_DESCRIPTION))
                    : line;
        }
    }

    /** A module, as the modules below it name it: by its full name and the chain that leads to it. */
    private static Stream<List<String>> chainsTo(Entry entry) {
        return Stream.concat(
                        Stream.of(List.<String>of()).filter(_ -> entry.parents().isEmpty()), entry.parents().stream())
                .map(chain -> Stream.concat(chain.stream(), Stream.of(entry.fullName()))
                        .toList());
    }

    private static final class Drawing {
        private final Catalog catalog;
        private final List<String> searched;
        private final Shell shell;
        private final Owner owner;
        private final Map<String, String> sources;
        private final Map<String, List<Entry>> byFolder = new TreeMap<>();
        private final Map<String, String> names = new LinkedHashMap<>();
        private final Map<List<String>, Set<String>> openedByChain = new HashMap<>();

        Drawing(List<Entry> entries, List<String> searched, Shell shell, Owner owner) {
            this.catalog = new Catalog(entries);
            this.searched = searched;
            this.shell = shell;
            this.owner = owner;
            this.sources = new Shelf(shell.host())
                    .texts(entries.stream().flatMap(Drawing::files).toList());
            entries.forEach(entry -> byFolder.computeIfAbsent(entry.folder(), _ -> new ArrayList<>())
                    .add(entry));
            Stream.concat(searched.stream().filter(byFolder::containsKey), byFolder.keySet().stream())
                    .forEach(folder -> names.putIfAbsent(folder, Integer.toString(names.size() + 1)));
            entries.forEach(entry -> entry.parents()
                    .forEach(chain -> openedByChain
                            .computeIfAbsent(chain, _ -> new TreeSet<>())
                            .add(names.get(entry.folder()))));
        }

        /** Those of MODULEPATH come first, in its order. */
        List<ModuleFolder> folders() {
            return names.entrySet().stream()
                    .map(folder -> {
                        List<Entry> entries = requireNonNull(byFolder.get(folder.getKey()));
                        return new ModuleFolder(
                                folder.getValue(),
                                searched.contains(folder.getKey())
                                        || entries.getFirst().parents().isEmpty(),
                                entries.stream()
                                        .sorted(Comparator.comparing(Entry::fullName))
                                        .map(this::module)
                                        .toList());
                    })
                    .toList();
        }

        /** A dependency that is not among the modules may be an alias, and would make the copy fail to load. */
        private ModuleFolder.Module module(Entry entry) {
            String source = files(entry)
                    .map(sources::get)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse("");
            return new ModuleFolder.Module(
                    entry.fullName(),
                    owner.fitToShare(entry.description()),
                    entry.marked(),
                    entry.hidden(),
                    chainsTo(entry)
                            .flatMap(chain -> openedByChain.getOrDefault(chain, Set.of()).stream())
                            .distinct()
                            .toList(),
                    entry.requirements().prerequisites().stream()
                            .filter(anyOf -> anyOf.stream().noneMatch(shell::has))
                            .map(anyOf -> plain(anyOf.stream()))
                            .filter(anyOf -> !anyOf.isEmpty())
                            .toList(),
                    plain(entry.requirements().dependencies().stream()
                            .filter(word -> !catalog.meantBy(word).isEmpty())),
                    plain(named("conflict", source)),
                    named("family", source)
                            .filter(family -> family.matches("\\w{1,64}"))
                            .distinct()
                            .toList());
        }

        private static Stream<String> files(Entry entry) {
            return Stream.of(".lua", "").map(ending -> entry.folder() + "/" + entry.fullName() + ending);
        }

        private static Stream<String> named(String verb, String source) {
            return RULE.matcher(source)
                    .results()
                    .filter(rule -> rule.group(1).equals(verb))
                    .flatMap(rule -> WORD.matcher(requireNonNullElse(rule.group(2), rule.group(3)))
                            .results())
                    .map(MatchResult::group);
        }

        private static List<String> plain(Stream<String> names) {
            return names.map(name -> name.replaceFirst("/$", ""))
                    .filter(ModuleFolder.NAME.asMatchPredicate())
                    .distinct()
                    .toList();
        }
    }
}
