package berth.cluster.ssh;

import berth.engine.Unreachable;
import berth.model.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The session that is open now. One that is lost is replaced, at once and then after pauses that double. */
final class Sessions {
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    private final Connection connection;
    private final Consumer<String> notices;
    private final ReentrantLock reopening = new ReentrantLock();
    private volatile Session session;
    private Duration pause = Duration.ZERO;
    private Instant nextTry = Instant.EPOCH;
    private @Nullable Problem refusal;

    Sessions(Connection connection, Consumer<String> notices) {
        this.connection = connection;
        this.notices = notices;
        connection.open(true);
        this.session = new Session(connection);
    }

    /** Throws {@link Unreachable} during a pause, and while another thread tries. */
    Session current() {
        if (session.isOpen()) {
            return session;
        }
        if (!reopening.tryLock()) {
            throw unreachable();
        }
        try {
            return session.isOpen() ? session : reopen();
        } finally {
            reopening.unlock();
        }
    }

    private Session reopen() {
        if (refusal != null) {
            throw refusal;
        }
        if (Instant.now().isBefore(nextTry)) {
            throw unreachable();
        }
        if (pause.isZero()) {
            notices.accept("lost the connection to " + connection.target().host() + "; connecting again");
        }
        try {
            connection.open(false);
            session = new Session(connection);
        } catch (Unreachable failure) {
            pause = pause.isZero() ? FIRST_PAUSE : Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
            nextTry = Instant.now().plus(pause);
            throw failure;
        } catch (Problem refused) {
            refusal = refused;
            throw refused;
        }
        pause = Duration.ZERO;
        notices.accept("connected to " + connection.target().host() + " again");
        return session;
    }

    /** Does the work, which must be safe to repeat, until one session has lasted through it or the time is up. */
    <T> T persisting(Duration patience, Function<Session, T> work) {
        Instant end = Instant.now().plus(patience);
        while (true) {
            try {
                return work.apply(current());
            } catch (Unreachable lost) {
                if (Instant.now().isAfter(end)) {
                    throw lost;
                }
                LockSupport.parkNanos(FIRST_PAUSE.dividedBy(10).toNanos());
            }
        }
    }

    private Unreachable unreachable() {
        return new Unreachable("no answer from " + connection.target().host() + ": the connection is down");
    }
}
