package berth.device.amd;

import static java.util.Objects.requireNonNullElse;

import berth.device.Card;
import berth.device.Inventory;
import berth.device.KernelFiles;
import berth.device.ModelNames;
import berth.device.amd.Kfd.Node;
import berth.model.Device;
import berth.model.Fabric;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins a source's GPUs to KFD's nodes, to get the devices that ROCr has, in its order. */
final class Census {
    /** The graphics of Ryzen processors and their kin. An MI300A is a processor too, but is there to compute. */
    static final Pattern INTEGRATED = Pattern.compile("gfx(801|902|90c|1013|103[3567]|1103|115.)");

    /** One device: a whole GPU, or a partition. Its node is null where KFD's topology cannot be read. */
    record Seat(Gpu gpu, @Nullable Node node) {}

    private final Source.Listing listing;
    private final String source;
    private final Map<String, CardFiles> files;
    private final List<Seat> seats = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    Census(Source.Listing listing, String source, Kfd kfd, Map<String, CardFiles> files) {
        this.listing = listing;
        this.source = source;
        this.files = files;
        var gpus = new TreeMap<String, Gpu>(KernelFiles.NATURAL_ORDER);
        listing.gpus().forEach(gpu -> gpus.putIfAbsent(gpu.busId(), gpu));
        if (kfd.hasTopology()) {
            seatByTopology(gpus, kfd.nodes());
        } else {
            seatWithoutTopology(List.copyOf(gpus.values()));
        }
    }

    /** In the order of the inventory's cards. */
    List<Seat> seats() {
        return seats;
    }

    Inventory inventory() {
        return new Inventory(
                IntStream.range(0, seats.size()).mapToObj(this::card).toList(), notes);
    }

    /** A node that the source lacks still takes its number, and is then found not to answer. */
    private void seatByTopology(Map<String, Gpu> gpus, List<Node> nodes) {
        for (Node node : nodes) {
            Gpu unknown = new Gpu(node.busId(), null, null, node.memory(), null, null, List.of(), Map.of());
            seats.add(new Seat(gpus.getOrDefault(node.busId(), unknown), node));
        }
        gpus.keySet().stream()
                .filter(busId -> nodes.stream().noneMatch(node -> node.busId().equals(busId)))
                .forEach(busId -> notes.add("the AMD GPU at " + busId + " is left out: ROCm does not support it, or"
                        + " this user may not open it, which usually takes the group \"render\""));
    }

    private void seatWithoutTopology(List<Gpu> inBusOrder) {
        inBusOrder.stream()
                .sorted(Comparator.comparing(gpu -> requireNonNullElse(gpu.node(), 0)))
                .forEach(gpu -> seats.add(new Seat(gpu, null)));
        if (seats.size() > 1 && inBusOrder.stream().anyMatch(gpu -> gpu.node() == null)) {
            notes.add("AMD's GPUs are numbered in bus order, which may not be ROCm's: /sys/class/kfd cannot be read");
        }
    }

    private Card card(int index) {
        Seat seat = seats.get(index);
        Gpu gpu = seat.gpu;
        String model = model(gpu);
        String architecture = seat.node == null ? gpu.architecture() : seat.node.architecture();
        boolean integrated =
                architecture != null && INTEGRATED.matcher(architecture).matches();
        List<Card.Link> links = seats.stream()
                .filter(peer -> isLinked(seat, peer))
                .map(peer -> new Card.Link(id(peer), Fabric.XGMI, width(seat, peer), null, null))
                .toList();
        Device device = Device.of(id(seat), index, ModelNames.type(model), Device.Maker.AMD)
                .withMemory(integrated ? null : gpu.memory())
                .withFeatures(Stream.of(ModelNames.shortName(model), architecture, links.isEmpty() ? null : "xgmi")
                        .filter(Objects::nonNull)
                        .toList());
        var properties = new LinkedHashMap<>(gpu.properties());
        if (architecture != null) {
            properties.put("Architecture", architecture);
        }
        if (model.contains("MI250")) {
            properties.put("Power", "of a module's two dies, the first reports for both");
        }
        Card card = Card.of(device, model, source)
                .withBusId(gpu.busId())
                .withDriver(listing.driver())
                .withIntegrated(integrated)
                .withSharesHostMemory(integrated)
                .withLinks(links)
                .withFiles(deviceFiles(seat))
                .withProperties(properties);
        return seat.node != null && siblings(seat).size() > 1 ? partition(card, seat, seat.node) : card;
    }

    /** Its type is AMD's name for the mode alone, so that a job that asks for an "mi300x" gets a whole one. */
    private Card partition(Card card, Seat seat, Node node) {
        String mode = switch (siblings(seat).size()) {
            case 2 -> "dpx";
            case 3 -> "tpx";
            case 4 -> "qpx";
            default -> "cpx";
        };
        return card.withDevice(card.device().withType(mode).withMemory(node.memory()))
                .withModel(card.model() + " " + mode.toUpperCase(Locale.ROOT))
                .withParent(gpuId(seat))
                .withFiles(List.of(node.renderNode()));
    }

    private List<Seat> siblings(Seat seat) {
        return seats.stream()
                .filter(other -> other.gpu.busId().equals(seat.gpu.busId()))
                .toList();
    }

    private String id(Seat seat) {
        List<Seat> siblings = siblings(seat);
        return siblings.size() > 1 ? gpuId(seat) + "-p" + siblings.indexOf(seat) : gpuId(seat);
    }

    /** As ROCr writes it. A GPU with no unique id, or with another's, is known by its address. */
    private String gpuId(Seat seat) {
        long unique = uniqueId(seat);
        boolean isShared = seats.stream()
                .anyMatch(other -> !other.gpu.busId().equals(seat.gpu.busId()) && uniqueId(other) == unique);
        return unique == 0 || isShared ? "amd-" + seat.gpu.busId() : "GPU-%016x".formatted(unique);
    }

    private long uniqueId(Seat seat) {
        Node first = siblings(seat).getFirst().node;
        return first != null && first.uniqueId() != 0 ? first.uniqueId() : requireNonNullElse(seat.gpu.uniqueId(), 0L);
    }

    private static boolean isLinked(Seat from, Seat to) {
        return !from.gpu.busId().equals(to.gpu.busId())
                && (from.gpu.xgmiPeers().contains(to.gpu.busId())
                        || (from.node != null
                                && to.node != null
                                && from.node.xgmiWidths().containsKey(to.node.number())));
    }

    private static @Nullable Integer width(Seat from, Seat to) {
        int links = from.node == null || to.node == null
                ? 0
                : from.node.xgmiWidths().getOrDefault(to.node.number(), 0);
        return links > 0 ? links : null;
    }

    /** A source may give the PCI database's name, such as "Arcturus GL-XL [Instinct MI100]", and may cut it short. */
    private String model(Gpu gpu) {
        return Optional.ofNullable(files.get(gpu.busId()))
                .flatMap(CardFiles::model)
                .or(() -> Optional.ofNullable(gpu.name()).filter(name -> !name.startsWith("0x")))
                .map(name -> name.replaceAll(".*\\[|].*", ""))
                .orElse("AMD GPU");
    }

    private List<String> deviceFiles(Seat seat) {
        return Stream.concat(
                        Stream.ofNullable(files.get(seat.gpu.busId())).flatMap(card -> card.deviceFiles().stream()),
                        Stream.ofNullable(seat.node).map(Node::renderNode))
                .distinct()
                .toList();
    }
}
