package berth.pin;

import static berth.pin.DeviceMasks.CUDA;
import static berth.pin.DeviceMasks.CUDA_ORDER;
import static berth.pin.DeviceMasks.HIP;
import static berth.pin.DeviceMasks.LEVEL_ZERO;
import static berth.pin.DeviceMasks.MODULE;
import static berth.pin.DeviceMasks.MODULES;
import static berth.pin.DeviceMasks.OPENCL;
import static berth.pin.DeviceMasks.ROCR;
import static java.util.Objects.requireNonNull;

import berth.model.Device;
import berth.model.Text;
import berth.model.Topology;
import berth.model.Topology.Slot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A mask that lists whole devices. A rank gets one of its entries exactly as it was written, so it stays within the
 * job even where berth mistakes which device an entry means.
 */
final class ListedDevices implements VisibleDevices {
    private static final Pattern ENTRY = Pattern.compile("\\d{1,3}(\\.\\d{1,2})?|(GPU|MIG)-[\\w/-]+");

    private final Device.Maker maker;
    private final Map<String, String> environment;
    private final List<Device> found;
    private final Map<Device, String> entries = new LinkedHashMap<>();
    private final List<String> notes = new ArrayList<>();
    private final Topology topology;

    /** {@code found} are the maker's devices that can be opened. */
    ListedDevices(
            Topology node, Device.Maker maker, List<Device> found, SlurmGrant grant, Map<String, String> environment) {
        this.maker = maker;
        this.found = found;
        this.environment = environment;
        List<String> listed = listed();
        if (listed.stream().allMatch(entry -> resolve(entry).isPresent()) && !isOrderInDoubt()) {
            listed.forEach(entry -> entries.putIfAbsent(resolve(entry).orElseThrow(), entry));
            entries.keySet().retainAll(grant.within(List.copyOf(entries.keySet())));
            this.topology = node;
        } else {
            this.topology = node.withSlots(assumeDevices(listed, node));
        }
    }

    @Override
    public List<Cell> cells(Cell.Kind kind) {
        return Cell.of(List.copyOf(entries.keySet()), Cell.Kind.DEVICE);
    }

    @Override
    public Cell.Kind unit() {
        return Cell.Kind.DEVICE;
    }

    @Override
    public Map<String, String> masks(Cell cell) {
        String entry = requireNonNull(entries.get(cell.device()));
        var masks = new LinkedHashMap<>(Map.of(variable(), entry));
        switch (maker) {
            case NVIDIA, INTEL -> {
                // Slurm gives every maker's variable the same list, unless it is told the maker.
                Stream.of(LEVEL_ZERO, ROCR, OPENCL)
                        .filter(twin -> environment.containsKey(twin)
                                && environment.get(twin).equals(environment.get(variable())))
                        .forEach(twin -> masks.put(twin, entry));
                if (maker == Device.Maker.NVIDIA && !environment.containsKey(CUDA)) {
                    masks.put(CUDA_ORDER, "PCI_BUS_ID");
                }
            }
            // These count among what ROCr leaves.
            case AMD ->
                Stream.of(HIP, CUDA, OPENCL)
                        .filter(name -> name.equals(HIP) || environment.containsKey(name))
                        .forEach(name -> masks.put(name, "0"));
            case GAUDI -> masks.put(MODULE, entry);
        }
        return masks;
    }

    @Override
    public String variable() {
        return switch (maker) {
            case NVIDIA -> CUDA;
            case INTEL -> LEVEL_ZERO;
            case AMD -> ROCR;
            case GAUDI -> MODULES;
        };
    }

    @Override
    public List<String> spellings() {
        return List.of(environment.getOrDefault(variable(), String.join(",", entries.values())));
    }

    @Override
    public Topology topology() {
        return topology;
    }

    @Override
    public List<String> notes() {
        return notes;
    }

