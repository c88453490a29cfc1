package berth.device.amd;

import berth.device.KernelFiles;
import berth.model.Memory;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One of AMD's PCI devices: a card, or one die of an MI250. Its partitions, if any, are {@link Kfd}'s to tell.
 *
 * @param node its number in KFD's topology, if the source has that
 * @param architecture such as "gfx90a"
 * @param xgmiPeers their bus ids
 */
@RecordBuilder
record Gpu(
        String busId,
        @Nullable Long uniqueId,
        @Nullable String name,
        @Nullable Memory memory,
        @Nullable Integer node,
        @Nullable String architecture,
        List<String> xgmiPeers,
        Map<String, String> properties)
        implements GpuBuilder.With {

    static Gpu of(
            String busId,
            Optional<Long> uniqueId,
            Optional<String> name,
            Optional<? extends Number> memoryBytes,
            Optional<String> serial,
            Optional<String> vbios) {
        var properties = new LinkedHashMap<String, String>();
        serial.ifPresent(value -> properties.put("Serial number", value));
        vbios.ifPresent(value -> properties.put("VBIOS", value));
        return new Gpu(
                busId,
                uniqueId.filter(id -> id != 0).orElse(null),
                name.orElse(null),
                memoryBytes
                        .map(Number::longValue)
                        .filter(bytes -> bytes > 0)
                        .map(Memory::ofBytes)
                        .orElse(null),
                null,
                null,
                List.of(),
                properties);
    }

    /** With or without "0x". */
    static Optional<Long> hexadecimal(String text) {
        return Optional.of(text.replaceFirst("^0x", ""))
                .filter(digits -> digits.matches("\\p{XDigit}{1,16}"))
                .map(digits -> Long.parseUnsignedLong(digits, 16));
    }

    /**
     * The bus id of the GPU at an address in the kernel's packed form. A partition has its own number where the
     * function would be, so that is dropped.
     */
    static String busIdAt(long domain, long location) {
        return KernelFiles.busId(domain, location >> 8 & 0xff, location >> 3 & 0x1f, 0);
    }

    /** Likewise, for an address as it is printed. */
    static Optional<String> busIdOf(String address) {
        return KernelFiles.busId(address).map(busId -> busId.replaceFirst(".$", "0"));
    }
}
