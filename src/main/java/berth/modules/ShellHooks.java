package berth.modules;

import static java.util.Objects.requireNonNullElse;

import berth.os.Disk;
import berth.os.Release;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Leads each kind of shell to the release's start-up files, which define {@code module}: it changes the shell's own
 * variables, so it cannot be a program. A user's own start-up file is kept in another variable, and is read too.
 */
public record ShellHooks(Release release) {
    private static final String FOLDER = "libexec/shell";
    private static final String DEFINE = ". \"$BERTH_HOOKS/modules.sh\"; ";
    private static final String USER_BASH_ENV = "BERTH_USER_BASH_ENV";
    private static final String PLAIN_SH = "(?:(?:/usr)?/bin/)?(?:da)?sh";
    private static final Pattern SH_SCRIPT = Pattern.compile(
            "#![ \\t]*(?:(?=/)(" + PLAIN_SH + ")(?:[ \\t]+(-[aeflnuvx]+))?|/usr/bin/env +((?:da)?sh))[ \\t]*\\n");

    /** For bash's scripts. {@code ownPath} is put back on PATH where a profile has dropped it. */
    public Map<String, String> forScripts(Map<String, String> inherited, List<String> ownPath) {
        var changes = new LinkedHashMap<String, String>();
        changes.put("BERTH_HOOKS", folder());
        changes.put("BERTH_PATH", String.join(":", ownPath));
        usersBashEnv(inherited).ifPresent(file -> changes.put(USER_BASH_ENV, file));
        changes.put("BASH_ENV", unexpandable(folder() + "/bash-env.sh"));
        return changes;
    }

    /** For every shell that a job may start. */
    public Map<String, String> forJobs(Map<String, String> inherited, List<String> ownPath) {
        Map<String, String> changes = forScripts(inherited, ownPath);
        // An interactive bash reads no file that a variable names, but it inherits functions.
        for (String function : List.of("module", "ml")) {
            changes.put("BASH_FUNC_" + function + "%%", "() { " + DEFINE + function + " \"$@\"\n}");
        }
        usersOwn(inherited, "ENV").ifPresent(file -> changes.put("BERTH_USER_ENV", file));
        changes.put("ENV", unexpandable(folder() + "/sh-env.sh"));
        usersOwn(inherited, "ZDOTDIR").ifPresent(folder -> changes.put("BERTH_USER_ZDOTDIR", folder));
        changes.put("ZDOTDIR", folder() + "/zsh");
        List<String> data = SiteEnvironment.folders(inherited, "XDG_DATA_DIRS");
        if (!data.contains(folder())) {
            changes.put(
                    "XDG_DATA_DIRS",
                    (data.isEmpty() ? "/usr/local/share:/usr/share" : String.join(":", data)) + ":" + folder());
        }
        return changes;
    }

    public String forPosixShells() {
        return folder() + "/modules.sh";
    }

    public String forFish() {
        return folder() + "/fish/vendor_conf.d/berth-modules.fish";
    }

    public String forInteractivePosixShells() {
        return folder() + "/interactive.sh";
    }

    public String forInteractiveFish() {
        return folder() + "/interactive.fish";
    }

    /**
     * dash reads no start-up file before a script or a {@code -c} command, so it is told to read berth's first. Any
     * other command is left as it is.
     *
     * @param script the text of the command's first word, if that is a batch script
     */
    public static List<String> starting(List<String> command, @Nullable String script) {
        var changed = new ArrayList<>(command);
        Matcher shebang = SH_SCRIPT.matcher(requireNonNullElse(script, ""));
        if (shebang.lookingAt()) {
            String steps = DEFINE + ". \"$BERTH_HOOKS/path.sh\"; . \"$0\"";
            changed.addAll(
                    0,
                    Stream.of(shebang.group(1), shebang.group(2), shebang.group(3), "-c", steps)
                            .filter(Objects::nonNull)
                            .toList());
        } else if (command.size() > 2
                && command.getFirst().matches(PLAIN_SH)
                && command.get(1).equals("-c")
                && !command.get(2).startsWith("-")) {
            changed.set(2, DEFINE + command.get(2));
        }
        return changed;
    }

    /** The file of the user's own that each bash script reads first. */
    public static Optional<String> usersBashEnv(Map<String, String> environment) {
        return usersOwn(environment, "BASH_ENV").or(() -> usersOwn(environment, USER_BASH_ENV));
    }

    /** Neither berth's, of this release or another, nor a module system's, which would define {@code module} again. */
    private static Optional<String> usersOwn(Map<String, String> environment, String variable) {
        return Optional.ofNullable(environment.get(variable))
                .filter(value -> !value.isEmpty() && !value.contains("/" + FOLDER + "/"))
                .filter(value -> !value.endsWith("/init/bash") && !value.endsWith("/init/profile.sh"));
    }

    /** Shells expand what is in BASH_ENV and ENV. */
    private static String unexpandable(String path) {
        return path.replaceAll("[$`\\\\]", "\\\\$0");
    }

    private String folder() {
        return Disk.name(release.folder().resolve(FOLDER));
    }
}
