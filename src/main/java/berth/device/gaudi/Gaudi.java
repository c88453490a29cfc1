package berth.device.gaudi;

import berth.device.Card;
import berth.device.Inventory;
import berth.device.KernelFiles;
import berth.device.Library;
import berth.device.Metric;
import berth.device.Reading;
import berth.device.Tool;
import berth.device.Vendor;
import berth.model.Device;
import berth.model.Fabric;
import berth.model.Memory;
import berth.schedule.Access;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gaudi cards, in the order of their module ids. Those are fixed by the baseboard, while indices change at boot. */
public final class Gaudi implements Vendor {
    public static final String LIBRARY = "/usr/lib/habanalabs/libhlml.so";

    /** The driver keeps up to 768 MiB of an idle card for itself. */
    private static final double MOST_IDLE_BYTES = 1 << 30;

    private static final int MOST_LISTINGS = 6;
    private static final Duration BETWEEN_LISTINGS = Duration.ofMillis(500);
    private static final Pattern PRODUCT = Pattern.compile("HL-?(\\d)(\\d)\\d.*");

    private final Access access;
    private final Holders holders;
    private final Map<String, Accel> accels = new HashMap<>();
    private Optional<Source> source = Optional.empty();
    private List<String> ids = List.of();

    public Gaudi(Access access) {
        this.access = access;
        holders = new Holders(access.root());
    }

    @Override
    public Inventory discover() {
        source = Library.load(access.library())
                .<Source>map(library -> new Hlml(library, access.deviceCalls()))
                .or(() -> Tool.find(access.searchPath(), "hl-smi").map(HlSmi::new));
        Inventory found = source.map(this::discover)
                .orElseGet(() -> Inventory.none("Gaudi cards cannot be used: neither " + access.library()
                        + " nor hl-smi is installed; install habanalabs-firmware-tools"));
        ids = found.cards().stream().map(Card::id).toList();
        return ids.isEmpty()
                        && KernelFiles.pciDevices(access.root(), "0x1da3", ".*").isEmpty()
                ? Inventory.EMPTY
                : found;
    }

    private Inventory discover(Source from) {
        Map<String, Accel> byBusId = Accel.all(access.root());
        Source.Listing listing = list(from, byBusId.values());
        var notes = new ArrayList<>(listing.notes());
        var byModule = new TreeMap<Integer, List<Board>>();
        for (Board board : listing.boards()) {
            Optional<Accel> accel = Optional.ofNullable(board.busId()).map(byBusId::get);
            accel.ifPresent(found -> accels.put(board.uuid(), found));
            Optional.ofNullable(board.module())
                    .or(() -> accel.flatMap(found -> found.number("module_id")).map(Double::intValue))
                    .ifPresentOrElse(
                            module -> byModule.computeIfAbsent(module, _ -> new ArrayList<>())
                                    .add(board),
                            () -> notes.add("Gaudi card " + board.uuid()
                                    + " is left out: it has no module id by which to give it to a job"));
        }
        var cards = new ArrayList<Card>();
        List<Board> usable = byModule.values().stream()
                .filter(boards -> boards.size() == 1)
                .map(List::getFirst)
                .toList();
        byModule.forEach((module, boards) -> {
            if (boards.size() == 1) {
                cards.add(card(boards.getFirst(), cards.size(), module, from.name())
                        .withLinks(links(boards.getFirst(), usable)));
            } else {
                notes.add(boards.size() + " Gaudi cards are left out: they share module id " + module
                        + ", so a job cannot be given just one");
            }
        });
        return new Inventory(cards, notes);
    }

    /** A card that is only between two programs is waited for, so that it does not seem to have gone. */
    private static Source.Listing list(Source from, Collection<Accel> cards) {
        for (int attempt = 1; ; attempt++) {
            boolean resetting = cards.stream().anyMatch(Accel::isBetweenPrograms);
            Source.Listing listing = from.list();
            if (!resetting || listing.boards().size() >= cards.size() || attempt == MOST_LISTINGS) {
                return listing;
            }
            LockSupport.parkNanos(BETWEEN_LISTINGS.toNanos());
        }
    }

