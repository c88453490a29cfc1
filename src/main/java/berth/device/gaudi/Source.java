package berth.device.gaudi;

import berth.device.Metric;
import berth.device.Reading;
import java.util.List;
import java.util.Set;

/** A way to ask the driver. */
interface Source {
    /** The notes say why any card is missing. */
    record Listing(List<Board> boards, List<String> notes) {
        static Listing none(String why) {
            return new Listing(List.of(), List.of("Gaudi cards cannot be used: " + why));
        }
    }

    String name();

    Listing list();

    /** One for each of the cards, which go by their UUIDs. It has the memory in use whether wanted or not. */
    List<Reading> read(List<String> uuids, Set<Metric> wanted);
}
