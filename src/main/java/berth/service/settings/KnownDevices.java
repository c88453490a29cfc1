package berth.service.settings;

import berth.device.Card;
import berth.device.Inventory;
import berth.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The devices that the last service found, so that they do not vanish if their driver fails the next one. */
final class KnownDevices {
    private static final int VERSION = 1;

    private record Stored(int version, List<Card> cards) {}

    private final Path file;
    private @Nullable List<Card> stored;

    KnownDevices(Path file) {
        this.file = file;
    }

    /** Empty if there is no file that this version can read. They are then simply found again. */
    Optional<Inventory> load() {
        try {
            Stored found = Json.read(Files.readAllBytes(file), Stored.class);
            stored = found.version == VERSION ? found.cards : null;
        } catch (IOException | RuntimeException unreadable) {
            stored = null;
        }
        return Optional.ofNullable(stored).map(cards -> new Inventory(cards, List.of()));
    }

    void keep(Inventory inventory) {
        if (inventory.cards().equals(stored) || (stored == null && inventory.equals(Inventory.EMPTY))) {
            return;
        }
        stored = inventory.cards();
        try {
            Path partial = Files.write(file.resolveSibling("devices.partial"), Json.write(new Stored(VERSION, stored)));
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException diskFull) {
            // The next service does without.
        }
    }
}
