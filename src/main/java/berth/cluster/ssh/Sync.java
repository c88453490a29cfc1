package berth.cluster.ssh;

import berth.cluster.RealPrograms;
import berth.engine.ChildProcess;
import berth.engine.Host;
import berth.engine.LocalHost;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import berth.os.ShellText;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Copies the project with rsync, over the shared connection. Nothing there is deleted, and a file that is replaced is
 * kept aside.
 *
 * @param farProject absolute
 */
record Sync(
        Connection connection,
        SshHost host,
        RealPrograms programs,
        String project,
        String farProject,
        Consumer<String> notices) {
    private static final String REPLACED = ".berth-replaced";
    private static final Duration GIT_PATIENCE = Duration.ofMinutes(2);
    private static final int MOST_TRIES = 3;

    /** rsync's statuses for a connection that failed. */
    private static final Set<Integer> CUT_OFF = Set.of(10, 12, 30, 255);

    /** Its status when a file of this side was removed meanwhile. */
    private static final int VANISHED = 24;

    /** Prints rsync's path, unless the folder is the home or lies above it. */
    private static final String PREPARE = """
            command -v rsync || exit 3
            mkdir -p %1$s && cd %1$s || exit
            berth_folder=$(pwd -P)
            case $(cd && pwd -P)/ in "${berth_folder%%/}"/*) exit 4 ;; esac
            """;

    /**
     * rsync's way to the far side. It cannot bear what start-up files print, so that is dropped up to a mark. Some
     * failures show only in the far rsync's status, which descriptor 3 carries past the pipe.
     */
    private static final String TRANSPORT = """
            shift; exec 4>&1
            exit "$({ { %s "$*"; echo "$?" >&3; } | { while read -r line && [ "$line" != %s ]; do :; done; exec cat; } >&4; } 3>&1)"
            """;

    void run() {
        if (programs.find("rsync").isEmpty()) {
            throw new Problem("--sync needs rsync on this machine; install it");
        }
        String farRsync = prepare();
        List<String> excluded = excluded();
        notices.accept("copying " + Text.shownWord(project) + " to " + place());
        for (int tries = 1; ; tries++) {
            Host.Reply reply = copy(farRsync, excluded);
            if (reply.status() == 0 || reply.status() == VANISHED) {
                return;
            }
            if (!CUT_OFF.contains(reply.status()) || tries == MOST_TRIES) {
                throw new Problem("rsync failed, so the job was not queued\n" + Connection.printable(reply.errors()));
            }
            // This connects again if need be.
            farRsync = prepare();
        }
    }

    private String prepare() {
        Host.Reply reply = host.ask(PREPARE.formatted(Text.shellQuoted(farProject)));
        return switch (reply.status()) {
            case 0 -> reply.out().strip();
            case 3 ->
                throw new Problem("--sync needs rsync on " + connection.target().host()
                        + ", where a login shell's PATH has none");
            case 4 ->
                throw new Problem("--sync would copy into " + place()
                        + ", which holds your start-up files; name a folder for the project, as in "
                        + connection.target().name() + "/~/PROJECT");
            default -> throw new Problem("cannot make " + place() + "\n" + Connection.printable(reply.errors()));
        };
    }

    private Host.Reply copy(String farRsync, List<String> excluded) {
        String mark = LoginShell.fresh().mark();
        String serve = "cd " + Text.shellQuoted(farProject) + " && printf '\\n%s\\n' " + mark + " && exec "
                + Text.shellQuoted(farRsync) + " \"$@\"";
        String now = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss.SSS", Locale.ROOT)
                .withZone(ZoneOffset.UTC)
                .format(Instant.now());
        // Not --perms or --group, which would undo a shared folder's set-group-id bit and default access lists.
        List<String> words = List.of(
                "rsync",
                "--recursive",
                "--links",
                "--times",
                "--executability",
                "--compress",
                "--keep-dirlinks",
                "--backup",
                "--backup-dir=" + REPLACED + "/" + now,
                "--from0",
                "--exclude-from=-",
                "--rsh=/bin/sh -c 'eval \"$BERTH_TRANSPORT\"' sh",
                "--rsync-path=" + LoginShell.inAnyShell(serve),
                "./",
                "far:.");
        var variables = new LinkedHashMap<>(programs.caller().environment());
        variables.put(
                "BERTH_TRANSPORT",
                TRANSPORT.formatted(ShellText.words(connection.channel("-T", "-oLogLevel=ERROR")), mark));
        try {
            var child = new ChildProcess(programs.start(words, variables, project));
            Runtime.getRuntime().addShutdownHook(new Thread(child::kill));
            return child.converse(Text.encode(String.join("\0", excluded)), ChronoUnit.YEARS.getDuration(), null)
                    .orElseThrow();
        } catch (IOException failure) {
            throw new Problem("cannot run rsync: " + failure.getMessage());
        }
    }

    /** As rsync's patterns. A copy of what git ignores would overwrite the far side's own environments and builds. */
    private List<String> excluded() {
        var patterns = new ArrayList<>(List.of(".git", "/" + REPLACED));
        if (Files.exists(Disk.path(project + "/.git"))) {
            var ignored = new Host.Command(
                    List.of("git", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"),
                    programs.caller().environment(),
                    project,
                    GIT_PATIENCE);
            Host.Reply reply = new LocalHost().run(ignored).orElse(new Host.Reply(1, "", "git gave no answer"));
            if (reply.status() != 0) {
                throw new Problem(
                        "--sync cannot tell which files git ignores\n" + Connection.printable(reply.errors()));
            }
            Text.words(reply.out(), '\0').forEach(path -> patterns.add(literally(path)));
        }
        return patterns;
    }

    /** A folder is made all the same, empty, since a job's output often goes to one. A backslash quotes only beside a wildcard. */
    private static String literally(String path) {
        boolean folder = path.endsWith("/");
        boolean wild = folder || path.matches("(?s).*[*?\\[].*");
        return "/" + (wild ? path.replaceAll("[*?\\[\\\\]", "\\\\$0") : path) + (folder ? "*" : "");
    }

    private String place() {
        return Text.shownWord(farProject) + " on " + connection.target().host();
    }
}
