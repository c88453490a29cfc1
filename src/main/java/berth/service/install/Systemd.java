package berth.service.install;

import berth.engine.Host;
import berth.engine.LocalHost;
import berth.model.Problem;
import berth.model.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The machine's service manager, through its own commands. */
final class Systemd {
    /** Longer than systemd itself waits for a start or a stop. */
    private static final Duration PATIENCE = Duration.ofMinutes(15);

    private static final Map<String, String> VARIABLES = Map.of("PATH", "/usr/bin:/bin", "LC_ALL", "C");

    private Systemd() {}

    /** The test that sd_booted(3) makes. */
    static boolean isRunning() {
        return Files.isDirectory(Path.of("/run/systemd/system"));
    }

    /** Whether it is systemd that starts and stops the shared service here. */
    static boolean runsBerth() {
        return isRunning() && UnitFiles.areInstalled();
    }

    /** Returns once the service answers. If it cannot start, the problem is in its own words. */
    static void startBerth() {
        String since = "@" + Instant.now().getEpochSecond();
        try {
            order("start", UnitFiles.SERVICE);
        } catch (Problem failed) {
            String said = run("journalctl", "--unit", UnitFiles.SERVICE, "--since", since, "--output", "cat")
                    .out()
                    .lines()
                    .filter(line -> line.startsWith("berth: error: "))
                    .map(line -> Text.printable(line.substring("berth: error: ".length())))
                    .distinct()
                    .collect(Collectors.joining("\n"));
            throw said.isEmpty() ? failed : new Problem("the service did not start: " + said);
        }
    }

    static void stopBerth() {
        order("stop", UnitFiles.SERVICE);
    }

    /** As in "inactive", "activating" or "failed". */
    static String stateOf(String unit) {
        return run("systemctl", "is-active", unit).out().strip();
    }

    static void order(String... words) {
        String[] command =
                Stream.concat(Stream.of("systemctl"), Stream.of(words)).toArray(String[]::new);
        Host.Reply reply = run(command);
        if (reply.status() != 0) {
            throw new Problem("`" + String.join(" ", command) + "` failed: "
                    + reply.errors().strip());
        }
    }

    private static Host.Reply run(String... words) {
        return new LocalHost()
                .run(new Host.Command(List.of(words), VARIABLES, "/", PATIENCE))
                .orElseThrow(() -> new Problem("`" + String.join(" ", words) + "` has not ended after "
                        + PATIENCE.toMinutes() + " minutes; see `systemctl list-jobs`"));
    }
}
