package berth.os;

import berth.model.Text;
import berth.model.User;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether systemd would end this process, and so the queue and its jobs, when its user logs out. */
public final class Logout {
    private static final List<String> CONFIG_FOLDERS = List.of("usr/lib/systemd", "run/systemd", "etc/systemd");

    private final Path root;
    private final User user;

    public Logout(Machine machine, User user) {
        this.root = machine.root();
        this.user = user;
    }

    /** What would happen and how to prevent it, or empty if a logout is harmless. */
    public Optional<String> warning() {
        List<String> groups = new Cgroups(root).paths();
        if (groups.stream().anyMatch(group -> group.matches(".*/user@\\d+\\.service/.*"))) {
            return Files.exists(root.resolve("var/lib/systemd/linger/" + user.name()))
                    ? Optional.empty()
                    : Optional.of("this system ends your jobs when you last log out; to prevent that, run once:"
                            + " loginctl enable-linger");
        }
        if (groups.stream().anyMatch(group -> group.matches(".*/session-[^/]+\\.scope")) && killsSessions()) {
            return Optional.of("this system ends your jobs when the login that started the service ends; to prevent"
                    + " that for jobs that have not started, run: loginctl enable-linger && berth service stop &&"
                    + " systemd-run --user --scope berth service start");
        }
        return Optional.empty();
    }

    /** The rules are in logind.conf(5). */
    private boolean killsSessions() {
        Map<String, String> settings = settings();
        List<String> only = Text.words(settings.getOrDefault("KillOnlyUsers", ""), ' ');
        if (Text.words(settings.getOrDefault("KillExcludeUsers", "root"), ' ').contains(user.name())) {
            return false;
        }
        return only.isEmpty()
                ? settings.getOrDefault("KillUserProcesses", "no").matches("(?i)1|y|yes|t|true|on")
                : only.contains(user.name());
    }

    /** A distribution's own default shows only as a commented line in the file that it ships. */
    private Map<String, String> settings() {
        var defaults = new HashMap<String, String>();
        var chosen = new HashMap<String, String>();
        Pattern setting = Pattern.compile("\\s*(#?)\\s*(Kill\\w+)\\s*=(.*)");
        for (Path file : configFiles()) {
            Disk.read(file)
                    .orElse("")
                    .lines()
                    .map(setting::matcher)
                    .filter(Matcher::matches)
                    .forEach(line -> {
                        Map<String, String> settings = line.group(1).isEmpty() ? chosen : defaults;
                        settings.put(line.group(2), line.group(3).strip());
                    });
        }
        defaults.putAll(chosen);
        return defaults;
    }

    private List<Path> configFiles() {
        var files = new ArrayList<Path>();
        var dropIns = new TreeMap<Path, Path>();
        for (String folder : CONFIG_FOLDERS) {
            files.add(root.resolve(folder).resolve("logind.conf"));
            try (var found = Files.newDirectoryStream(root.resolve(folder).resolve("logind.conf.d"), "*.conf")) {
                found.forEach(file -> dropIns.put(file.getFileName(), file));
            } catch (IOException noDropIns) {
                // Most systems have none.
            }
        }
        files.addAll(dropIns.values());
        return files;
    }
}
