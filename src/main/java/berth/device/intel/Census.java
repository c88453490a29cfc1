package berth.device.intel;

import berth.device.Card;
import berth.device.KernelFiles;
import berth.model.Device;
import berth.model.Fabric;
import berth.model.Memory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns what was found into cards: names them, numbers them as Level Zero does, and gives them features. */
final class Census {
    private static final Pattern SERIES = Pattern.compile("\\b(Max|Flex|Arc)(?: Pro)? ([A-Z]?\\d+[A-Z]?)\\b");
    private static final Set<Integer> PONTE_VECCHIO =
            Set.of(0x0b69, 0x0b6e, 0x0bd0, 0x0bd4, 0x0bd5, 0x0bd6, 0x0bd7, 0x0bd8, 0x0bd9, 0x0bda, 0x0bdb);

    private final Map<String, Gpu> gpus;
    private final List<XeLink> links;
    private final String source;
    private final Path root;

    Census(List<Gpu> gpus, List<XeLink> links, String source, Path root) {
        this.gpus = gpus.stream().collect(Collectors.toMap(Gpu::busId, gpu -> gpu, (first, _) -> first));
        this.links = links.stream()
                .filter(link ->
                        this.gpus.containsKey(link.peer()) && !link.peer().equals(link.card()))
                .toList();
        this.source = source;
        this.root = root;
    }

    /** The runtime counts in PCI order, integrated GPUs last, and also counts the {@code silent} bus ids. */
    List<Card> numbered(List<String> silent) {
        List<String> order = Stream.concat(gpus.keySet().stream(), silent.stream())
                .sorted(Comparator.comparing(this::isIntegrated).thenComparing(KernelFiles.NATURAL_ORDER))
                .toList();
        var cards = new ArrayList<Card>();
        for (int number = 0; number < order.size(); number++) {
            Gpu gpu = gpus.get(order.get(number));
            if (gpu != null) {
                cards.add(card(gpu, cards.size(), number));
            }
        }
        return cards;
    }

    private boolean isIntegrated(String busId) {
        Gpu gpu = gpus.get(busId);
        return gpu == null ? KernelFiles.isBuiltInGraphics(busId) : gpu.integrated();
    }

    private Card card(Gpu gpu, int index, int number) {
        String model = gpu.name().replaceAll("\\((R|TM)\\)", "");
        Memory memory = gpu.integrated() || gpu.memoryBytes() == null ? null : Memory.ofBytes(gpu.memoryBytes());
        Device device = Device.of(id(gpu), index, type(gpu, model), Device.Maker.INTEL)
                .withNumber(number)
                .withTiles(gpu.tiles())
                .withMemory(memory)
                .withFeatures(features(gpu, model));
        return Card.of(device, model, source)
                .withBusId(gpu.busId())
                .withDriver(gpu.driver())
                .withIntegrated(gpu.integrated())
                .withSharesHostMemory(gpu.integrated())
                .withLinks(links(gpu))
                .withFiles(KernelFiles.driFiles(root.resolve("sys/bus/pci/devices/" + gpu.busId())))
                .withProperties(properties(gpu));
    }

    private String id(Gpu gpu) {
        return "INTEL-" + ownName(gpu).orElse(gpu.busId());
    }

    /** The virtual functions of one card share its names. */
    private Optional<String> ownName(Gpu gpu) {
        Optional<String> name = gpu.lastingName();
        long bearers = gpus.values().stream()
                .map(Gpu::lastingName)
                .filter(name::equals)
                .count();
        return bearers == 1 ? name : Optional.empty();
    }

    /** Centres call the Max series "pvc", so that {@code --gres=gpu:pvc:1} should match. */
    private static String type(Gpu gpu, String model) {
        String type = Device.typeOf(model.replaceFirst("^Intel (Data Center GPU )?", ""));
        return PONTE_VECCHIO.contains(gpu.product()) ? "pvc_" + type : type;
    }

    private List<String> features(Gpu gpu, String model) {
        var features = new ArrayList<String>();
        if (PONTE_VECCHIO.contains(gpu.product())) {
            features.add("pvc");
        }
        Matcher series = SERIES.matcher(model);
        if (series.find()) {
            features.add((series.group(1) + series.group(2)).toLowerCase(Locale.ROOT));
        }
        int bridged = bridged(gpu.busId(), new HashSet<>()).size();
        if (bridged > 1) {
            features.add("xelink" + bridged);
        }
        return features;
    }

    /** Adds the card, and all that Xe Links lead to from it. */
    private Set<String> bridged(String busId, Set<String> reached) {
        if (reached.add(busId)) {
            links.stream().filter(link -> link.card().equals(busId)).forEach(link -> bridged(link.peer(), reached));
        }
        return reached;
    }

    private List<Card.Link> links(Gpu gpu) {
        var lanes = new LinkedHashMap<Card.Link, Integer>();
        for (XeLink link : links) {
            Gpu peer = gpus.get(link.peer());
            if (peer != null && link.card().equals(gpu.busId())) {
                boolean tiled = gpu.tiles() > 1 || peer.tiles() > 1;
                lanes.merge(
                        new Card.Link(
                                id(peer),
                                Fabric.XELINK,
                                null,
                                tiled ? link.tile() : null,
                                tiled ? link.peerTile() : null),
                        link.lanes(),
                        Integer::sum);
            }
        }
        var merged = new ArrayList<Card.Link>();
        lanes.forEach((link, width) -> merged.add(
                new Card.Link(link.peer(), link.kind(), width > 0 ? width : null, link.tile(), link.peerTile())));
        return merged;
    }

    private Map<String, String> properties(Gpu gpu) {
        var properties = new LinkedHashMap<String, String>();
        Optional.ofNullable(gpu.uuid()).ifPresent(uuid -> properties.put("UUID", uuid));
        Optional.ofNullable(gpu.serial()).ifPresent(serial -> properties.put("Serial number", serial));
        properties.put("PCI device id", "0x%04x".formatted(gpu.product()));
        properties.putAll(gpu.properties());
        if (ownName(gpu).isEmpty()) {
            properties.put("Known by", "its PCI address, so it counts as a new device if it moves");
        }
        return properties;
    }
}
