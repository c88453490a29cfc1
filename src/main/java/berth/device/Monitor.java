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

    record Sources(Setup setup, PciBus bus) {}

    /** The longest that a caller waits for the vendors. */
    public static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final Duration RECENT = Duration.ofMillis(500);
    private static final Duration SHORT_WAIT = Duration.ofSeconds(3);

    private final Release release;
    private final List<Consumer<Sweep>> listeners = new ArrayList<>();
    private volatile @Nullable Sources sources;
    private volatile List<VendorReader> readers = List.of();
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
            first = sources == null;
            sources = new Sources(setup, new PciBus(setup.root()));
            if (first) {
                readers = Backend.ALL.stream().map(this::newReader).toList();
                readers.forEach(VendorReader::start);
            }
        }
        await(readers, Set.of(), _ -> !first, patience);
    }

    public Inventory inventory() {
        return inventory;
    }

    public List<VendorState> vendors() {
        return readers.stream().map(this::stateOf).toList();
    }

    /** The listener hears the latest sweeps now, and then each new one, one at a time, on its vendor's thread. */
    public synchronized void listen(Consumer<Sweep> listener) {
        listeners.add(listener);
        readers.stream()
                .map(VendorReader::report)
                .filter(report -> !report.readings().isEmpty())
                .forEach(report -> listener.accept(sweep(report)));
    }

    /** How long a reading of one of this maker's devices stands for the present. */
    public Duration trust(Device.Maker maker) {
        return readerOf(maker).report().trust();
    }

    /** Whether a reading that was taken then is still current. None is once its probe has slept, or the next is overdue. */
    public boolean stands(Device.Maker maker, Instant taken, Instant now) {
        VendorReader reader = readerOf(maker);
        return !reader.hasSleptSince(taken)
                && !reader.isOverdueSince(taken)
                && Duration.between(taken, now).abs().compareTo(trust(maker)) < 0;
    }

    /** While it is busy the devices are read at a steady pace. */
    public void setBusy(boolean busy) {
        readers.forEach(reader -> reader.schedule.setBusy(busy));
    }

    /** Reads more often for a while, since a job has taken a device. */
    public void quicken() {
        readers.forEach(reader -> reader.schedule.quicken());
    }

    /** Returns once the listeners have heard recent readings, or {@code fresh} ones, from each vendor that answers. */
    public void read(Set<Metric> metrics, boolean fresh) {
        boolean recentWillDo = !fresh && VendorReader.USUAL.containsAll(metrics);
        Instant now = Instant.now();
        List<VendorReader> behind = readers.stream()
                .filter(reader -> !recentWillDo
                        || Duration.between(reader.report().taken(), now).abs().compareTo(RECENT) > 0)
                .toList();
        await(behind, metrics, _ -> false, PATIENCE);
    }

    /** Catches up with what was plugged in or out while nothing ran. Unless something was, it wakes no probe. */
    public void catchUp() {
        await(readers.stream().filter(VendorReader::sleptThroughAChange).toList(), Set.of(), _ -> false, SHORT_WAIT);
    }

    /** Looks for devices that should be here and are not, without waiting out a vendor's back-off. */
    public void search() {
        await(readers, Set.of(), VendorReader::mayLackDevices, SHORT_WAIT);
    }

    @Override
    public void close() {
        readers.forEach(VendorReader::close);
    }

    private VendorReader readerOf(Device.Maker maker) {
        return readers.get(Backend.ALL.indexOf(Backend.of(maker)));
    }

    private VendorState stateOf(VendorReader reader) {
        VendorReader.Report report = reader.report();
        boolean answered = !report.taken().equals(Instant.EPOCH);
        boolean named = requireNonNull(sources).setup.libraries().containsKey(reader.backend.maker());
        return new VendorState(
                reader.backend,
                !answered || !report.evidence().isEmpty(),
                named || report.evidence().showsAnAccelerator(),
                answered,
                report.inventory(),
                report.readings());
    }

    private VendorReader newReader(Backend backend) {
        List<Card> known = inventory.cards().stream()
                .filter(card -> card.device().maker() == backend.maker())
                .toList();
        return new VendorReader(release, backend, known, () -> requireNonNull(sources), this::publish);
    }

    private static void await(
            List<VendorReader> which, Set<Metric> metrics, Predicate<VendorReader> relist, Duration patience) {
        Deadline limit = Deadline.in(patience);
        List<CompletableFuture<Void>> turns = which.stream()
                .map(reader -> reader.schedule.request(metrics, relist.test(reader)))
                .toList();
        for (int i = 0; i < turns.size(); i++) {
            which.get(i).await(turns.get(i), limit);
        }
    }

    private synchronized void publish(VendorReader reader) {
        Inventory merged = Inventory.merged(
                readers.stream().map(each -> each.report().inventory()).toList());
        boolean changed = !merged.equals(inventory);
        if (changed) {
            inventory = merged;
        }
        Sweep sweep = sweep(reader.report());
        if (changed || !sweep.readings().isEmpty()) {
            listeners.forEach(listener -> listener.accept(sweep));
        }
    }

    private Sweep sweep(VendorReader.Report report) {
        var readings = new HashMap<>(report.readings());
        readings.keySet().retainAll(inventory.cards().stream().map(Card::id).toList());
        return new Sweep(report.taken(), inventory, readings);
    }
}
