package berth.device;

import berth.os.Release;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One vendor's thread. It takes that vendor's {@link Turns}, so that no other vendor, and no caller, can be held up. */
final class Watch {
    /** What one turn found. {@code trust} is how long the readings stand for the present. */
    record Report(Instant taken, Duration trust, Traces traces, Inventory inventory, Map<String, Reading> readings) {}

    /** By when the reading that was taken {@code after} then should have been followed by another. */
    private record Due(Instant after, Deadline deadline) {}

    /** Energy is not among them: it costs NVIDIA's driver 3 ms for each GPU, and all these together 0.1 ms. */
    static final Set<Metric> USUAL = Set.of(
            Metric.UTILISATION,
            Metric.POWER,
            Metric.POWER_CAP,
            Metric.FREQUENCY,
            Metric.TEMPERATURE,
            Metric.TEMPERATURE_LIMIT,
            Metric.MEMORY_TEMPERATURE,
            Metric.MEMORY_USED,
            Metric.MEMORY_TOTAL,
            Metric.PCIE_WIDTH,
            Metric.PCIE_FULL_WIDTH,
            Metric.CACHE_ERRORS_CORRECTED,
            Metric.CACHE_ERRORS_UNCORRECTED,
            Metric.MEMORY_ERRORS_CORRECTED,
            Metric.MEMORY_ERRORS_UNCORRECTED,
            Metric.THROTTLE);

    private static final Duration ENERGY_EVERY = Duration.ofSeconds(30);
    private static final Duration TRUST = Duration.ofSeconds(6);
    private static final Duration TRACES_EVERY = Duration.ofSeconds(5);
    private static final Duration TRACES_ON_REQUEST_EVERY = Duration.ofMillis(500);

    /** How much more slowly a vendor is read by its command, which costs far more, or when it has no device. */
    private static final int STRETCH = 5;

    /** Past these, callers go on without this vendor. The probe itself is given longer. */
    private static final Duration WAIT_FOR_LISTING = Duration.ofSeconds(15);

    private static final Duration WAIT_FOR_READING = Duration.ofSeconds(3);
    private static final Duration LOOK_AGAIN = Duration.ofMillis(100);

    final Backend backend;
    final Turns turns = new Turns();

    private final Keeper keeper;
    private final Supplier<Monitor.Place> place;
    private final Runnable onReport;
    private final Thread thread;
    private volatile Report report;
    private volatile @Nullable Due due;
    private volatile Deadline traced = Deadline.in(TRACES_EVERY.negated());
    private volatile Instant lastBeforeSleep = Instant.MIN;
    private Deadline energyDue = Deadline.now();

    Watch(Release release, Backend backend, List<Card> known, Supplier<Monitor.Place> place, Consumer<Watch> listener) {
        this.backend = backend;
        this.keeper = new Keeper(release, backend, known);
        this.place = place;
        this.onReport = () -> listener.accept(this);
        this.report = new Report(Instant.EPOCH, TRUST, Traces.NONE, keeper.inventory(), Map.of());
        this.thread =
                Thread.ofPlatform().daemon().name("watch-" + backend.title()).unstarted(this::run);
    }

    void start() {
        thread.start();
    }

    void close() {
        thread.interrupt();
        keeper.abort();
    }

    Report report() {
        return report;
    }

    /** Of the latest reading. It is known by its time, and not compared with the clock, which can be set back. */
    boolean hasSleptSince(Instant taken) {
        return taken.equals(lastBeforeSleep);
    }

    /** Whether the reading that should follow the one taken then is late, which is how a hang begins. */
    boolean isOverdueSince(Instant taken) {
        Due next = due;
        return next != null && next.after.equals(taken) && next.deadline.hasPassed();
    }

    /** Whether only a new listing could show that a device has come, or has been mended. */
    boolean mayLackDevices() {
        return report.traces.hardware().isEmpty() || isAtALoss();
    }

    /** Whether something has been plugged in or out while it slept. This is cheap, and wakes nothing. */
    boolean sleptThroughAChange() {
        return turns.isAsleep() && traced.plus(TRACES_EVERY).hasPassed() && !traces().equals(report.traces);
    }

    /** Returns when the turn is done, the vendor is overdue, or the limit has passed. */
    void await(CompletableFuture<Void> turn, Deadline limit) {
        while (!turn.isDone() && !limit.hasPassed()) {
            if (isOverdueSince(report.taken)) {
                return;
            }
            turn.copy()
                    .completeOnTimeout(null, LOOK_AGAIN.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
    }

    private void run() {
        try {
            while (!Thread.currentThread().isInterrupted()) {
                Optional<Turns.Turn> turn = Optional.of(turns.first());
                for (; turn.isPresent(); turn = turns.next(stretch())) {
                    take(turn.get());
                }
                lastBeforeSleep = report.taken;
                keeper.sleep();
            }
        } catch (InterruptedException closed) {
            keeper.sleep();
        }
    }

    private void take(Turns.Turn turn) throws InterruptedException {
        try {
            Traces traces = relistIfDue(turn);
            Set<Metric> usual = EnumSet.copyOf(USUAL);
            if (energyDue.hasPassed()) {
                usual.add(Metric.ENERGY);
                energyDue = Deadline.in(ENERGY_EVERY);
            }
            if (due == null) {
                expectWithin(WAIT_FOR_READING.multipliedBy(stretch()));
            }
            Map<String, Reading> readings = keeper.read(usual, turn.asked());
            report = new Report(Instant.now(), TRUST.multipliedBy(stretch()), traces, keeper.inventory(), readings);
            onReport.run();
        } catch (RuntimeException fault) {
            System.getLogger("berth").log(System.Logger.Level.ERROR, backend.title() + " could not be read", fault);
        } finally {
            due = null;
            turns.finish(turn);
        }
    }

    private Traces relistIfDue(Turns.Turn turn) {
        boolean mustList = turn.relist() || keeper.shouldList();
        boolean tracesAreDue = traced.plus(turn.requested() ? TRACES_ON_REQUEST_EVERY : TRACES_EVERY)
                .hasPassed();
        Traces traces = mustList || tracesAreDue ? traces() : report.traces;
        if (mustList || !traces.equals(report.traces)) {
            boolean failedBefore = !report.inventory.notes().isEmpty() && isAtALoss();
            expectWithin(failedBefore && !turn.relist() ? WAIT_FOR_READING : WAIT_FOR_LISTING);
            Monitor.Place now = place.get();
            keeper.list(now.setup(), now.bus(), traces, turn.relist());
        }
        return traces;
    }

    private void expectWithin(Duration time) {
        due = new Due(report.taken, Deadline.in(time));
    }

    private boolean isAtALoss() {
        return report.readings.values().stream().allMatch(each -> each.values().isEmpty());
    }

    private Traces traces() {
        Monitor.Place now = place.get();
        traced = Deadline.now();
        return Traces.of(backend, now.setup(), now.bus());
    }

    private int stretch() {
        return keeper.readsByCommand() || keeper.inventory().cards().isEmpty() ? STRETCH : 1;
    }
}
