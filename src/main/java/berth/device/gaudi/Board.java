package berth.device.gaudi;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What HLML and hl-smi both tell of a card.
 *
 * @param name such as "HL-225"
 * @param meshed whether its ports to the other cards on its baseboard are known to be up
 */
record Board(
        String uuid,
        String name,
        @Nullable String busId,
        @Nullable Integer module,
        @Nullable Long memoryBytes,
        @Nullable String driver,
        boolean meshed,
        Map<String, String> properties) {}
