package berth.pin;

import berth.model.Device;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a rank computes on.
 *
 * @param tile its number within the device; null for the whole device
 */
public record Cell(Device device, @Nullable Integer tile) {
    public enum Kind {
        DEVICE,
        TILE
    }

    /** In the devices' order. A device that has no tiles is one cell of either kind. */
    public static List<Cell> of(List<Device> devices, Kind kind) {
        return devices.stream()
                .flatMap(device -> kind == Kind.TILE && device.tiles() > 1
                        ? IntStream.range(0, device.tiles()).mapToObj(tile -> new Cell(device, tile))
                        : Stream.of(new Cell(device, null)))
                .toList();
    }

    /** A device's index, or a tile's place among all those of the node's devices, if they are alike. */
    public int number() {
        return tile == null ? device.index() : device.index() * device.tiles() + tile;
    }
}
