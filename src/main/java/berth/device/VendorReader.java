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

/** One vendor's thread. It follows the {@link ReadingSchedule}, so that a hang holds up no other vendor, and no caller. */
final class VendorReader {
    /** What one turn found. {@code trust} is how long the readings stand for the present. */
    record Report(
            Instant taken,
            Duration trust,
            VendorEvidence evidence,
            Inventory inventory,
            Map<String, Reading> readings) {}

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
    private static final Duration EVIDENCE_EVERY = Duration.ofSeconds(5);
    private static final Duration EVIDENCE_ON_REQUEST_EVERY = Duration.ofMillis(500);

    /** How much more slowly a vendor is read by its command, which costs far more, or when it has no device. */
    private static final int SLOWDOWN = 5;

    /** Past these, callers go on without this vendor. The probe itself is given longer. */
    private static final Duration WAIT_FOR_LISTING = Duration.ofSeconds(15);

    private static final Duration WAIT_FOR_READING = Duration.ofSeconds(3);
    private static final Duration LOOK_AGAIN = Duration.ofMillis(100);

    final Backend backend;
    final ReadingSchedule schedule = new ReadingSchedule();

    private final ProbeSupervisor supervisor;
    private final Supplier<Monitor.Sources> sources;
    private final Runnable onReport;
    private final Thread thread;
    private volatile Report report;
    private volatile @Nullable Due due;
    private volatile Deadline evidenceChecked = Deadline.in(EVIDENCE_EVERY.negated());
    private volatile Instant lastBeforeSleep = Instant.MIN;
    private Deadline energyDue = Deadline.now();

    VendorReader(
            Release release,
            Backend backend,
            List<Card> known,
            Supplier<Monitor.Sources> sources,
            Consumer<VendorReader> listener) {
        this.backend = backend;
        this.supervisor = new ProbeSupervisor(release, backend, known);
        this.sources = sources;
        this.onReport = () -> listener.accept(this);
        this.report = new Report(Instant.EPOCH, TRUST, VendorEvidence.NONE, supervisor.inventory(), Map.of());
        this.thread =
                Thread.ofPlatform().daemon().name("watch-" + backend.title()).unstarted(this::run);
    }

    void start() {
        thread.start();
    }

    void close() {
        thread.interrupt();
        supervisor.abort();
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
        return report.evidence.hardware().isEmpty() || hasNoReadings();
    }

    /** Whether something has been plugged in or out while it slept. This is cheap, and wakes nothing. */
    boolean sleptThroughAChange() {
        return schedule.isAsleep()
                && evidenceChecked.plus(EVIDENCE_EVERY).hasPassed()
                && !evidence().equals(report.evidence);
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
                Optional<ReadingSchedule.Turn> turn = Optional.of(schedule.first());
                for (; turn.isPresent(); turn = schedule.next(slowdown())) {
                    take(turn.get());
                }
                lastBeforeSleep = report.taken;
                supervisor.sleep();
            }
        } catch (InterruptedException closed) {
            supervisor.sleep();
        }
    }

    private void take(ReadingSchedule.Turn turn) throws InterruptedException {
        try {
            VendorEvidence evidence = relistIfDue(turn);
            Set<Metric> usual = EnumSet.copyOf(USUAL);
            if (energyDue.hasPassed()) {
                usual.add(Metric.ENERGY);
                energyDue = Deadline.in(ENERGY_EVERY);
            }
            if (due == null) {
                expectWithin(WAIT_FOR_READING.multipliedBy(slowdown()));
            }
            Map<String, Reading> readings = supervisor.read(usual, turn.asked());
            report = new Report(
                    Instant.now(), TRUST.multipliedBy(slowdown()), evidence, supervisor.inventory(), readings);
            onReport.run();
        } catch (RuntimeException fault) {
            System.getLogger("berth").log(System.Logger.Level.ERROR, backend.title() + " could not be read", fault);
        } finally {
            due = null;
            schedule.finish(turn);
        }
    }

    private VendorEvidence relistIfDue(ReadingSchedule.Turn turn) {
        boolean mustList = turn.relist() || supervisor.shouldList();
        boolean evidenceIsDue = evidenceChecked
                .plus(turn.requested() ? EVIDENCE_ON_REQUEST_EVERY : EVIDENCE_EVERY)
                .hasPassed();
        VendorEvidence evidence = mustList || evidenceIsDue ? evidence() : report.evidence;
        if (mustList || !evidence.equals(report.evidence)) {
            boolean failedBefore = !report.inventory.notes().isEmpty() && hasNoReadings();
            expectWithin(failedBefore && !turn.relist() ? WAIT_FOR_READING : WAIT_FOR_LISTING);
            Monitor.Sources now = sources.get();
            supervisor.list(now.setup(), now.bus(), evidence, turn.relist());
        }
        return evidence;
    }

    private void expectWithin(Duration time) {
        due = new Due(report.taken, Deadline.in(time));
    }

    private boolean hasNoReadings() {
        return report.readings.values().stream().allMatch(each -> each.values().isEmpty());
    }

    private VendorEvidence evidence() {
        Monitor.Sources now = sources.get();
        evidenceChecked = Deadline.now();
        return VendorEvidence.of(backend, now.setup(), now.bus());
    }

    private int slowdown() {
        return supervisor.readsByCommand() || supervisor.inventory().cards().isEmpty() ? SLOWDOWN : 1;
    }
}
