package berth.device.intel;

import berth.device.PrintedValues;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What Sysman and XPU Manager both tell of a card.
 *
 * @param product its PCI device id
 * @param uuid as XPU Manager writes it, last byte first
 */
record Gpu(
        String busId,
        String name,
        int product,
        boolean integrated,
        int tiles,
        @Nullable String uuid,
        @Nullable String serial,
        @Nullable Long memoryBytes,
        @Nullable String driver,
        Map<String, String> properties) {

    static final int MOST_TILES = 16;

    /** The driver writes "unknown" for what it may not read. */
    static Optional<String> known(String text) {
        return PrintedValues.text(text).filter(value -> !value.equalsIgnoreCase("unknown"));
    }

    /**
     * What stays with the card when a fabric moves it. A driver that cannot read the chip's own UUID makes one up from
     * the vendor's id, the product and the PCI address.
     */
    Optional<String> lastingName() {
        return Optional.ofNullable(uuid)
                .filter(text -> !text.matches("[-0]*|.*%04x(0000)?8086".formatted(product)))
                .or(() -> Optional.ofNullable(serial).filter(text -> !text.matches("(0x)?0*")));
    }
}
