package berth.modules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import berth.site.ModuleFolder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns a cluster's module folders into a site file's, which are known by numbers in place of paths. */
final class FolderCopier {
    private static final Pattern WORD = Pattern.compile("[^\\s\"',{}();]+");

    /** As with {@link Requirements}, only calls that stand under no condition, with their names written out. */
    private static final Pattern RULE = Pattern.compile(
            "(?m)^(conflict|family)(?: *\\(((?:\\s*+[\"'][^\"'\\n]++[\"']\\s*+,?+)++)\\s*\\)|((?:[ \\t]++[\"{]?+[\\w.+/-]++[\"}]?+)++)[ \\t;]*$)");

    private final Catalog catalog;
    private final List<String> searched;
    private final Shell shell;
    private final ModuleSnapshot.Owner owner;
    private final Map<String, String> sources;
    private final Map<String, List<Entry>> byFolder = new TreeMap<>();
    private final Map<String, String> names = new LinkedHashMap<>();
    private final Map<List<String>, Set<String>> openedByChain = new HashMap<>();

    FolderCopier(List<Entry> entries, List<String> searched, Shell shell, ModuleSnapshot.Owner owner) {
        this.catalog = new Catalog(entries);
        this.searched = searched;
        this.shell = shell;
        this.owner = owner;
        this.sources = new ModuleHost(shell.host())
                .texts(entries.stream().flatMap(FolderCopier::files).toList());
        entries.forEach(entry ->
                byFolder.computeIfAbsent(entry.folder(), _ -> new ArrayList<>()).add(entry));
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

    /** A module, as the modules below it name it: by its full name and the chain that leads to it. */
    private static Stream<List<String>> chainsTo(Entry entry) {
        return Stream.concat(
                        Stream.of(List.<String>of()).filter(_ -> entry.parents().isEmpty()), entry.parents().stream())
                .map(chain -> Stream.concat(chain.stream(), Stream.of(entry.fullName()))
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
