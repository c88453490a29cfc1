package berth.service;

import berth.engine.Futures;
import berth.os.Frame;
import berth.os.Link;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/** The service's side of one connection. It throws {@link UncheckedIOException} once the client has gone. */
final class Conversation {
    private final Link link;
    private final ExecutorService threads;
    private final List<Frame> unsent = new ArrayList<>();

    /** A read that is under way only to notice a hang-up. The next frame goes to it. */
    private @Nullable CompletableFuture<Frame> lookahead;

    Conversation(Link link, ExecutorService threads) {
        this.link = link;
        this.threads = threads;
    }

    /** Sent at the next flush, so that a short command is one write. */
    void tell(Frame frame) {
        unsent.add(frame);
    }

    void flush() {
        try {
            link.send(unsent.toArray(Frame[]::new));
            unsent.clear();
        } catch (IOException gone) {
            throw new UncheckedIOException(gone);
        }
    }

    Frame ask(Frame question) {
        tell(question);
        return next();
    }

    /** The client's next frame, where it may send several in answer to one. */
    Frame next() {
        flush();
        CompletableFuture<Frame> reading = lookahead;
        lookahead = null;
        return reading == null ? receive() : Futures.join(reading);
    }

    /** Cancels the future if the client goes first. A client sends nothing unasked. */
    <T> T await(CompletableFuture<T> future) {
        try {
            flush();
            if (lookahead == null) {
                lookahead = CompletableFuture.supplyAsync(this::receive, threads);
            }
            Futures.join(CompletableFuture.anyOf(future, lookahead));
            if (!future.isDone()) {
                throw new UncheckedIOException(new IOException("the client spoke out of turn"));
            }
            return Futures.join(future);
        } finally {
            future.cancel(false);
        }
    }

    private Frame receive() {
        try {
            return link.receive();
        } catch (IOException gone) {
            throw new UncheckedIOException(gone);
        }
    }
}
