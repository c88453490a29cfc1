package berth.web.interactive;

import static java.nio.charset.StandardCharsets.US_ASCII;

import berth.engine.ChildProcess;
import berth.engine.Entrance;
import berth.engine.Futures;
import berth.model.Text;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Any number of {@link Channel}s to a job's private folder, over the streams of one process, which is bridge.py on the
 * job's node. A notebook makes hundreds of connections, and a step or a login for each would burden a cluster.
 *
 * <p>A frame is a channel's number (4 bytes), a {@link Signal} (1), a length (4) and that many bytes. The far end is sent
 * with each start, so the two never differ in version.
 */
final class Bridge implements AutoCloseable {
    /** In bridge.py's order. */
    enum Signal {
        CONNECT,
        ATTACH,
        DATA,
        TAKEN,
        RESIZE,
        CLOSE
    }

    private static final String SOURCE = SessionKind.resource("bridge.py");
    private static final String LOADER = "import sys; exec(sys.stdin.read(int(sys.argv[1])))";
    private static final String GREETING = "\nberth-bridge 1\n";

    /** Behind a firewall, srun waits for ever. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final Duration TIME_TO_EXIT = Duration.ofSeconds(2);
    private static final Duration KEPT_WHILE_IDLE = Duration.ofMinutes(2);
    private static final int MOST_COMPLAINT_BYTES = 1000;

    private final Process process;
    private final DataInputStream from;
    private final DataOutputStream to;
    private final Map<Integer, Channel> channels = new ConcurrentHashMap<>();
    private final AtomicInteger lastNumber = new AtomicInteger();
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private Instant wanted = Instant.now();

    private Bridge(Process process) {
        this.process = process;
        this.from = new DataInputStream(process.getInputStream());
        this.to = new DataOutputStream(process.getOutputStream());
    }

    /** If it fails, the message is what the entrance or the far end said. */
    static Bridge through(Entrance entrance, String folder) throws IOException {
        var bridge =
                new Bridge(entrance.starter().start(List.of("python3", "-ISc", LOADER, "" + SOURCE.length(), folder)));
        CompletableFuture<String> complaint = Futures.inBackground(() -> lastOf(bridge.process.getErrorStream()));
        CompletableFuture<Boolean> greeted = Futures.inBackground(bridge::greet);
        boolean answered = Futures.endsWithin(greeted, PATIENCE);
        if (answered && Futures.join(greeted)) {
            Thread.ofPlatform().name("bridge").daemon().start(bridge::receive);
            Thread.startVirtualThread(bridge::closeOnceIdle);
            return bridge;
        }
        bridge.close();
        String said = Futures.endsWithin(complaint, TIME_TO_EXIT.multipliedBy(2)) ? Futures.join(complaint) : "";
        throw new IOException(
                (answered ? (said.isEmpty() ? "it ended without a word" : "") : "no answer in time. ") + said);
    }

    /** Whether it is still open. If so, it stays open for a while. */
    synchronized boolean keep() {
        wanted = Instant.now();
        return !closed.isDone();
    }

    Channel toSocket() {
        return open(Signal.CONNECT, new byte[0]);
    }

    Channel toTerminal(Channel.Size size) {
        return open(Signal.ATTACH, size.bytes());
    }

    /** The far end exits when its input ends, so that its step does not count as failed. */
    @Override
    public void close() {
        if (!closed.complete(true)) {
            return;
        }
        channels.values().forEach(Channel::end);
        var _ = ChildProcess.inBackground(() -> {
            to.close();
            return true;
        });
        if (!Futures.endsWithin(process.onExit(), TIME_TO_EXIT)) {
            new ChildProcess(process).kill();
        }
    }

    /** If it cannot be sent, the bridge closes, and each channel learns so by its end. */
    void send(int channel, Signal signal, byte[] payload) {
        try {
            synchronized (to) {
                to.writeInt(channel);
                to.writeByte(List.of(Signal.values()).indexOf(signal));
                to.writeInt(payload.length);
                to.write(payload);
                to.flush();
            }
        } catch (IOException _) {
            close();
        }
    }

    void forget(int channel) {
        if (channels.remove(channel) != null) {
            send(channel, Signal.CLOSE, new byte[0]);
        }
    }

    private Channel open(Signal signal, byte[] payload) {
        int number = lastNumber.incrementAndGet();
        var channel = new Channel(this, number);
        channels.put(number, channel);
        send(number, signal, payload);
        if (closed.isDone()) {
            channel.end();
        }
        return channel;
    }

    /** No frame is sent before the greeting, so the loader cannot read past the source. */
    private boolean greet() {
        try {
            to.write(SOURCE.getBytes(US_ASCII));
            to.flush();
            for (int matched = 0; matched < GREETING.length(); ) {
                byte next = from.readByte();
                matched = next == GREETING.charAt(matched) ? matched + 1 : next == '\n' ? 1 : 0;
            }
            return true;
        } catch (IOException ended) {
            return false;
        }
    }

    private void receive() {
        try {
            while (true) {
                Channel channel = channels.get(from.readInt());
                int signal = from.readUnsignedByte();
                int length = from.readInt();
                if (signal >= Signal.values().length || length < 0 || length > Channel.LARGEST_DATA) {
                    return;
                }
                byte[] payload = from.readNBytes(length);
                if (channel != null) {
                    channel.receive(Signal.values()[signal], payload);
                }
            }
        } catch (IOException _) {
            // The job has ended, or the way to it is lost. Whoever wants it next makes another bridge.
        } finally {
            close();
        }
    }

    private void closeOnceIdle() {
        while (!Futures.endsWithin(closed, KEPT_WHILE_IDLE)) {
            synchronized (this) {
                if (channels.isEmpty() && Instant.now().isAfter(wanted.plus(KEPT_WHILE_IDLE))) {
                    close();
                }
            }
        }
    }

    private static String lastOf(InputStream errors) {
        String said = "";
        byte[] buffer = new byte[MOST_COMPLAINT_BYTES];
        try (errors) {
            for (int size = errors.read(buffer); size >= 0; size = errors.read(buffer)) {
                said += Text.decode(Arrays.copyOf(buffer, size));
                said = said.substring(Math.max(0, said.length() - MOST_COMPLAINT_BYTES));
            }
        } catch (IOException _) {
            // What it said until then will do.
        }
        return String.join("; ", said.strip().lines().toList());
    }
}
