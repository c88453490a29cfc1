package berth.device;

import java.time.Instant;
import java.util.Map;

/**
 * One vendor's new readings, by device id. A device that has none here is another vendor's.
 *
 * @param inventory of all vendors
 */
public record Sweep(Instant taken, Inventory inventory, Map<String, Reading> readings) {
    public Sweep {
        readings = Map.copyOf(readings);
    }
}
