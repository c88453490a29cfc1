package berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;

/** What reaches {@code berth run} from outside while it follows a job, as one queue for one thread to read. */
final class Interruptions {
    static final int SIGHUP = 1;
    static final int SIGINT = 2;
    static final int SIGPIPE = 13;
    static final int SIGTERM = 15;

    sealed interface Event {}

    record Signalled(int number) implements Event {}

    /** A line typed at the prompt; null at the end of input. */
    record Answered(@Nullable String line) implements Event {}

    /** Nothing to act on, but worth another look at the job. */
    record Nudged() implements Event {}

    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();

    private Interruptions() {}

    static Interruptions watch() {
        var interruptions = new Interruptions();
        Map.of("HUP", SIGHUP, "INT", SIGINT, "TERM", SIGTERM)
                .forEach((name, number) ->
                        Signals.register(name, () -> interruptions.events.add(new Signalled(number))));
        return interruptions;
    }

    void nudge() {
        events.add(new Nudged());
    }

    /** Reads one line, and no more, so that what is typed after it is left for the shell. */
    void readAnswer() {
        Thread.ofPlatform().name("prompt").daemon().start(() -> {
            byte[] line = new byte[256];
            try {
                int size = new FileInputStream(FileDescriptor.in).read(line);
                events.add(new Answered(size < 0 ? null : new String(line, 0, size, UTF_8).strip()));
            } catch (IOException terminalGone) {
                events.add(new Answered(null));
            }
        });
    }

    Event next(Duration patience) {
        try {
            return requireNonNullElse(events.poll(patience.toMillis(), TimeUnit.MILLISECONDS), new Nudged());
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException("nothing interrupts this thread", interrupted);
        }
    }
}
