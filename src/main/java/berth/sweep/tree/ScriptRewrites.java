package berth.sweep.tree;

import berth.model.Text;
import berth.os.ShellText;
import berth.slurm.option.BatchScript;
import berth.slurm.option.Directives;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The two ways in which a job's script is made to call one of this package's {@link Scripts}. */
final class ScriptRewrites {
    private static final Pattern OF_A_SHELL = Pattern.compile("#!\\h*\\S*/(env\\h+(-S\\h*)?)?(ba|da|k|z)?sh(\\h.*)?");

    private ScriptRewrites() {}

    /**
     * A shell script that first runs the command in silence, whatever comes of it. The command shares the first line
     * of code, so every line keeps its number. Empty where that could change what the script does.
     */
    static Optional<String> prefixed(String script, List<String> command) {
        int body = endOfHeader(script);
        String prefix = ShellText.words(command) + " </dev/null >/dev/null 2>&1 || :; ";
        String code = script.substring(body).stripLeading();
        // A script that begins with a quote is usually one for two languages at once.
        boolean safe = OF_A_SHELL.matcher(script.lines().findFirst().orElse("")).matches()
                && !code.isEmpty()
                && "'\"".indexOf(code.charAt(0)) < 0
                && !BatchScript.ASKS_FOR_ITS_PATH.matcher(script).find()
                && Text.encode(script + prefix).length <= BatchScript.LARGEST_BYTES;
        return safe ? Optional.of(script.substring(0, body) + prefix + script.substring(body)) : Optional.empty();
    }

    /**
     * A script with the same directives that runs {@code lines}, which never return. The original's code follows, for
     * whoever reads the job's script. It is bash with -p so that exported functions, such as {@code module}, pass.
     */
    static String replaced(String script, String lines) {
        int body = endOfHeader(script);
        int directives = Math.min(body, (script + "\n").indexOf('\n') + 1);
        return "#!/bin/bash -p\n" + script.substring(directives, body) + "\n" + lines + script.substring(body);
    }

    private static int endOfHeader(String script) {
        int end = 0;
        while (end < script.length()) {
            int next = script.indexOf('\n', end);
            int after = next < 0 ? script.length() : next + 1;
            if (!Directives.isCommentOrBlank(script.substring(end, next < 0 ? after : next))) {
                break;
            }
            end = after;
        }
        return end;
    }
}
