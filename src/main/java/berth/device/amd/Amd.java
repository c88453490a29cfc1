package berth.device.amd;

import static java.util.Objects.requireNonNullElse;

import berth.device.Card;
import berth.device.Inventory;
import berth.device.Library;
import berth.device.Metric;
import berth.device.MetricValues;
import berth.device.Reading;
import berth.device.Tool;
import berth.device.Vendor;
import berth.schedule.Access;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** AMD's GPUs and their partitions, through the first that lists any of ROCm SMI, sysfs, amd-smi and rocm-smi. */
public final class Amd implements Vendor {
    public static final String LIBRARY = "librocm_smi64.so.1";

    /** Releases number the library differently, and AMD's own packages may put it where the linker does not look. */
    private static final List<String> OTHER_NAMES =
            List.of("librocm_smi64.so.7", "librocm_smi64.so.6", "librocm_smi64.so.5", "/opt/rocm/lib/librocm_smi64.so");

    /** A GPU without the sensor answers 0, as does the second die of an MI250. */
    private static final Set<Metric> NEVER_ZERO = Set.of(
            Metric.POWER,
            Metric.POWER_CAP,
            Metric.ENERGY,
            Metric.MEMORY_TEMPERATURE,
            Metric.TEMPERATURE_LIMIT,
            Metric.PCIE_WIDTH,
            Metric.PCIE_FULL_WIDTH);

    private final Access access;
    private final Kfd kfd;
    private @Nullable Source source;
    private List<Card> cards = List.of();
    private List<Census.Seat> seats = List.of();

    public Amd(Access access) {
        this.access = access;
        this.kfd = new Kfd(access.root());
    }

    @Override
    public Inventory discover() {
        Map<String, CardFiles> files = CardFiles.all(access.root());
        boolean isNamed = !access.library().equals(LIBRARY);
        boolean isExpected = isNamed || !files.isEmpty() || !kfd.nodes().isEmpty();
        var complaints = new ArrayList<String>();
        var sources = new ArrayList<Source>();
        // The library complains aloud where there is no driver.
        if (isExpected) {
            Stream.concat(Stream.of(access.library()), isNamed ? Stream.empty() : OTHER_NAMES.stream())
                    .flatMap(name -> Library.load(name).stream())
                    .findFirst()
                    .ifPresentOrElse(
                            library -> sources.add(new RsmiSource(library, files, access.deviceCalls())),
                            () -> complaints.add("its library " + access.library() + " is not installed"));
        }
        sources.add(new SysfsSource(access.root(), files));
        Tool.find(access.searchPath(), "amd-smi").map(AmdSmiSource::new).ifPresent(sources::add);
        Tool.find(access.searchPath(), "rocm-smi").map(RocmSmiSource::new).ifPresent(sources::add);
        for (Source each : sources) {
            try {
                Source.Listing listing = each.list();
                if (!listing.gpus().isEmpty()) {
                    return adopt(each, new Census(listing, each.name(), kfd, files));
                }
            } catch (Source.Failure failure) {
                complaints.add(failure.getMessage());
            }
        }
        return isExpected && !complaints.isEmpty()
                ? Inventory.none("AMD's GPUs cannot be used: " + String.join("; ", complaints))
                : Inventory.EMPTY;
    }

    private Inventory adopt(Source found, Census census) {
        Inventory inventory = census.inventory();
        source = found;
        cards = inventory.cards();
        seats = census.seats();
        return inventory;
    }

    @Override
    public List<Reading> read(Set<Metric> wanted) {
        if (source == null) {
            return List.of();
        }
        try {
            Map<String, Reading> readings = source.read(wanted);
            Optional<Map<Long, List<Reading.Client>>> clients = kfd.clients();
            return IntStream.range(0, cards.size())
                    .mapToObj(index -> reading(cards.get(index), seats.get(index), readings, clients))
                    .toList();
        } catch (Source.Failure failure) {
            return cards.stream()
                    .map(card -> Reading.faulty(card.id(), "it does not answer: " + failure.getMessage()))
                    .toList();
        }
    }

    private static Reading reading(
            Card card,
            Census.Seat seat,
            Map<String, Reading> readings,
            Optional<Map<Long, List<Reading.Client>>> clients) {
        Reading ofGpu = readings.get(seat.gpu().busId());
        if (ofGpu == null || (ofGpu.values().isEmpty() && ofGpu.faults().isEmpty())) {
            return Reading.faulty(card.id(), "it does not answer: " + card.source() + " has no reading of it");
        }
        Reading reading = ofGpu.withDevice(card.id());
        if (reading.values().isEmpty()) {
            return reading;
        }
        Kfd.Node node = seat.node();
        if (node != null && clients.isPresent()) {
            reading = reading.withClientsKnown(true).withClients(clients.get().getOrDefault(node.gpuId(), List.of()));
        } else if (card.parent() != null) {
            reading = reading.withClientsKnown(false).withClients(List.of());
        }
        return reading.withValues(values(card, reading));
    }

    private static Map<Metric, Double> values(Card card, Reading reading) {
        var values = new MetricValues(new HashMap<>(reading.values()));
        values.map().entrySet().removeIf(value -> value.getValue() == 0 && NEVER_ZERO.contains(value.getKey()));
        if (card.sharesHostMemory()) {
            // Its own memory is a token piece of the host's, and most of what it uses lies outside that.
            values.map().keySet().removeAll(Set.of(Metric.MEMORY_TOTAL, Metric.MEMORY_USED, Metric.PCIE_FULL_WIDTH));
        }
        if (card.parent() != null) {
            values.map().keySet().retainAll(MetricValues.SHARED_WITH_PARTS);
            values.put(
                    Metric.MEMORY_TOTAL,
                    Optional.ofNullable(card.device().memory()).map(size -> size.mebibytes() << 20));
            if (reading.clientsKnown()) {
                values.put(
                        Metric.MEMORY_USED,
                        Optional.of(reading.clients().stream()
                                .mapToLong(client -> requireNonNullElse(client.memoryBytes(), 0L))
                                .sum()));
            }
        }
        return values.map();
    }
}
