package berth.advice.shell;

import berth.model.Text;
import java.util.List;
import java.util.regex.Pattern;

/** The words of a script's {@code #!} line, which may have been pushed down by comments. */
record Shebang(List<String> words) {
    private static final Pattern SHELL = Pattern.compile("(.*/)?(bash|sh|dash)");
    private static final Pattern ENV = Pattern.compile("(.*/)?env|-\\w*|\\w+=.*");
    private static final Pattern PROFILE = Pattern.compile("--login|-[a-zA-Z]*[li][a-zA-Z]*");
    /** Linux reads no more of the line. */
    private static final int MAX_LENGTH = 256;

    /** A script without one is taken to be for sh. */
    static Shebang of(String text) {
        String line = text.lines()
                .map(String::strip)
                .takeWhile(each -> each.isEmpty() || each.startsWith("#"))
                .filter(each -> each.startsWith("#!"))
                .findFirst()
                .orElse("#!sh");
        return new Shebang(Text.words(
                line.substring(2, Math.min(line.length(), MAX_LENGTH)).replace('\t', ' '), ' '));
    }

    boolean isShell() {
        return words.stream().dropWhile(ENV.asMatchPredicate()).limit(1).anyMatch(SHELL.asMatchPredicate());
    }

    boolean readsProfile() {
        return words.stream().anyMatch(PROFILE.asMatchPredicate());
    }
}
