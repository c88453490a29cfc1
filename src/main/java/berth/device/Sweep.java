package berth.device;

import java.time.Instant;
import java.util.Map;

/** Every device's reading, from one round of the probes. {@code readings} is by device id. */
public record Sweep(Instant taken, Inventory inventory, Map<String, Reading> readings) {
    public Sweep {
        readings = Map.copyOf(readings);
    }
}
