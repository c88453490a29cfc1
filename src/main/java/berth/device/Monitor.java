package berth.device;

import static java.util.Objects.requireNonNull;

import berth.model.Device;
import berth.os.Release;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * All of a machine's accelerators, read through one probe for each vendor that shows a trace. The probes run while it
 * is busy or is asked, and for a short while after; then nothing runs. It needs no service, and any thread may call it.
 */
public final class Monitor implements AutoCloseable {
    /**
     * What is known of one vendor.
     *
     * @param present whether the machine shows any trace of it
     * @param isExpected whether it should find something: there is an accelerator of its, or a library was named
     * @param answered false until its first listing has ended
     */
    public record VendorState(
            Backend backend,
            boolean present,
            boolean isExpected,
            boolean answered,
            Inventory inventory,
            Map<String, Reading> readings) {}

    record Place(Setup setup, PciBus bus) {}

    /** The longest that a caller waits for the vendors. */
    public static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final Duration RECENT = Duration.ofMillis(500);
    private static final Duration SHORT_WAIT = Duration.ofSeconds(3);

    private final Release release;
    private final List<Consumer<Sweep>> listeners = new ArrayList<>();
    private volatile @Nullable Place place;
    private volatile List<Watch> watches = List.of();
    private volatile Inventory inventory;

    /** It looks nowhere until it is {@link #setUp}. What is {@code known} from before stands in until then. */
    public Monitor(Release release, Inventory known) {
        this.release = release;
        this.inventory = known;
    }

    /** Lists the devices afresh. Returns when each vendor has answered or is overdue, or the patience has run out. */
    public void setUp(Setup setup, Duration patience) {
        boolean first;
        synchronized (this) {
            first = place == null;
            place = new Place(setup, new PciBus(setup.root()));
            if (first) {
                watches = Backend.ALL.stream().map(this::newWatch).toList();
                watches.forEach(Watch::start);
            }
        }
        await(watches, Set.of(), _ -> !first, patience);
    }

    public Inventory inventory() {
        return inventory;
    }

    public List<VendorState> vendors() {
        return watches.stream().map(this::stateOf).toList();
    }

    /** The listener hears the latest sweeps now, and then each new one, one at a time, on its vendor's thread. */
    public synchronized void listen(Consumer<Sweep> listener) {
        listeners.add(listener);
        watches.stream()
                .map(Watch::report)
                .filter(report -> !report.readings().isEmpty())
                .forEach(report -> listener.accept(sweep(report)));
    }

    /** How long a reading of one of this maker's devices stands for the present. */
    public Duration trust(Device.Maker maker) {
        return watchOf(maker).report().trust();
    }

    /** Whether a reading that was taken then still does. None outlasts a sleep, or the time in which the next is due. */
    public boolean stands(Device.Maker maker, Instant taken, Instant now) {
        Watch watch = watchOf(maker);
        return !watch.hasSleptSince(taken)
                && !watch.isOverdueSince(taken)
                && Duration.between(taken, now).abs().compareTo(trust(maker)) < 0;
    }

    /** While it is busy the devices are read at a steady pace. */
    public void setBusy(boolean busy) {
        watches.forEach(watch -> watch.turns.setBusy(busy));
    }

    /** Reads more often for a while, since a job has taken a device. */
    public void quicken() {
        watches.forEach(watch -> watch.turns.quicken());
    }

    /** Has these read soon, and does not wait. */
    public void ask(Set<Metric> metrics) {
        for (Watch watch : watches) {
            var _ = watch.turns.request(metrics, false);
        }
    }

    /** Returns once the listeners have heard recent readings, or {@code fresh} ones, from each vendor that answers. */
    public void read(Set<Metric> metrics, boolean fresh) {
        boolean recentWillDo = !fresh && Watch.USUAL.containsAll(metrics);
        Instant now = Instant.now();
        List<Watch> behind = watches.stream()
                .filter(watch -> !recentWillDo
                        || Duration.between(watch.report().taken(), now).abs().compareTo(RECENT) > 0)
                .toList();
        await(behind, metrics, _ -> false, PATIENCE);
    }

    /** Catches up with what was plugged in or out while nothing ran. Unless something was, it wakes no probe. */
    public void catchUp() {
        await(watches.stream().filter(Watch::sleptThroughAChange).toList(), Set.of(), _ -> false, SHORT_WAIT);
    }

    /** Looks for devices that should be here and are not, without waiting out a vendor's back-off. */
    public void search() {
        await(watches, Set.of(), Watch::mayLackDevices, SHORT_WAIT);
    }

    @Override
    public void close() {
        watches.forEach(Watch::close);
    }

    private Watch watchOf(Device.Maker maker) {
        return watches.get(Backend.ALL.indexOf(Backend.of(maker)));
    }

    private VendorState stateOf(Watch watch) {
        Watch.Report report = watch.report();
        boolean answered = !report.taken().equals(Instant.EPOCH);
        boolean named = requireNonNull(place).setup.libraries().containsKey(watch.backend.maker());
        return new VendorState(
                watch.backend,
                !answered || !report.traces().isEmpty(),
                named || report.traces().showAnAccelerator(),
                answered,
                report.inventory(),
                report.readings());
    }

    private Watch newWatch(Backend backend) {
        List<Card> known = inventory.cards().stream()
                .filter(card -> card.device().maker() == backend.maker())
                .toList();
        return new Watch(release, backend, known, () -> requireNonNull(place), this::publish);
    }

    private static void await(List<Watch> which, Set<Metric> metrics, Predicate<Watch> relist, Duration patience) {
        Deadline limit = Deadline.in(patience);
        List<CompletableFuture<Void>> turns = which.stream()
                .map(watch -> watch.turns.request(metrics, relist.test(watch)))
                .toList();
        for (int i = 0; i < turns.size(); i++) {
            which.get(i).await(turns.get(i), limit);
        }
    }

    private synchronized void publish(Watch watch) {
        Inventory merged = Inventory.merged(
                watches.stream().map(each -> each.report().inventory()).toList());
        boolean changed = !merged.equals(inventory);
        if (changed) {
            inventory = merged;
        }
        Sweep sweep = sweep(watch.report());
        if (changed || !sweep.readings().isEmpty()) {
            listeners.forEach(listener -> listener.accept(sweep));
        }
    }

    private Sweep sweep(Watch.Report report) {
        var readings = new HashMap<>(report.readings());
        readings.keySet().retainAll(inventory.cards().stream().map(Card::id).toList());
        return new Sweep(report.taken(), inventory, readings);
    }
}
