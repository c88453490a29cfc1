package berth.embedded;

import berth.model.Outcome;
import berth.os.Frame;
import berth.os.Link;
import berth.os.Processes;
import berth.os.Spawn;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sees one step through, on a thread of its own: launches or adopts its shepherd, and waits for it to go. */
final class Supervision {
    private final Setting setting;
    private final Spool spool;
    private final StepId step;
    private final Runnable onReady;
    private @Nullable Link shepherd;
    private boolean cancelled;

    Supervision(Setting setting, Spool spool, StepId step, Runnable onReady) {
        this.setting = setting;
        this.spool = spool;
        this.step = step;
        this.onReady = onReady;
    }

    /** Safe to repeat, and before the shepherd exists. */
    synchronized void cancel() {
        if (!cancelled) {
            cancelled = true;
            tell("cancel");
        }
    }

    synchronized void signal(int number) {
        tell("signal", number);
    }

    Outcome launch(Supplier<byte[]> spec) {
        synchronized (this) {
            if (cancelled) {
                return new Outcome(
                        Outcome.Cause.CANCELLED, 0, 0, setting.clock().instant(), null, null);
            }
        }
        try {
            int pid = Spawn.start(setting.release().shepherd().toString(), spec.get(), spool.address(step));
            watch();
            Spawn.reap(pid);
        } catch (IOException failure) {
            return unrecorded(Outcome.Cause.NOT_LAUNCHED, "cannot start its shepherd: " + failure.getMessage());
        }
        if (!spool.wasLaunched(step)) {
            return unrecorded(
                    Outcome.Cause.NOT_LAUNCHED,
                    "its shepherd could not start; see " + setting.folder() + "/service.log");
        }
        return outcome();
    }

    /** For a step that an earlier service started, or died just before starting. */
    Outcome adopt(boolean sameBoot, Supplier<byte[]> spec) {
        if (!sameBoot) {
            return spool.outcome(step).orElseGet(() -> unrecorded(Outcome.Cause.NODE_DOWN, "the machine restarted"));
        }
        watch();
        if (spool.wasLaunched(step)) {
            return outcome();
        }
        spool.remove(step);
        return launch(spec);
    }

    /** Returns when there is no shepherd. Its socket listens from before it starts until it exits. */
    private void watch() {
        Optional<Link> connection = Link.connect(spool.address(step));
        if (connection.isEmpty()) {
            return;
        }
        try (Link link = connection.get()) {
            synchronized (this) {
                shepherd = link;
                tell("watch");
                if (cancelled) {
                    tell("cancel");
                }
            }
            while (true) {
                if (link.receive().kind().equals("ready")) {
                    onReady.run();
                }
            }
        } catch (IOException gone) {
            // The end of the stream is the news that we waited for.
        }
    }

    private Outcome outcome() {
        Optional<Outcome> recorded = spool.outcome(step);
        if (recorded.isPresent()) {
            return recorded.get();
        }
        Processes.killAllWith(LaunchSpecs.SHEPHERD_VARIABLE + "=" + spool.socket(step));
        return unrecorded(Outcome.Cause.LOST, "its shepherd was killed, or could not write the exit record");
    }

    private void tell(String request, Object... fields) {
        try {
            if (shepherd != null) {
                shepherd.send(Frame.of(request, fields));
            }
        } catch (IOException gone) {
            // watch() sees that too.
        }
    }

    private Outcome unrecorded(Outcome.Cause cause, String failure) {
        return Outcome.unrecorded(cause, setting.clock().instant(), failure);
    }
}
