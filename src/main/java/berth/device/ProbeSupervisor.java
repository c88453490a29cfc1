package berth.device;

import static java.util.Objects.requireNonNull;

import berth.os.Release;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks after one vendor's probe: starts it, reads through it, and replaces it when it fails or its list is out of date. */
final class ProbeSupervisor {
    /** Enough for a large machine whose driver must first wake each GPU. */
    static final Duration TIME_TO_LIST = Duration.ofSeconds(30);

    static final Duration TIME_TO_READ = Duration.ofSeconds(10);

    /** A command has a limit of its own, and a better account of what went wrong. */
    private static final Duration TIME_TO_READ_BY_COMMAND = Duration.ofMinutes(1);

    /** For a change that the {@link VendorEvidence} does not show. A new probe costs as much as a hundred readings. */
    private static final Duration LISTING_LIFE = Duration.ofMinutes(30);

    private static final Duration LISTING_LIFE_WITHOUT_EVIDENCE = Duration.ofMinutes(1);
    private static final Duration RATE_SPAN = Duration.ofMillis(100);
    private static final Set<Metric> USUAL_RATES = Set.of(Metric.UTILISATION, Metric.POWER);

    /** What the last listing went by. */
    private record ListingInputs(Setup setup, PciBus bus, VendorEvidence evidence) {}

    private final Release release;
    private final Backend backend;
    private final Backoff retries = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));
    private final Backoff searches = new Backoff(Duration.ofSeconds(2), Duration.ofMinutes(5));
    private final Set<Metric> everRead = EnumSet.noneOf(Metric.class);
    private final Quarantine quarantine = new Quarantine();
    private volatile @Nullable Probe probe;
    private @Nullable ListingInputs listedWith;
    private @Nullable Probe stuck;
    private KnownDevices known;
    private Deadline listedUntil = Deadline.now();
    private boolean retryIsPlanned;

    ProbeSupervisor(Release release, Backend backend, List<Card> cards) {
        this.release = release;
        this.backend = backend;
        this.known = KnownDevices.of(cards);
    }

    Inventory inventory() {
        return known.inventory();
    }

    boolean shouldList() {
        return listedUntil.hasPassed() || quarantine.hasCleared();
    }

    boolean readsByCommand() {
        return known.cards().stream().anyMatch(card -> backend.commands().contains(card.source()));
    }

    /** With {@code forget}, a listing that works is the whole truth, whatever else is on the bus. */
    void list(Setup setup, PciBus bus, VendorEvidence evidence, boolean forget) {
        stop();
        if (listedWith != null && !listedWith.evidence.equals(evidence)) {
            quarantine.forget();
        }
        listedWith = new ListingInputs(setup, bus, evidence);
        retryIsPlanned = false;
        listedUntil = Deadline.in(evidence.hardware().isEmpty() ? LISTING_LIFE_WITHOUT_EVIDENCE : LISTING_LIFE);
        if (evidence.isEmpty()) {
            known = KnownDevices.of(List.of());
            return;
        }
        Inventory found = discover(setup);
        List<Card> located = found.cards().stream().map(bus::located).toList();
        Predicate<Card> onBus = forget && !located.isEmpty() ? _ -> false : bus::has;
        known = KnownDevices.after(known.cards(), new Inventory(located, found.notes()), onBus);
        if (located.isEmpty()) {
            stop();
            planRetry();
        }
    }

    /** By id, for every device. */
    Map<String, Reading> read(Set<Metric> usual, Set<Metric> asked) throws InterruptedException {
        Probe running = probe;
        Map<String, Reading> readings;
        try {
            readings = known.complete(running == null ? List.of() : readRates(running, usual, asked));
        } catch (Probe.Failure failure) {
            if (listedWith != null && setAside(failure)) {
                list(listedWith.setup, listedWith.bus, listedWith.evidence, false);
                return read(usual, asked);
            }
            stop();
            known = KnownDevices.after(known.cards(), Inventory.none(failure.getMessage()), _ -> true);
            readings = known.complete(List.of());
        }
        // A library does not find a lost device again, even after its reset.
        if (!readings.values().stream()
                .flatMap(reading -> reading.faults().stream())
                .allMatch(quarantine::explains)) {
            planRetry();
        }
        quarantine.startTrials(scope -> new Probe(release, backend, requireNonNull(listedWith).setup, scope));
        return readings;
    }

    /** Lets go of the driver. The devices are listed again on waking. */
    void sleep() {
        stop();
        quarantine.endTrials();
        listedUntil = Deadline.now();
    }

    /** The one method that another thread may call. */
    void abort() {
        Optional.ofNullable(probe).ifPresent(Probe::kill);
        quarantine.endTrials();
    }

    private Inventory discover(Setup setup) {
        if (stuck != null && stuck.lingers()) {
            return Inventory.none("%s's driver has hung, and the probe (process %d) is stuck in the kernel; see dmesg"
                    .formatted(backend.title(), stuck.pid()));
        }
        try {
            var started = new Probe(release, backend, setup, quarantine.scope());
            probe = started;
            return started.inventory(TIME_TO_LIST);
        } catch (Probe.Failure failure) {
            return setAside(failure) ? discover(setup) : Inventory.none(failure.getMessage());
        }
    }

    /** Returns whether one device is to blame. Then its probe may stay stuck in the kernel, and another start even so. */
    private boolean setAside(Probe.Failure failure) {
        Probe failed = probe;
        if (failed == null || Thread.currentThread().isInterrupted() || !quarantine.admit(failed, failure)) {
            return false;
        }
        probe = null;
        everRead.clear();
        failed.kill();
        return true;
    }

    /** A rate needs two readings, so one that is missing when it is first wanted is read once more. */
    private List<Reading> readRates(Probe running, Set<Metric> usual, Set<Metric> asked)
            throws Probe.Failure, InterruptedException {
        Set<Metric> wanted = EnumSet.copyOf(usual);
        wanted.addAll(asked);
        Duration patience = readsByCommand() ? TIME_TO_READ_BY_COMMAND : TIME_TO_READ;
        List<Reading> readings = running.read(wanted, patience);
        boolean lacksNewRate = !everRead.containsAll(wanted)
                && wanted.stream()
                        .filter(metric -> !everRead.contains(metric))
                        .filter(metric -> USUAL_RATES.contains(metric) || asked.contains(metric))
                        .anyMatch(metric -> readings.stream()
                                .noneMatch(reading -> reading.values().containsKey(metric)));
        everRead.addAll(wanted);
        if (!lacksNewRate || readsByCommand()) {
            return readings;
        }
        Thread.sleep(RATE_SPAN);
        return running.read(wanted, patience);
    }

    private void planRetry() {
        if (!retryIsPlanned) {
            retryIsPlanned = true;
            listedUntil = Deadline.in((known.cards().isEmpty() ? searches : retries).next(Instant.now()));
        }
    }

    private void stop() {
        Probe running = probe;
        probe = null;
        everRead.clear();
        if (running != null && !running.kill()) {
            stuck = running;
        }
    }
}
