package berth.embedded.launch;

import berth.embedded.Setting;
import berth.model.Outcome;
import berth.model.Problem;
import berth.os.Frame;
import berth.os.Link;
import berth.os.ReleaseLink;
import berth.os.Spawn;
import berth.os.proc.Processes;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Sees one step through, on a thread of its own: launches or adopts its shepherd, and waits for it to go. */
public final class Supervision {
    /** Makes the step's cgroups, and gives its launch spec. */
    interface Spec {
        byte[] get() throws IOException;
    }

    private final Setting setting;
    private final Spool spool;
    private final StepId step;
    private final Runnable onReady;
    private final Runnable killCgroups;
    private final CompletableFuture<Boolean> committed = new CompletableFuture<>();
    private @Nullable Outbox shepherd;
    private @Nullable Frame cancel;
    private Endings.Clock clock;
    private volatile boolean hasAnswered;
    private volatile List<Long> pids = List.of();
    private volatile @Nullable Long shepherdPid;

    Supervision(
            Setting setting, Spool spool, StepId step, Endings.Clock clock, Runnable onReady, Runnable killCgroups) {
        this.clock = clock;
        this.setting = setting;
        this.spool = spool;
        this.step = step;
        this.onReady = onReady;
        this.killCgroups = killCgroups;
    }

    /** No shepherd is started or spoken to before this. Safe to repeat. */
    void noteCommitted() {
        committed.complete(true);
    }

    /** Safe to repeat, and before the shepherd exists. */
    synchronized void cancel(Frame request) {
        cancel = request;
        tell(request);
    }

    synchronized boolean isCancelled() {
        return cancel != null;
    }

    /** A step that has not been launched yet has nothing to signal. */
    public synchronized void signal(int number, boolean wholeFamily) {
        tell(Frame.of("signal", number, wholeFamily ? 1 : 0));
    }

    synchronized void notice(String text) {
        tell(Frame.of("notice", text));
    }

    synchronized void setClock(Endings.Clock next) {
        if (!next.equals(clock)) {
            clock = next;
            tell(next.frame());
        }
    }

    /** Whether its output files have been emptied, or a relay can attach to it. */
    public boolean isReady() {
        return hasAnswered;
    }

    /** Each task's first process, once they have started. */
    public List<Long> pids() {
        return pids;
    }

    /** Empty before the shepherd has answered, and once it has gone. */
    Optional<Long> shepherdPid() {
        return Optional.ofNullable(shepherdPid);
    }

    Outcome launch(Claim claim, Spec spec) {
        ReleaseLink.await(setting.release(), this::isCancelled);
        try {
            byte[] frames = spec.get();
            String assignment = claim.assignment();
            committed.join();
            if (isCancelled()) {
                return new Outcome(Outcome.Cause.CANCELLED, 0, 0, setting.now(), null, null);
            }
            int pid = Spawn.start(setting.release().shepherd().toString(), assignment, frames, spool.address(step));
            watch();
            Spawn.reap(pid);
        } catch (IOException failure) {
            return unrecorded(Outcome.Cause.NOT_LAUNCHED, "cannot start its shepherd: " + failure.getMessage());
        } catch (Problem unreadable) {
            return unrecorded(Outcome.Cause.NOT_LAUNCHED, unreadable.getMessage());
        } catch (RuntimeException bug) {
            // Otherwise the job would hold its resources for ever.
            System.getLogger("berth").log(System.Logger.Level.ERROR, "cannot launch " + step, bug);
            return unrecorded(Outcome.Cause.NOT_LAUNCHED, "berth has a fault; see the service's log");
        }
        if (!hasAnswered && !spool.wasLaunched(step)) {
            return unrecorded(Outcome.Cause.NOT_LAUNCHED, "its shepherd could not start; see " + setting.log());
        }
        return outcome();
    }

    /**
     * For a step that an earlier service started, or died just before starting.
     *
     * @param process its shepherd, if that was there when this service started
     */
    Outcome adopt(boolean sameBoot, @Nullable ProcessHandle process, Claim claim, Spec spec) {
        if (!sameBoot) {
            return spool.outcome(step, false)
                    .orElseGet(() -> unrecorded(Outcome.Cause.NODE_DOWN, "the machine restarted"));
        }
        committed.join();
        watch();
        if (process != null && !hasAnswered) {
            // Its socket has been deleted, so a signal is the only way to end it.
            Processes.awaitLateExit(process, () -> {
                if (isCancelled()) {
                    process.destroy();
                }
            });
        }
        if (process != null || spool.isNew() || spool.wasLaunched(step)) {
            return outcome();
        }
        spool.remove(step);
        return launch(claim, spec);
    }

    /** Returns when there is no shepherd. Its socket listens from before it starts until it exits. */
    private void watch() {
        Optional<Link> connection = Link.connect(spool.address(step));
        if (connection.isEmpty()) {
            return;
        }
        try (Link link = connection.get()) {
            synchronized (this) {
                shepherd = new Outbox(link);
                shepherd.send(Frame.of("watch"), clock.frame());
                if (cancel != null) {
                    tell(cancel);
                }
            }
            while (true) {
                Frame news = link.receive();
                if (news.kind().equals("ready")) {
                    // One that was started before an upgrade may not tell its pid.
                    shepherdPid = news.fields().size() > 1 ? news.number(1) : null;
                    hasAnswered = true;
                    onReady.run();
                } else if (news.kind().equals("started")) {
                    pids = news.texts().stream().map(Long::valueOf).toList();
                }
            }
        } catch (IOException gone) {
            // The end of the stream is the news that we waited for.
            shepherdPid = null;
        }
    }

    private Outcome outcome() {
        Optional<Outcome> recorded = spool.outcome(step, true);
        if (recorded.isPresent()) {
            return recorded.get();
        }
        killCgroups.run();
        new Remnants(spool, step).kill();
        return unrecorded(Outcome.Cause.LOST, "its shepherd was killed, or its exit record was lost");
    }

    private void tell(Frame request) {
        if (shepherd != null) {
            shepherd.add(request);
        }
    }

    private Outcome unrecorded(Outcome.Cause cause, String failure) {
        return Outcome.unrecorded(cause, setting.clock().instant(), failure);
    }
}
