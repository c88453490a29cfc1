package berth.modules;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The Python code that a module system prints, read and not run.
 *
 * @param variables empty where one is unset
 * @param hasOtherCode whether there is more than changes of variables
 */
record Changes(Map<String, Optional<String>> variables, boolean failed, boolean hasOtherCode) {
    private static final String VARIABLE = "os\\.environ\\[['\"]([^'\"\\n]*)['\"]]";

    /** Lmod writes Lua's double-quoted strings. Environment Modules writes single quotes, and escapes only those. */
    private static final Pattern STATEMENT = Pattern.compile(
            "(?s)" + VARIABLE + " = (?:\"(?<lua>(?:[^\"\\\\]++|\\\\.)*+)\"|'(?<tcl>(?:[^'\\\\]++|\\\\'?+)*+)');?\\n"
                    + "|del " + VARIABLE + ";?\\n|(?<other>[^\\n]++)");

    private static final Pattern LUA_ESCAPE = Pattern.compile("(?s)\\\\(?:(\\d{1,3})|(.))");

    static Changes read(String code) {
        var variables = new HashMap<String, Optional<String>>();
        var others = new HashSet<String>();
        Matcher statement = STATEMENT.matcher(code);
        while (statement.find()) {
            if (statement.group("other") != null) {
                others.add(statement.group().strip());
            } else if (statement.group("lua") != null) {
                variables.put(statement.group(1), Optional.of(unescaped(statement.group("lua"))));
            } else if (statement.group("tcl") != null) {
                variables.put(
                        statement.group(1), Optional.of(statement.group("tcl").replace("\\'", "'")));
            } else {
                variables.put(statement.group(4), Optional.empty());
            }
        }
        boolean failed = others.remove("_mlstatus = False");
        others.removeAll(Set.of("", "import os", "_mlstatus = True"));
        return new Changes(variables, failed, !others.isEmpty());
    }

    Map<String, String> appliedTo(Map<String, String> environment) {
        var changed = new HashMap<>(environment);
        variables.forEach((name, value) -> changed.compute(name, (_, _) -> value.orElse(null)));
        return changed;
    }

    private static String unescaped(String lua) {
        return LUA_ESCAPE
                .matcher(lua)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) == null
                                ? escape.group(2)
                                : Character.toString(Integer.parseInt(escape.group(1)))));
    }
}
