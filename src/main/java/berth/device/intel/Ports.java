package berth.device.intel;

import berth.device.Counter;
import berth.device.Library.Buffer;
import berth.device.Metric;
import berth.device.intel.Zes.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A card's Xe Link ports. */
final class Ports {
    private static final int HEALTHY = 1;
    private static final int DEGRADED = 2;

    private record Address(int fabric, int attachment, byte number) {
        static Address at(Buffer structure, long offset) {
            return new Address(
                    structure.i32(offset), structure.i32(offset + 4), structure.bytes(offset + 8, 1)[0]);
        }
    }

    private record Port(
            long handle, int tile, Address address, Address remote, int lanes, Counter received, Counter sent) {}

    private record End(String card, int tile) {}

    private final Zes zes;
    private final int count;
    private final List<Port> working = new ArrayList<>();

    Ports(Zes zes, long device) {
        this.zes = zes;
        List<Long> handles = zes.handles("zesDeviceEnumFabricPorts", device);
        count = handles.size();
        for (long handle : handles) {
            Optional<Buffer> properties = zes.ask(Query.PORT, handle);
            Optional<Buffer> state = zes.ask(Query.PORT_STATE, handle)
                    .filter(found -> found.i32(16) == HEALTHY || found.i32(16) == DEGRADED);
            if (properties.isPresent() && state.isPresent()) {
                working.add(new Port(
                        handle,
                        Zes.tile(properties.get(), 272),
                        Address.at(properties.get(), 280),
                        Address.at(state.get(), 28),
                        Math.max(0, state.get().i32(48)),
                        new Counter(Long.SIZE),
                        new Counter(Long.SIZE)));
            }
        }
    }

    /** One for each working port whose other end is on one of these cards, which are by bus id. */
    static List<XeLink> links(Map<String, Ports> cards) {
        var ends = new HashMap<Address, End>();
        cards.forEach((card, ports) ->
                ports.working.forEach(port -> ends.put(port.address, new End(card, Math.max(0, port.tile)))));
        var links = new ArrayList<XeLink>();
        cards.forEach((card, ports) -> {
            for (Port port : ports.working) {
                End peer = ends.get(port.remote);
                if (peer != null) {
                    links.add(new XeLink(card, Math.max(0, port.tile), peer.card, peer.tile, port.lanes));
                }
            }
        });
        return links;
    }

    int count() {
        return count;
    }

    void read(Set<Metric> wanted, Tally tally) {
        if (!wanted.contains(Metric.LINK_THROUGHPUT)) {
            return;
        }
        for (Port port : working) {
            zes.ask(Query.PORT_TRAFFIC, port.handle).ifPresent(traffic -> {
                Optional<Double> in = port.received.rate(traffic.i64(8), traffic.i64(0));
                Optional<Double> out = port.sent.rate(traffic.i64(16), traffic.i64(0));
                if (in.isPresent() && out.isPresent()) {
                    tally.add(
                            port.tile,
                            Metric.LINK_THROUGHPUT,
                            (in.get() + out.get()) * Sensors.MICROSECONDS_PER_SECOND);
                }
            });
        }
    }
}
