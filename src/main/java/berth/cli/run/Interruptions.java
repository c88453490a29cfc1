package berth.cli.run;

import static java.util.Objects.requireNonNullElse;

import berth.cli.Terminal;
import berth.engine.Futures;
import berth.os.Libc;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;

/** What reaches {@code berth run} from outside while it follows a job, as one queue for one thread to read. */
final class Interruptions {
    static final int SIGHUP = 1;
    static final int SIGINT = 2;
    static final int SIGPIPE = 13;
    static final int SIGTERM = 15;

    /** Ample for a signal that came while the process was stopped to reach its handler. */
    private static final Duration SIGNAL_DELIVERY = Duration.ofSeconds(1);

    sealed interface Event {}

    record Signalled(int number) implements Event {}

    /** A line typed at the prompt; null at the end of input. */
    record Answered(@Nullable String line) implements Event {}

    /** Nothing to act on, but worth another look at the job. */
    record Nudged() implements Event {}

    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();

    private final AtomicInteger suspensions = new AtomicInteger();

    private Interruptions() {}

    static Interruptions watch() {
        var interruptions = new Interruptions();
        Signals.register("HUP", () -> interruptions.events.add(new Signalled(SIGHUP)));
        Signals.register("INT", () -> interruptions.events.add(new Signalled(SIGINT)));
        Signals.register("TERM", interruptions::onTerm);
        Signals.register("TSTP", interruptions::suspend);
        return interruptions;
    }

    /** A shell that exits sends TERM to its suspended commands. That is a hang-up, and no wish to cancel. */
    private void onTerm() {
        events.add(new Signalled(suspensions.get() > 0 ? SIGHUP : SIGTERM));
    }

    private void suspend() {
        suspensions.incrementAndGet();
        Libc.suspend();
        LockSupport.parkNanos(SIGNAL_DELIVERY.toNanos());
        suspensions.decrementAndGet();
    }

    /** Starts the work, whose end wakes the reader. */
    <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        CompletableFuture<T> result = Futures.inBackground(work);
        var _ = result.whenComplete((_, _) -> events.add(new Nudged()));
        return result;
    }

    /** Keeps one signal until the work is done, so that it can be acted on then. A second gives up on the work. */
    <T> Optional<T> holdingOneSignal(Supplier<T> work, Runnable onSignal) {
        CompletableFuture<T> result = inBackground(work);
        Signalled held = null;
        while (!result.isDone()) {
            if (next(Duration.ofMinutes(1)) instanceof Signalled signal) {
                if (held != null) {
                    return Optional.empty();
                }
                held = signal;
                onSignal.run();
            }
        }
        Optional.ofNullable(held).ifPresent(events::add);
        return Optional.of(Futures.join(result));
    }

    void readAnswer() {
        Thread.ofPlatform()
                .name("prompt")
                .daemon()
                .start(() -> events.add(new Answered(Terminal.readLine().orElse(null))));
    }

    Event next(Duration patience) {
        try {
            return requireNonNullElse(events.poll(patience.toMillis(), TimeUnit.MILLISECONDS), new Nudged());
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException("nothing interrupts this thread", interrupted);
        }
    }
}
