package berth.device.nvidia;

import berth.device.Card;
import berth.device.Inventory;
import berth.device.KernelFiles;
import berth.device.ModelNames;
import berth.device.Reading;
import berth.model.Device;
import berth.model.Fabric;
import berth.model.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns the driver's list into devices, under the numbers that CUDA gives them with {@code
 * CUDA_DEVICE_ORDER=PCI_BUS_ID}.
 *
 * <p>Nothing says whether CUDA still counts a GPU that does not answer, and a wrong number could give one GPU to two
 * jobs. So the GPUs after such a one get no number, and jobs know them by UUID, which is right either way.
 */
final class Census {
    private static final int NO_NUMBER = -1;

    private final Source.Listing listing;
    private final String source;
    private final DriverFiles files;
    private final List<Gpu> gpus;
    private final List<Card> cards = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final Map<String, Reading> unreadable = new HashMap<>();

    Census(Source.Listing listing, String source, DriverFiles files) {
        this.listing = listing;
        this.source = source;
        this.files = files;
        List<Gpu> listed = listing.slots().stream()
                .filter(Gpu.class::isInstance)
                .map(Gpu.class::cast)
                .toList();
        gpus = listed.stream()
                .sorted(Comparator.comparing(Gpu::busId, KernelFiles.NATURAL_ORDER))
                .toList();
        // A silent GPU's place on the bus can be told from its place in the list only if the list follows the bus.
        count(listed.equals(gpus) || listing.slots().stream().noneMatch(Slot.Unreadable.class::isInstance));
    }

    Inventory inventory() {
        return new Inventory(cards, notes);
    }

    /** The lasting readings of those that did not answer. */
    Map<String, Reading> unreadable() {
        return unreadable;
    }

    private void count(boolean placesAreKnown) {
        List<Slot> slots = listing.slots();
        Iterator<Gpu> inBusOrder = gpus.iterator();
        int number = 0;
        int denied = 0;
        for (int place = 0; place < slots.size(); place++) {
            switch (slots.get(place)) {
                case Gpu _ -> add(inBusOrder.next(), placesAreKnown && unreadable.isEmpty() ? number++ : NO_NUMBER);
                case Slot.Unreadable(String fault) -> addUnreadable(place, fault);
                case Slot.Denied _ -> denied++;
            }
        }
        if (denied > 0) {
            notes.add("left out: " + Text.count(denied, "NVIDIA GPU") + " that this user may not open");
        }
        if (cards.stream().anyMatch(this::isKnownOnlyByUuid)) {
            notes.add("CUDA's numbers are in doubt while a GPU does not answer, so CUDA_VISIBLE_DEVICES has UUIDs for"
                    + " the GPUs after it; if CUDA cannot start at all, the machine needs a reboot");
        }
    }

    private boolean isKnownOnlyByUuid(Card card) {
        return card.device().number() == NO_NUMBER && card.parent() == null && !unreadable.containsKey(card.id());
    }

    private void add(Gpu gpu, int number) {
        if (gpu.instances() == null) {
            cards.add(whole(gpu, number));
        } else if (gpu.instances().isEmpty()) {
            notes.add("the %s at %s is left out: MIG is on, but it has no instance that this user may open"
                            .formatted(gpu.name(), gpu.busId())
                    + "; root can make some with: nvidia-smi mig -cgi PROFILE -C");
        } else {
            gpu.instances().forEach(instance -> cards.add(part(gpu, instance, number)));
        }
    }

    private Card whole(Gpu gpu, int number) {
        List<Card.Link> links = gpus.stream()
                .filter(peer -> !peer.equals(gpu) && peer.instances() == null && gpu.nvlinksTo(peer) > 0)
                .map(peer -> new Card.Link(peer.uuid(), Fabric.NVLINK, gpu.nvlinksTo(peer), null, null))
                .toList();
        String model = ModelNames.shortName(gpu.name());
        Device device = device(gpu.uuid(), ModelNames.type(gpu.name()), number)
                .withMemory(gpu.memory())
                .withCapability(gpu.capability())
                .withFeatures(links.isEmpty() ? List.of(model) : List.of(model, "nvlink"));
        return card(device, gpu.name(), gpu.busId())
                .withSharesHostMemory(gpu.sharesHostMemory())
                .withLinks(links)
                .withFiles(files.of(gpu))
                .withProperties(gpu.properties());
    }

    /** Its type is its profile alone, so that a job that asks for an "a100" gets a whole one. */
    private Card part(Gpu gpu, Gpu.Instance instance, int number) {
        Device device = device(instance.uuid(), instance.profile(), number)
                .withMemory(instance.memory())
                .withCapability(gpu.capability())
                .withFeatures(List.of(ModelNames.shortName(gpu.name()), "mig"));
        var properties = new LinkedHashMap<String, String>();
        properties.put("GPU instance", String.valueOf(instance.gpuInstance()));
        properties.put("Compute instance", String.valueOf(instance.computeInstance()));
        if (instance.multiprocessors() != null) {
            properties.put("Multiprocessors", instance.multiprocessors().toString());
        }
        properties.putAll(gpu.properties());
        return card(device, gpu.name() + " MIG " + instance.profile(), gpu.busId())
                .withParent(gpu.uuid())
                .withFiles(files.of(gpu, instance))
                .withProperties(properties);
    }

    /** It is listed all the same, so that its fault is seen and the others keep their indices. */
    private void addUnreadable(int place, String fault) {
        Optional<DriverFiles.Entry> entry = Optional.of(files.entries())
                .filter(all -> all.size() == listing.slots().size())
                .map(all -> all.get(place))
                .filter(found -> gpus.stream().noneMatch(gpu -> gpu.busId().equals(found.busId())));
        String id = entry.map(DriverFiles.Entry::uuid).orElse(Card.unreadableId("nvidia", place));
        Optional<String> model = entry.map(DriverFiles.Entry::model);
        Device device = device(id, model.map(ModelNames::type).orElse(null), NO_NUMBER);
        cards.add(card(
                device,
                model.orElse("NVIDIA GPU"),
                entry.map(DriverFiles.Entry::busId).orElse(null)));
        unreadable.put(id, Reading.faulty(id, fault));
    }

    private Device device(String id, @Nullable String type, int number) {
        return Device.of(id, cards.size(), type, Device.Maker.NVIDIA).withNumber(number);
    }

    private Card card(Device device, String model, @Nullable String busId) {
        return Card.of(device, model, source).withBusId(busId).withDriver(listing.driver());
    }
}
