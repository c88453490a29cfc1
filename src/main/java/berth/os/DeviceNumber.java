package berth.os;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** What the kernel knows a character device by, whichever file names it. */
public record DeviceNumber(int major, int minor) {
    private static final int KIND_BITS = 0xf000;
    private static final int CHARACTER_DEVICE = 0x2000;

    /** Empty if the file is absent, or of another kind. */
    public static Optional<DeviceNumber> of(Path file) {
        try {
            Map<String, Object> facts = Files.readAttributes(file, "unix:mode,rdev");
            return facts.get("mode") instanceof Integer mode
                            && (mode & KIND_BITS) == CHARACTER_DEVICE
                            && facts.get("rdev") instanceof Long packed
                    ? Optional.of(new DeviceNumber(
                            (int) (packed >> 8 & 0xfff), (int) ((packed & 0xff) | (packed >> 12 & 0xfff00))))
                    : Optional.empty();
        } catch (IOException absent) {
            return Optional.empty();
        }
    }
}
