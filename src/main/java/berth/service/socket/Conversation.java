package berth.service.socket;

import berth.engine.Futures;
import berth.model.Problem;
import berth.os.Frame;
import berth.os.Link;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The service's side of one connection. Every wait for the client passes through here, so that none is spent on the
 * user's turn. It throws {@link UncheckedIOException} once the client has gone.
 */
public final class Conversation implements AutoCloseable {
    /** More than this is sent at once, so a long answer is made no faster than it is read. */
    private static final int MOST_UNSENT_BYTES = 64 << 10;

    private final Link link;
    private final QuotaUse use;
    private final ExecutorService threads;
    private final CompletableFuture<Boolean> hasBegun;
    private final List<Frame> unsent = new ArrayList<>();
    private long unsentBytes;

    /** A read that is under way only to notice a hang-up. The next frame goes to it. */
    private @Nullable CompletableFuture<Frame> lookahead;

    /** Hangs up on a client that has not said what it wants within {@code patience}. */
    Conversation(Link link, QuotaUse use, ExecutorService threads, Duration patience) {
        this.link = link;
        this.use = use;
        this.threads = threads;
        this.hasBegun =
                new CompletableFuture<Boolean>().completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS);
        var _ = hasBegun.thenAccept(inTime -> {
            if (!inTime) {
                link.close();
            }
        });
    }

    /** The client has said what it wants. Waits for its turn. */
    void begin(Purpose purpose) {
        hasBegun.complete(true);
        use.begin(purpose);
    }

    void expectLongWait() {
        use.follow();
    }

    /** Throws a {@link Problem} if the user has too much unread. A short answer, such as a receipt, always has room. */
    Frame reserve(Frame answer) {
        if (answer.size() > MOST_UNSENT_BYTES) {
            use.hold(answer.size());
        }
        return answer;
    }

    /** A short command's frames all go in one write, at its end. */
    void tell(Frame frame) {
        add(frame);
        if (unsentBytes > MOST_UNSENT_BYTES) {
            use.whileSending(this::flush);
        }
    }

    /** Sends the last frame, after all the others. */
    void end(Frame frame) {
        use.finish();
        add(frame);
        flush();
    }

    Frame ask(Frame question) {
        tell(question);
        return next();
    }

    /** The client's next frame, where it may send several in answer to one. */
    Frame next() {
        return use.whileResting(() -> {
            flush();
            CompletableFuture<Frame> reading = lookahead;
            lookahead = null;
            return reading == null ? receive() : Futures.join(reading);
        });
    }

    /** Cancels the future if the client goes first. A client sends nothing unasked. */
    public <T> T await(CompletableFuture<T> future) {
        try {
            use.follow();
            return use.whileResting(() -> {
                flush();
                if (lookahead == null) {
                    lookahead = CompletableFuture.supplyAsync(this::receive, threads);
                }
                Futures.join(CompletableFuture.anyOf(future, lookahead));
                if (!future.isDone()) {
                    throw new UncheckedIOException(new IOException("the client spoke out of turn"));
                }
                return Futures.join(future);
            });
        } finally {
            future.cancel(false);
        }
    }

    /** Otherwise the timer would keep it in memory. */
    @Override
    public void close() {
        hasBegun.cancel(false);
    }

    private void add(Frame frame) {
        unsent.add(frame);
        unsentBytes += frame.size();
    }

    private void flush() {
        try {
            link.send(unsent.toArray(Frame[]::new));
            unsent.clear();
            unsentBytes = 0;
        } catch (IOException gone) {
            throw new UncheckedIOException(gone);
        }
    }

    private Frame receive() {
        try {
            return link.receive(use::hold);
        } catch (IOException gone) {
            throw new UncheckedIOException(gone);
        }
    }
}