    private List<String> listed() {
        String module = maker == Device.Maker.GAUDI ? environment.getOrDefault(MODULE, "") : "";
        String mask = module.isEmpty() ? environment.get(variable()) : module;
        String filter = maker == Device.Maker.AMD ? environment.get(environment.containsKey(HIP) ? HIP : CUDA) : null;
        if (mask == null && found.isEmpty()) {
            return filter == null ? List.of() : valid(filter);
        }
        List<String> all = mask == null
                ? found.stream()
                        .map(device -> device.isMigInstance() || device.number() < 0
                                ? device.id()
                                : String.valueOf(device.number()))
                        .toList()
                : valid(mask);
        // The same list twice is Slurm's doing, and means those devices, though HIP would find none of "2,3" in "2,3".
        return filter == null || filter.equals(mask) ? all : filtered(all, filter);
    }

    /** The runtimes stop at the first entry that they cannot use. */
    private List<String> valid(String mask) {
        return Text.split(mask, ',').stream()
                .map(String::strip)
                .takeWhile(entry -> ENTRY.matcher(entry).matches() && mayExist(entry))
                .distinct()
                .toList();
    }

    private boolean mayExist(String entry) {
        return found.isEmpty()
                || resolve(entry).isPresent()
                || entry.startsWith("MIG-")
                || (entry.startsWith("GPU-")
                        && found.stream().anyMatch(device -> !device.id().startsWith("GPU-")));
    }

    private List<String> filtered(List<String> all, String filter) {
        return Text.split(filter, ',').stream()
                .map(String::strip)
                .map(entry -> entry.matches("\\d{1,3}")
                        ? all.stream().skip(Integer.parseInt(entry)).findFirst()
                        : resolve(entry)
                                .flatMap(named -> all.stream()
                                        .filter(each -> resolve(each).equals(Optional.of(named)))
                                        .findFirst()))
                .takeWhile(Optional::isPresent)
                .flatMap(Optional::stream)
                .toList();
    }

    /** By its number, its id, or a part of its id that no other starts with. */
    private Optional<Device> resolve(String entry) {
        List<Device> named = found.stream()
                .filter(device -> entry.matches("\\d{1,3}")
                        ? device.number() == Integer.parseInt(entry)
                        : device.id().regionMatches(true, 0, entry, 0, entry.length()))
                .toList();
        return named.size() == 1 ? Optional.of(named.getFirst()) : Optional.empty();
    }

    /** By default CUDA counts the fastest GPUs first, and only those that are alike in PCI order. */
    private boolean isOrderInDoubt() {
        return maker == Device.Maker.NVIDIA
                && environment.getOrDefault(CUDA, "").matches("\\d.*")
                && !environment.getOrDefault(CUDA_ORDER, "").equals("PCI_BUS_ID")
                && found.stream().map(Device::type).distinct().count() > 1;
    }

    /** Takes each entry for a device, counted in the mask's order. Where all GPUs are in one domain, so is it. */
    private List<Slot> assumeDevices(List<String> listed, Topology node) {
        List<Slot> homes = found.stream()
                .map(device -> new Slot(node.slot(device.index()).domain(), List.of(), List.of()))
                .distinct()
                .toList();
        var slots = new ArrayList<Slot>();
        for (String entry : listed) {
            entries.put(Device.of(entry, slots.size(), null, maker), entry);
            slots.add(resolve(entry.replaceFirst("^MIG-(GPU-[^/]+)/.*", "$1"))
                    .filter(_ -> !isOrderInDoubt())
                    .map(device -> node.slot(device.index()))
                    .orElse(homes.size() == 1 ? homes.getFirst() : Slot.UNKNOWN));
        }
        if (isOrderInDoubt()) {
            notes.add("The GPUs differ, so CUDA's numbers tell where they are only with CUDA_DEVICE_ORDER=PCI_BUS_ID.");
        } else if (!listed.isEmpty()) {
            notes.add("The kernel does not show what " + variable() + " names, so devices are counted in its order.");
        }
        return slots;
    }
}
