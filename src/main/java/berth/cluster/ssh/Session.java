package berth.cluster.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import berth.engine.ChildProcess;
import berth.engine.Host;
import berth.engine.Unreachable;
import berth.model.Text;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One login there, which runs any number of scripts, also at the same time, at one round trip each. serve.sh is its far
 * end. Once it has failed it stays closed, and every request throws {@link Unreachable}.
 */
final class Session {
    /** For start-up files, and for a file system, to be slow in. */
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final int MOST_OUTPUT = 256 << 20;

    /** A shell runs none of this until it has all of it, so a request that is cut short does nothing. */
    private static final String REQUEST = """
        ({
          (berth_id=%1$s
        %2$s
          ) >%1$s.out 2>%1$s.err </dev/null
          berth_status=$?
          true >%1$s.done
          echo %1$s "$berth_status"
        } 2>/dev/null & echo "$!" >%1$s.pid)
        """;

    private final String host;
    private final LoginShell shell = LoginShell.fresh();
    private final Process ssh;
    private final Noise noise = new Noise();
    private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
    private final Map<Integer, CompletableFuture<Host.Reply>> waiting = new ConcurrentHashMap<>();
    private final AtomicInteger lastId = new AtomicInteger();

    /** Writes on a thread of its own, since a dead network makes a write wait. */
    private final ExecutorService writer = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("ssh writer").daemon().factory());

    private final Login login;
    private volatile boolean closed;

    Session(Connection connection) {
        this.host = connection.target().host();
        this.ssh = connection.start(shell.running(resource("serve.sh")));
        Future<Boolean> errors = ChildProcess.inBackground(this::keepErrors);
        var _ = ChildProcess.inBackground(this::listen);
        try {
            if (!ready.get(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                int status = ssh.waitFor();
                errors.get(1, TimeUnit.SECONDS);
                throw LoginShell.failure(host, status, noise);
            }
        } catch (TimeoutException | ExecutionException | InterruptedException _) {
            close();
            throw new Unreachable("no answer from the login shell on " + host
                    + "; a start-up file may be waiting for input" + noise.text());
        }
        send("berth_mark=" + shell.mark() + "\n" + resource("release.sh") + resource("requests.sh"));
        this.login = Login.read(split(ask("berth_describe").out()));
    }

    Login login() {
        return login;
    }

    boolean isOpen() {
        return !closed;
    }

    /** For a script that takes no time of its own, so that silence means that the connection is dead. */
    Host.Reply ask(String script) {
        return ask(script, PATIENCE).orElseThrow(() -> {
            close();
            return lost();
        });
    }

    /** Empty if the time ran out. The script is then killed. */
    Optional<Host.Reply> ask(String script, Duration patience) {
        int id = lastId.incrementAndGet();
        var reply = new CompletableFuture<Host.Reply>();
        waiting.put(id, reply);
        send(REQUEST.formatted(id, script));
        try {
            if (closed) {
                throw lost();
            }
            return Optional.of(reply.get(patience.toMillis(), TimeUnit.MILLISECONDS));
        } catch (TimeoutException _) {
            send("berth_kill " + id + "\n");
            return Optional.empty();
        } catch (ExecutionException | InterruptedException _) {
            throw lost();
        } finally {
            waiting.remove(id);
        }
    }

    /** The fields of a reply that has the mark after each. */
    List<String> split(String out) {
        List<String> fields = List.of(out.split(shell.mark(), -1));
        return fields.subList(0, fields.size() - 1);
    }

    private void send(String text) {
        writer.execute(() -> {
            try {
                ssh.getOutputStream().write(Text.encode(text));
                ssh.getOutputStream().flush();
            } catch (IOException _) {
                close();
            }
        });
    }

    private boolean listen() throws IOException {
        InputStream in = ssh.getInputStream();
        try {
            ready.complete(shell.nextMarked(in, noise).isPresent());
            for (Optional<String> head = shell.nextMarked(in, noise);
                    head.isPresent();
                    head = shell.nextMarked(in, noise)) {
                List<Integer> numbers = Text.words(head.get(), ' ').stream()
                        .map(Integer::valueOf)
                        .toList();
                var reply = new Host.Reply(numbers.get(1), read(in, numbers.get(2)), read(in, numbers.get(3)));
                Optional.ofNullable(waiting.get(numbers.get(0))).ifPresent(asker -> asker.complete(reply));
            }
            return true;
        } finally {
            closed = true;
            ready.complete(false);
            waiting.values().forEach(asker -> asker.completeExceptionally(lost()));
            ssh.getOutputStream().close();
        }
    }

    private static String read(InputStream in, int size) throws IOException {
        byte[] bytes = in.readNBytes(Math.min(size, MOST_OUTPUT));
        if (bytes.length < size) {
            throw new EOFException();
        }
        return Text.decode(bytes);
    }

    private boolean keepErrors() throws IOException {
        boolean loggedIn = shell.nextMarked(ssh.getErrorStream(), noise).isPresent();
        ssh.getErrorStream().transferTo(OutputStream.nullOutputStream());
        return loggedIn;
    }

    private void close() {
        closed = true;
        new ChildProcess(ssh).kill();
    }

    private Unreachable lost() {
        return new Unreachable("no answer from " + host + ": the connection was lost");
    }

    static String resource(String name) {
        try (InputStream in = requireNonNull(Session.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
