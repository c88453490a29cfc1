package berth.cluster.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import berth.cluster.RealPrograms;
import berth.engine.ChildProcess;
import berth.engine.Host;
import berth.engine.Unreachable;
import berth.model.Caller;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import berth.os.ShellText;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One connection to the host, made by the user's own ssh and shared by all of berth's commands, so that its prompts are
 * answered once. Only the call that opens it can reach the terminal.
 */
public final class Connection {
    /** ssh's status when it has failed, and not its command. */
    static final int FAILED = 255;

    /** For calls that need no network. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** An older ssh keeps its standard error open after it has gone to the background. */
    private static final Duration LAST_WORDS = Duration.ofMillis(200);

    /** Trying again would not help, and might lock the account. */
    private static final Pattern REFUSED =
            Pattern.compile("Permission denied|Too many authentication|Host key verification failed");

    /** What -v adds. */
    private static final Pattern VERBOSE =
            Pattern.compile("^(debug\\d: |OpenSSH_|Authenticated (to|using) |Transferred: |Bytes per second)");

    /** A jump host's ssh stays in this process group, and must outlive a Ctrl-C that is meant for berth. */
    private static final String SHIELDED = "trap '' HUP INT QUIT TSTP; exec \"$@\"";

    private final SshTarget target;
    private final RealPrograms programs;
    private final Caller caller;
    private final Consumer<String> notices;
    private final String program;
    private Route route;

    public Connection(SshTarget target, RealPrograms programs, Consumer<String> notices) {
        this.target = target;
        this.programs = programs;
        this.caller = programs.caller();
        this.notices = notices;
        this.program = Disk.name(programs.find("ssh")
                .orElseThrow(() -> new Problem(
                        "the target is " + target.name() + ", but no ssh is on PATH; install OpenSSH's client")));
        Host.Reply settings = locally(List.of("-G"));
        if (settings.status() != 0) {
            throw new Problem(
                    "ssh cannot read its configuration for " + target.host() + "\n" + printable(settings.errors()));
        }
        this.route = Route.configured(settings.out());
        if (!route.isKeptByUser() && !(route.hasUsersSocket() && isOpen())) {
            route = route.throughOwnSocket(caller);
        }
    }

    public SshTarget target() {
        return target;
    }

    /** Whether it goes through the ControlPath of the user's configuration. */
    public boolean isUsersOwn() {
        return route.socket().isEmpty();
    }

    public boolean isOpen() {
        return control("check");
    }

    /** Commands that are using it go on to their end. */
    public boolean close() {
        return control("stop");
    }

    /** Logs in unless it is open. Throws {@link Unreachable} if a later try may succeed. */
    public synchronized void open(boolean showsBanner) {
        if (isOpen()) {
            return;
        }
        Path lock = Path.of(route.ownFile(caller) + ".lock");
        // Of several commands that start together, one logs in.
        try (FileChannel file = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                FileLock _ = file.lock()) {
            if (!isOpen()) {
                logIn(showsBanner && caller.terminals().error());
            }
        } catch (IOException | InterruptedException failure) {
            throw new Problem("cannot run ssh: " + failure.getMessage());
        }
    }

    /** The words that run a command there. Should the connection be gone, they make their own, and never prompt. */
    List<String> channel(String... options) {
        return words(Stream.concat(Stream.of("-oControlMaster=no", "-oBatchMode=yes"), Stream.of(options))
                .toList());
    }

    /** With pipes for its streams, and out of Ctrl-C's reach. */
    Process start(String farCommand) {
        var words = new ArrayList<>(channel("-T", "-oLogLevel=ERROR"));
        words.add(farCommand);
        words.set(0, "ssh");
        try {
            return programs.start(words, caller.environment(), "/");
        } catch (IOException failure) {
            throw new Problem("cannot run ssh: " + failure.getMessage());
        }
    }

    /** A program that shares berth's terminal, with the caller's variables. */
    ProcessBuilder inForeground(List<String> words) {
        var builder = new ProcessBuilder(words);
        builder.environment().clear();
        builder.environment().putAll(caller.environment());
        return builder;
    }

    private void logIn(boolean showsBanner) throws IOException, InterruptedException {
        var words = new ArrayList<>(List.of("/bin/sh", "-c", SHIELDED, "sh"));
        words.addAll(words(route.masterOptions()));
        Process ssh = inForeground(words)
                .redirectInput(new File("/dev/null"))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        var said = new Noise();
        Thread listener = Thread.ofPlatform()
                .daemon()
                .start(() -> ssh.errorReader(UTF_8)
                        .lines()
                        .filter(VERBOSE.asPredicate().negate())
                        .map(Text::printable)
                        .forEach(line -> {
                            said.add(line);
                            if (showsBanner) {
                                notices.accept(line);
                            }
                        }));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> abandon(ssh)));
        if (ssh.waitFor() != 0) {
            listener.join(LAST_WORDS);
            throw failure(said.text(), showsBanner);
        }
    }

    /** With TERM, so that one that is asking for a password gives the terminal its echo back. */
    private static void abandon(Process ssh) {
        if (ssh.isAlive()) {
            ssh.descendants().forEach(ProcessHandle::destroy);
            ssh.toHandle().destroy();
        }
    }

    private Problem failure(String said, boolean wasShown) {
        String cause = wasShown ? "" : said;
        if (!REFUSED.matcher(said).find()) {
            return new Unreachable("no answer from " + target.host() + cause);
        }
        return new Problem("cannot log in to " + target.host() + cause + "\n"
                + (caller.terminals().error()
                        ? "berth uses your own ssh and its configuration; get this to work first: ssh "
                                + ShellText.words(target.words())
                        : "if ssh must ask you something, first run this in a terminal: berth --on " + target.name()
                                + " service start"));
    }

    private boolean control(String order) {
        return locally(Stream.concat(route.options().stream(), Stream.of("-O", order))
                                .toList())
                        .status()
                == 0;
    }

    private Host.Reply locally(List<String> options) {
        List<String> words = Stream.of(List.of("ssh"), options, target.words())
                .flatMap(List::stream)
                .toList();
        try {
            return new ChildProcess(programs.start(words, caller.environment(), "/"))
                    .converse(new byte[0], PATIENCE, null)
                    .orElseThrow(() -> new Unreachable("no answer from ssh " + String.join(" ", options)));
        } catch (IOException failure) {
            throw new Problem("cannot run ssh: " + failure.getMessage());
        }
    }

    /** Of two values for an option, ssh takes the first. */
    private List<String> words(List<String> options) {
        return Stream.of(List.of(program), options, route.options(), target.words())
                .flatMap(List::stream)
                .toList();
    }

    static String printable(String lines) {
        return lines.strip().lines().map(Text::printable).collect(joining("\n"));
    }
}
