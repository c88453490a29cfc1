package berth.embedded.launch;

import berth.os.Frame;
import berth.os.Link;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The requests to one shepherd. One that is stopped, or is sent more than it can obey, must not hold up the engine. */
final class Outbox {
    /** A socket holds this many even if nobody reads it. Sent at once, they keep their order among a job's shepherds. */
    private static final int SENT_AT_ONCE = 64;

    private final Link link;
    private int sent;

    /** A request replaces one like it that still waits, so there are never many. */
    private final LinkedHashMap<List<String>, Frame> waiting = new LinkedHashMap<>();

    private boolean isSending;

    Outbox(Link link) {
        this.link = link;
    }

    synchronized void add(Frame request) {
        if (sent < SENT_AT_ONCE) {
            sent++;
            send(request);
            return;
        }
        waiting.putLast(request.kind().equals("signal") ? request.texts() : List.of(request.kind()), request);
        if (!isSending) {
            isSending = true;
            Thread.ofPlatform().name("outbox").daemon().start(this::sendAll);
        }
    }

    private void sendAll() {
        for (Optional<Frame> request = next(); request.isPresent(); request = next()) {
            send(request.get());
        }
    }

    private synchronized Optional<Frame> next() {
        isSending = !waiting.isEmpty();
        return Optional.ofNullable(waiting.pollFirstEntry()).map(Map.Entry::getValue);
    }

    /** In one write, whatever waits. */
    void send(Frame... requests) {
        try {
            link.send(requests);
        } catch (IOException gone) {
            // Whoever reads the link sees that too.
        }
    }
}
