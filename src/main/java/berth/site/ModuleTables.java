package berth.site;

import static java.util.stream.Collectors.joining;

import berth.model.Text;
import berth.site.toml.Section;
import berth.site.toml.TomlWriter;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/** Reads and writes the [[module_folders]] tables. */
public final class ModuleTables {
    static final String KEY = "module_folders";

    private static final int MOST_FOLDERS = 10_000;
    private static final Pattern FOLDER = Pattern.compile("\\w[\\w-]{0,63}");
    private static final Pattern ANY_OF = Pattern.compile(ModuleFolder.NAME + "(\\|" + ModuleFolder.NAME + "){0,99}+");
    private static final Pattern FAMILY = Pattern.compile("\\w{1,64}");
    private static final String EXAMPLE = "[\"gcc\", \"cuda/12.4\"]";

    private ModuleTables() {}

    static List<ModuleFolder> read(Section top) {
        Set<String> names = Set.copyOf(top.named(KEY, MOST_FOLDERS, (_, name) -> name));
        return top.named(KEY, MOST_FOLDERS, (table, name) -> {
            if (!FOLDER.matcher(name).matches()) {
                throw table.problem("name", "must be letters, digits, dashes and underscores");
            }
            table.allowing("name", "searched", "modules");
            return new ModuleFolder(
                    name,
                    table.flag("searched").orElse(false),
                    table.sections("modules").stream()
                            .map(module -> module(module, names))
                            .toList());
        });
    }

    /** A line for each module, so that two snapshots can be compared. */
    public static String text(List<ModuleFolder> folders) {
        var text = new StringBuilder();
        for (ModuleFolder folder : folders) {
            text.append("\n[[" + KEY + "]]\nname = ")
                    .append(TomlWriter.quoted(folder.name()))
                    .append('\n');
            text.append(folder.searched() ? "searched = true\n" : "").append("modules = [\n");
            folder.modules()
                    .forEach(module -> text.append("  ").append(line(module)).append(",\n"));
            text.append("]\n");
        }
        return text.toString();
    }

    private static ModuleFolder.Module module(Section table, Set<String> folders) {
        table.allowing("name", "description", "default", "hidden", "opens", "needs", "loads", "conflicts", "families");
        List<String> opens = table.words("opens", FOLDER, "[\"gcc-13\"]");
        if (!folders.containsAll(opens)) {
            throw table.problem("opens", "names a folder that no [[" + KEY + "]] table has");
        }
        return new ModuleFolder.Module(
                table.matching("name", ModuleFolder.NAME, "a module's name, such as \"gcc/13.2.0\"")
                        .orElseThrow(() -> table.missing("name")),
                table.line("description", ModuleFolder.LONGEST_DESCRIPTION).orElse(""),
                table.flag("default").orElse(false),
                table.flag("hidden").orElse(false),
                opens,
                table.words("needs", ANY_OF, "[\"gcc|intel\", \"cuda/12.4\"]").stream()
                        .map(anyOf -> Text.split(anyOf, '|'))
                        .toList(),
                table.words("loads", ModuleFolder.NAME, EXAMPLE),
                table.words("conflicts", ModuleFolder.NAME, EXAMPLE),
                table.words("families", FAMILY, "[\"compiler\"]"));
    }

    private static String line(ModuleFolder.Module module) {
        var line = new StringJoiner(", ", "{ ", " }").add("name = " + TomlWriter.quoted(module.name()));
        BiConsumer<String, List<String>> list = (key, values) -> {
            if (!values.isEmpty()) {
                line.add(values.stream().map(TomlWriter::quoted).collect(joining(", ", key + " = [", "]")));
            }
        };
        if (module.marked()) {
            line.add("default = true");
        }
        if (module.hidden()) {
            line.add("hidden = true");
        }
        list.accept("families", module.families());
        list.accept("conflicts", module.conflicts());
        list.accept(
                "needs",
                module.needs().stream().map(anyOf -> String.join("|", anyOf)).toList());
        list.accept("loads", module.loads());
        list.accept("opens", module.opens());
        if (!module.description().isEmpty()) {
            line.add("description = " + TomlWriter.quoted(module.description()));
        }
        return line.toString();
    }
}
