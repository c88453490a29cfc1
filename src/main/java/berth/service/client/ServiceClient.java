package berth.service.client;

import berth.confine.Safeguard;
import berth.confine.Safeguards;
import berth.engine.JobFilter;
import berth.engine.Snapshot;
import berth.engine.Unreachable;
import berth.json.Json;
import berth.model.Caller;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import berth.os.Frame;
import berth.os.Libc;
import berth.os.Link;
import berth.os.Release;
import berth.os.ReleaseLink;
import berth.os.SocketFolder;
import berth.os.proc.Processes;
import berth.service.ServiceStatus;
import berth.service.StateFolder;
import berth.service.Target;
import berth.service.calls.Calls;
import java.io.IOException;
import java.io.OutputStream;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The service, as berth's own commands reach it. Each call starts it if it is not running. */
public final class ServiceClient {
    private static final int MOST_TRIES = 5;

    /** A call that was held this long was not failing, but waiting. */
    private static final Duration LONG_CALL = Duration.ofSeconds(1);

    private final Target target;
    private final Caller caller;
    private final Release release;
    private @Nullable SocketFolder sockets;
    private volatile boolean wasReached;

    public ServiceClient(Target target, Caller caller, Release release) {
        this.target = target;
        this.caller = caller;
        this.release = release;
    }

    public Snapshot snapshot(JobFilter filter) {
        return call(Calls.Method.SNAPSHOT, filter, Snapshot.class);
    }

    /** The names of those that the service puts on a job's PATH. */
    List<String> programsForJobs() {
        return Stream.of(release.bin(), release.commands(), release.tools())
                .filter(folder -> !target.isLocal() || !folder.equals(release.tools()))
                .flatMap(folder -> Stream.ofNullable(folder.toFile().list()))
                .flatMap(Stream::of)
                .toList();
    }

    boolean isShared() {
        return target.isShared();
    }

    public ServiceStatus start() {
        return call(Calls.Method.STATUS, true, ServiceStatus.class);
    }

    /** Nothing else starts a shared service. */
    public ServiceStatus startShared() {
        runStarter("shared");
        return start();
    }

    /** This process becomes the service. */
    public void serveInForeground() {
        String starter = Disk.name(release.serviceStarter());
        try {
            Libc.exec(
                    target.isShared() ? List.of(starter, "shared", "foreground") : List.of(starter, "foreground"),
                    variables());
        } catch (IOException failure) {
            throw new Problem("cannot start the service: " + failure.getMessage());
        }
    }

    /** Empty if the service is not running. */
    public Optional<ServiceStatus> status() {
        return tryCall(Calls.Method.STATUS, true, ServiceStatus.class);
    }

    /** Empty if the service is not running. */
    public Optional<List<Safeguard>> safeguards() {
        return tryCall(Calls.Method.SAFEGUARDS, true, Safeguards.class).map(Safeguards::all);
    }

    /** Returns its last status once it has gone, or empty if it was not running. */
    public Optional<ServiceStatus> stop() {
        Optional<ServiceStatus> last = tryCall(Calls.Method.STOP, true, ServiceStatus.class);
        last.flatMap(status -> ProcessHandle.of(status.pid())).ifPresent(Processes::awaitExit);
        return last;
    }

    /** Every call is safe to repeat. */
    <T> T call(Calls.Method method, Object argument, Class<T> resultType) {
        for (int tries = 1; tries <= MOST_TRIES; tries++) {
            long began = System.nanoTime();
            Optional<T> result = tryCall(method, argument, resultType);
            if (result.isPresent()) {
                return result.get();
            }
            if (System.nanoTime() - began > LONG_CALL.toNanos()) {
                tries = 0;
            }
            runStarter();
        }
        throw new Problem("the service stopped before it had answered; see "
                + (target.isShared() ? "its log" : Text.printable(target.log())));
    }

    /** As {@link #call}, for a caller whose job may be queued. It waits for a shared service that has gone, however long. */
    <T> T insist(Calls.Method method, Object argument, Class<T> resultType, Consumer<String> warnings) {
        for (boolean warned = false; ; warned = true) {
            try {
                return call(method, argument, resultType);
            } catch (Unreachable down) {
                if (!wasReached) {
                    throw down;
                }
                if (!warned) {
                    warnings.accept("waiting for this machine's shared service, which is not running");
                }
            }
        }
    }

    private <T> Optional<T> tryCall(Calls.Method method, Object argument, Class<T> resultType) {
        Optional<Link> connection = address().flatMap(Link::connect);
        if (connection.isEmpty()) {
            return Optional.empty();
        }
        wasReached = true;
        try (Link link = connection.get()) {
            if (!link.peerIs(StateFolder.self()) && !link.peerIs(Files.getOwner(Path.of("/proc")))) {
                throw new Problem(Text.printable(target.socket())
                        + " belongs to another user. Set BERTH_HOME to a folder of your own.");
            }
            Frame answer = exchange(
                    link,
                    new Frame(
                            "call",
                            List.of(Text.encode(Frame.VERSION), Text.encode(method.name()), Json.write(argument))));
            if (answer.kind().equals("problem")) {
                throw new Problem(answer.text(0));
            }
            return Optional.of(Json.read(answer.expect("result", 1).fields().getFirst(), resultType));
        } catch (IOException serviceGone) {
            return Optional.empty();
        }
    }

    private static Frame exchange(Link link, Frame request) throws IOException {
        try {
            link.send(request);
        } catch (IOException unread) {
            // The service may have refused it unread, and said why.
        }
        return link.receive();
    }

    private synchronized Optional<UnixDomainSocketAddress> address() {
        try {
            if (sockets == null) {
                sockets = new SocketFolder(Disk.path(PathNames.folderOf(target.socket())));
            }
            return Optional.of(sockets.address("socket"));
        } catch (IOException noFolderYet) {
            return Optional.empty();
        }
    }

    private Map<String, String> variables() {
        var variables = new LinkedHashMap<>(caller.environment());
        variables.put("BERTH_ON", target.name());
        return variables;
    }

    /**
     * The relay starts a personal service and waits for a shared one, so that there is one way. Its variables go by its
     * input, since Java cannot set bytes.
     */
    private void runStarter(String... words) {
        Path program = new ReleaseLink(target.socket()).orSuccessorOf(release).serviceStarter();
        try {
            Process starter = new ProcessBuilder(Stream.concat(Stream.of(program.toString()), Stream.of(words))
                            .toList())
                    .redirectErrorStream(true)
                    .start();
            try (OutputStream input = starter.getOutputStream()) {
                input.write(Frame.encode(List.of(Frame.ofVariables(variables()))));
            }
            String complaint = Text.decode(starter.getInputStream().readAllBytes());
            if (starter.onExit().join().exitValue() != 0 && !complaint.isBlank()) {
                String message = complaint.replaceAll("(?m)^berth: error: ", "").strip();
                throw target.isShared() ? new Unreachable(message) : new Problem(message);
            }
        } catch (IOException failure) {
            throw new Problem("cannot start the service: " + failure.getMessage());
        }
    }
}