    private Card card(Board board, int index, int module, String sourceName) {
        Optional<String> generation = generation(board.name());
        String model = generation.map(name -> name + " ").orElse("") + board.name();
        Device device = Device.of(board.uuid(), index, Device.typeOf(model), Device.Maker.GAUDI)
                .withNumber(module)
                .withMemory(
                        board.memoryBytes() == null || board.memoryBytes() <= 0
                                ? null
                                : Memory.ofBytes(board.memoryBytes()))
                .withFeatures(generation.map(Device::typeOf).stream().toList());

        return Card.of(device, model, sourceName)
                .withBusId(board.busId())
                .withDriver(board.driver())
                .withFiles(accel(board.uuid()).map(Accel::files).orElse(List.of()))
                .withProperties(board.properties());
    }

    /** HL-205 is the first Gaudi, HL-225 is Gaudi 2, and HL-325L and HL-338 are Gaudi 3. */
    private static Optional<String> generation(String name) {
        Matcher product = PRODUCT.matcher(name);
        if (!product.matches()) {
            return Optional.empty();
        }
        return switch (product.group(1)) {
            case "2" -> Optional.of(product.group(2).equals("0") ? "Gaudi" : "Gaudi2");
            case "3" -> Optional.of("Gaudi3");
            default -> Optional.empty();
        };
    }

    /** No call names a port's peer, but a baseboard wires each of its cards to every other. */
    private static List<Card.Link> links(Board board, List<Board> all) {
        return all.stream()
                .filter(peer -> board.meshed() && peer.meshed() && !peer.equals(board))
                .map(peer -> new Card.Link(peer.uuid(), Fabric.ROCE, null, null, null))
                .toList();
    }

    @Override
    public List<Reading> read(Set<Metric> wanted) {
        if (source.isEmpty() || ids.isEmpty()) {
            return List.of();
        }
        // A reset may begin or end while the cards are read.
        var resetting = new HashSet<>(betweenPrograms());
        List<Reading> readings = source.get().read(ids, wanted);
        resetting.addAll(betweenPrograms());
        Map<String, Long> pids = holders.find(readings.stream()
                .filter(Gaudi::isBusy)
                .flatMap(reading -> accel(reading.device()).stream())
                .map(Accel::computeFile)
                .collect(Collectors.toSet()));
        return readings.stream()
                .map(reading -> resetting.contains(reading.device())
                        ? reading.withFaults(List.of()).withClientsKnown(true)
                        : withClients(withKernelsView(reading), pids))
                .toList();
    }

    private List<String> betweenPrograms() {
        return ids.stream()
                .filter(id -> accel(id).filter(Accel::isBetweenPrograms).isPresent())
                .toList();
    }

    private Reading withKernelsView(Reading reading) {
        return accel(reading.device())
                .map(accel -> {
                    var values = new HashMap<>(reading.values());
                    if (!values.isEmpty()) {
                        accel.number("current_link_width")
                                .ifPresent(width -> values.putIfAbsent(Metric.PCIE_WIDTH, width));
                        accel.number("max_link_width").ifPresent(width -> values.put(Metric.PCIE_FULL_WIDTH, width));
                    }
                    return reading.withValues(values)
                            .withFaults(Stream.concat(accel.fault().stream(), reading.faults().stream())
                                    .toList());
                })
                .orElse(reading);
    }

    /** One process at a time can have a card, so it owns all the memory in use. Another user's shows only by that. */
    private Reading withClients(Reading reading, Map<String, Long> pids) {
        Long used = reading.value(Metric.MEMORY_USED).map(Double::longValue).orElse(null);
        return accel(reading.device())
                .map(accel -> pids.get(accel.computeFile()))
                .map(pid -> reading.withClientsKnown(true)
                        .withClients(List.of(new Reading.Client(pid, used, List.of("compute")))))
                .orElseGet(() -> reading.withClientsKnown(used != null && !isBusy(reading)));
    }

    private static boolean isBusy(Reading reading) {
        return reading.value(Metric.MEMORY_USED)
                .filter(used -> used > MOST_IDLE_BYTES)
                .isPresent();
    }

    private Optional<Accel> accel(String id) {
        return Optional.ofNullable(accels.get(id));
    }
}
