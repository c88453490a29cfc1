package berth.device;

import berth.model.Device;
import berth.model.Fabric;
import berth.model.Topology;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What does not change about one device.
 *
 * @param busId as sysfs writes it: "0000:3b:00.0"
 * @param source the library, command or folder that it is read through
 * @param parent the id of the GPU that it is a part of, if it is a MIG instance
 * @param integrated whether it is a processor's own graphics, which is not scheduled beside a real accelerator
 * @param files the device files that only its holder needs
 * @param properties whatever else the vendor tells, in the order in which to show it
 */
@RecordBuilder
public record Card(
        Device device,
        String model,
        @Nullable String busId,
        @Nullable String driver,
        String source,
        @Nullable String parent,
        boolean sharesHostMemory,
        boolean integrated,
        Locality locality,
        List<Link> links,
        List<String> files,
        Map<String, String> properties)
        implements CardBuilder.With {
    private static final String UNREADABLE = "-unreadable-";

    /**
     * Where it is plugged in. Vendors leave this to the probe, which reads it from sysfs.
     *
     * @param cpus those nearest to it
     * @param bridges from its PCI root ("pci0000:3a") down to the last bridge above it
     */
    public record Locality(@Nullable Integer numaNode, List<Integer> cpus, List<String> bridges) {
        public static final Locality UNKNOWN = new Locality(null, List.of(), List.of());

        public Locality {
            cpus = List.copyOf(cpus);
            bridges = List.copyOf(bridges);
        }

        public Topology.Slot slot(List<Topology.Link> links) {
            return new Topology.Slot(numaNode, bridges, links);
        }
    }

    /**
     * A working connection to another device, other than by PCIe. The tiles are null for a link of whole cards.
     *
     * @param width how many NVLinks, XGMI links or Xe Link lanes; null if that is not known
     */
    public record Link(
            String peer,
            Fabric kind,
            @Nullable Integer width,
            @Nullable Integer tile,
            @Nullable Integer peerTile) {}

    public Card {
        links = List.copyOf(links);
        files = List.copyOf(files);
        properties = Collections.unmodifiableMap(new LinkedHashMap<>(properties));
    }

    public static Card of(Device device, String model, String source) {
        return new Card(
                device,
                model,
                null,
                null,
                source,
                null,
                false,
                false,
                Locality.UNKNOWN,
                List.of(),
                List.of(),
                Map.of());
    }

    /** For a device of which its driver can tell only that it is there, at this position in its list. */
    public static String unreadableId(String maker, int position) {
        return maker + UNREADABLE + position;
    }

    boolean hasUnreadableId() {
        return id().contains(UNREADABLE);
    }

    public String id() {
        return device.id();
    }

    public List<Link> linksTo(Card other) {
        return links.stream().filter(link -> link.peer.equals(other.id())).toList();
    }
}
