package berth.modules;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The other modules that a module file names. No listing has them, so they are read from its text: only the calls that
 * stand at the start of a line, and so under no condition, and only names that are written out.
 *
 * @param prerequisites from each of these lists, one must be loaded first
 * @param dependencies those that it loads by itself
 */
public record Requirements(List<List<String>> prerequisites, List<String> dependencies) {

    private static final String NAME = "\\w[\\w.+/-]*";
    private static final String QUOTED = "[\"']" + NAME + "[\"']";
    private static final Pattern NAMES = Pattern.compile(NAME);
    private static final Pattern LUA = Pattern.compile(
            "(?m)^(prereq|prereq_any|depends_on|load|always_load) *\\(((?:\\s*+" + QUOTED + "\\s*+,?+)++)\\s*\\)");
    private static final Pattern TCL = Pattern.compile(
            "(?m)^(prereq|prereq-any|prereq-all|depends-on|always-load|module +(?:load|add))((?:[ \\t]++[\"{]?+" + NAME
                    + "[\"}]?+)++)[ \\t;]*$");

    public Requirements {
        prerequisites = List.copyOf(prerequisites);
        dependencies = List.copyOf(dependencies);
    }

    /** {@code sources} has the text of each file that could be read. */
    static Requirements in(String file, Map<String, String> sources) {
        return of(sources.getOrDefault(file, ""), file.endsWith(".lua"));
    }

    static Requirements of(String text, boolean isLua) {
        var prerequisites = new ArrayList<List<String>>();
        var dependencies = new ArrayList<String>();
        Matcher call = (isLua ? LUA : TCL).matcher(text);
        while (call.find()) {
            List<String> names = NAMES.matcher(call.group(2))
                    .results()
                    .map(MatchResult::group)
                    .toList();
            String verb = call.group(1);
            // Lua's prereq wants all its names, and Tcl's any one.
            if (verb.equals(isLua ? "prereq" : "prereq-all")) {
                names.forEach(name -> prerequisites.add(List.of(name)));
            } else if (verb.startsWith("prereq")) {
                prerequisites.add(names);
            } else {
                dependencies.addAll(names);
            }
        }
        return new Requirements(prerequisites, dependencies);
    }
}
