package berth.site;

import berth.model.PathNames;
import berth.model.Variable;
import berth.os.Disk;
import berth.site.toml.Section;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads what a site gives to its jobs and shells: module paths and variables. */
final class EnvironmentKeys {
    private static final int MOST_PATHS = 100;
    private static final int MOST_VARIABLES = 1000;

    /** MODULEPATH could not hold a colon. */
    private static final Pattern PATH = Pattern.compile("[^:~$\\p{Cntrl}][^:\\p{Cntrl}]{0,4000}");

    private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w{0,127}");
    private static final Pattern VALUE = Pattern.compile("[^\\x00]{0,4096}");
    private static final Pattern SET_BY_BERTH = Pattern.compile("PATH|MODULEPATH|(SLURMD?|BERTH)_.*");

    private EnvironmentKeys() {}

    /** They need not exist: a tree may be mounted or installed later. */
    static List<String> modulePaths(Section section, Path base) {
        List<String> paths = section.texts(
                "module_paths",
                PATH,
                "folders, such as [\"modules\", \"/opt/modulefiles\"], with no colon, ~ or $HOME");
        if (paths.size() > MOST_PATHS) {
            throw section.problem("module_paths", "has more than the limit of " + MOST_PATHS + " folders");
        }
        return paths.stream().map(path -> absolute(path, base)).distinct().toList();
    }

    static List<Variable> variables(Section top, Path base) {
        Section table = top.section("variables", "[variables]").orElse(Section.EMPTY);
        requireFew(top, "variables", table.keys());
        var variables = new ArrayList<Variable>();
        for (String name : table.keys()) {
            if (!NAME.matcher(name).matches()) {
                throw table.problem(name, "is not a variable's name; use letters, digits and underscores");
            }
            if (SET_BY_BERTH.matcher(name).matches()) {
                throw table.problem(
                        name, "is set by berth itself; a module can add to PATH, and module_paths to MODULEPATH");
            }
            variables.add(new Variable(name, value(table, name, base), false));
        }
        return variables;
    }

    /** The variables, and after them one for each name in "folders". */
    static List<Variable> variablesAndFolders(Section top, Path base, Path state) {
        var variables = new ArrayList<>(variables(top, base));
        List<String> names = top.words("folders", NAME, "[\"SCRATCH\", \"WORK\"]");
        requireFew(top, "folders", names);
        for (String name : names) {
            if (SET_BY_BERTH.matcher(name).matches()) {
                throw top.problem("folders", "names " + name + ", which berth sets itself");
            }
            if (variables.stream().anyMatch(variable -> variable.name().equals(name))) {
                throw top.problem("folders", "names " + name + ", which [variables] sets too; keep one of them");
            }
            variables.add(new Variable(name, Disk.name(state) + "/folders/" + name, true));
        }
        return variables;
    }

    private static String value(Section table, String name, Path base) {
        if (!table.hasTable(name)) {
            return table.matching(name, VALUE, "up to 4096 characters in quotes, or { path = \"beside/this/file\" }")
                    .orElseThrow();
        }
        Section inner = table.section(name, "{ path = \"data\" }").orElseThrow().allowing("path");
        return inner.matching("path", PATH, "a path in quotes, with no colon, ~ or $HOME")
                .map(path -> absolute(path, base))
                .orElseThrow(() -> inner.missing("path"));
    }

    private static String absolute(String path, Path base) {
        return Disk.name(Disk.path(PathNames.resolve(Disk.name(base), path)).normalize());
    }

    private static void requireFew(Section top, String key, List<String> names) {
        if (names.size() > MOST_VARIABLES) {
            throw top.problem(key, "has more than the limit of " + MOST_VARIABLES + " names");
        }
    }
}
