package berth.pin;

import static java.util.stream.Collectors.joining;

import berth.model.Device;
import berth.model.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The variables by which vendors' runtimes see only a task's own devices. */
public final class DeviceMasks {
    static final String CUDA = "CUDA_VISIBLE_DEVICES";
    static final String LEVEL_ZERO = "ZE_AFFINITY_MASK";
    public static final String HIERARCHY = "ZE_FLAT_DEVICE_HIERARCHY";
    static final String ROCR = "ROCR_VISIBLE_DEVICES";
    static final String HIP = "HIP_VISIBLE_DEVICES";
    static final String MODULES = "HABANA_VISIBLE_MODULES";
    static final String MODULE = "HLS_MODULE_ID";
    static final String CUDA_ORDER = "CUDA_DEVICE_ORDER";
    static final String OPENCL = "GPU_DEVICE_ORDINAL";
    public static final String COMPOSITE = "COMPOSITE";

    /** Level Zero takes an empty mask for none, but skips a number that no device has. */
    private static final String NO_SUCH_DEVICE = "9999";

    /** A task never inherits these: the masks, and what would filter or renumber the devices again. */
    public static final Set<String> VARIABLES =
            Set.of(CUDA, LEVEL_ZERO, ROCR, HIP, MODULES, MODULE, OPENCL, "ZE_ENABLE_PCI_ID_DEVICE_ORDER");

    private DeviceMasks() {}

    /** For each maker that the node has. {@code environment} is the caller's. */
    public static Map<String, String> of(List<Device> granted, List<Device> onNode, Map<String, String> environment) {
        // Devices may have been renumbered since they were granted, and the number of one that has gone may be
        // another's.
        Set<String> ids = granted.stream().map(Device::id).collect(Collectors.toSet());
        var masks = new LinkedHashMap<String, String>();
        for (Device.Maker maker : Stream.concat(onNode.stream(), granted.stream())
                .map(Device::maker)
                .distinct()
                .toList()) {
            List<Device> all =
                    onNode.stream().filter(device -> device.maker() == maker).toList();
            masks.putAll(of(
                    maker,
                    all.stream().filter(device -> ids.contains(device.id())).toList(),
                    all,
                    environment));
        }
        return masks;
    }

    /** As for its device, but that a tile's mask shows that tile alone. */
    public static Map<String, String> of(Cell cell, List<Device> onNode, Map<String, String> environment) {
        var masks = new LinkedHashMap<>(of(List.of(cell.device()), onNode, environment));
        Integer tile = cell.tile();
        if (tile != null) {
            boolean countsCards = hierarchy(environment).equals(COMPOSITE);
            masks.computeIfPresent(
                    LEVEL_ZERO,
                    (_, card) -> card.equals(NO_SUCH_DEVICE)
                            ? card
                            : countsCards
                                    ? card + "." + tile
                                    : Text.split(card, ',').get(tile));
        }
        return masks;
    }

    /** How Level Zero shows tiles: within their cards if COMPOSITE, and else as devices. */
    static String hierarchy(Map<String, String> environment) {
        return Stream.of(COMPOSITE, "COMBINED")
                .filter(environment.getOrDefault(HIERARCHY, "").strip()::equalsIgnoreCase)
                .findFirst()
                .orElse("FLAT");
    }

    /** For real devices that are not the job's to use, such as when its own are simulated. */
    public static Map<String, String> hiding(Device.Maker maker) {
        return switch (maker) {
            case NVIDIA -> Map.of(CUDA, "");
            case INTEL -> Map.of(LEVEL_ZERO, NO_SUCH_DEVICE);
            case AMD -> Map.of(ROCR, "", HIP, "");
            case GAUDI -> Map.of(MODULES, "", MODULE, "");
        };
    }

    private static Map<String, String> of(
            Device.Maker maker, List<Device> visible, List<Device> all, Map<String, String> environment) {
        // A list that mixes numbers and ids ends at the first change.
        boolean byId = visible.stream().anyMatch(gpu -> gpu.isMigInstance() || gpu.number() < 0);
        String numbers = list(visible.stream().map(gpu -> byId ? gpu.id() : gpu.number()));
        return switch (maker) {
            case NVIDIA -> Map.of(CUDA, numbers, CUDA_ORDER, "PCI_BUS_ID");
            case INTEL -> visible.isEmpty() ? hiding(maker) : levelZero(visible, all, hierarchy(environment));
            // HIP filters what ROCr leaves. Were its own variable unset, it would obey CUDA's.
            case AMD ->
                Map.of(
                        ROCR,
                        numbers,
                        HIP,
                        list(IntStream.range(0, visible.size()).boxed()));
            // A rank takes the entry at its local rank, which a list of one need not have, unless it is told its
            // module.
            case GAUDI -> visible.size() == 1 ? Map.of(MODULES, numbers, MODULE, numbers) : Map.of(MODULES, numbers);
        };
    }

    /** The hierarchy goes with the mask, because it decides whether a number is a card's or a tile's. */
    private static Map<String, String> levelZero(List<Device> visible, List<Device> all, String hierarchy) {
        Stream<Integer> numbers = hierarchy.equals(COMPOSITE)
                ? visible.stream().map(Device::number)
                : visible.stream().flatMap(card -> tiles(card, all));
        return Map.of(LEVEL_ZERO, list(numbers), HIERARCHY, hierarchy);
    }

    /** A card that berth could not read still has its number, and is taken to be like this one. */
    static Stream<Integer> tiles(Device card, List<Device> all) {
        List<Device> before =
                all.stream().filter(other -> other.number() < card.number()).toList();
        int first = before.stream().mapToInt(Device::tiles).sum() + (card.number() - before.size()) * card.tiles();
        return IntStream.range(first, first + card.tiles()).boxed();
    }

    private static String list(Stream<?> entries) {
        return entries.map(String::valueOf).collect(joining(","));
    }
}
