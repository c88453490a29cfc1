package berth.os;

import static java.util.stream.Collectors.joining;

import berth.model.Text;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Writes lines for a POSIX shell. Java would pass words and variables through the locale; quotes keep every byte. */
public final class ShellText {
    private static final Pattern VARIABLE_NAME = Pattern.compile("[A-Za-z_]\\w*");

    private ShellText() {}

    public static String words(List<String> words) {
        return words.stream().map(Text::shellQuoted).collect(joining(" "));
    }

    /** Turns the variables that a shell has into those that are wanted, but for those that a shell cannot name. */
    public static String variables(Map<String, String> present, Map<String, String> wanted) {
        var lines = new StringBuilder();
        // With "command", a name that the shell keeps for itself does not end it.
        present.keySet().stream()
                .filter(name -> !wanted.containsKey(name) && isName(name))
                .forEach(name -> lines.append("command unset " + name + " 2>/dev/null\n"));
        wanted.forEach((name, value) -> {
            if (isName(name) && !value.equals(present.get(name))) {
                lines.append("command export " + name + "=" + Text.shellQuoted(value) + " 2>/dev/null\n");
            }
        });
        return lines.toString();
    }

    /** A command that prints the text, which may hold NULs though a shell's words cannot. */
    public static String printing(String text) {
        return "printf -- "
                + Text.shellQuoted(text.replace("\\", "\\\\").replace("%", "%%").replace("\0", "\\000"));
    }

    private static boolean isName(String name) {
        return VARIABLE_NAME.matcher(name).matches();
    }
}
