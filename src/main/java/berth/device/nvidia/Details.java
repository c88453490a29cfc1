package berth.device.nvidia;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The facts that are only shown, under the same names from either source. Clocks are in MHz, and caps in watts. */
record Details(
        Optional<String> serial,
        Optional<String> partNumber,
        Optional<String> vbios,
        Optional<String> cuda,
        Optional<String> computeMode,
        Optional<Boolean> persistence,
        Optional<Boolean> ecc,
        Optional<Integer> pcieGeneration,
        Optional<Integer> topClock,
        Optional<Integer> topMemoryClock,
        Optional<Integer> defaultCap,
        Optional<Integer> lowestCap,
        Optional<Integer> highestCap) {

    Map<String, String> properties() {
        var properties = new LinkedHashMap<String, String>();
        serial.ifPresent(value -> properties.put("Serial number", value));
        partNumber.ifPresent(value -> properties.put("Part number", value));
        vbios.ifPresent(value -> properties.put("VBIOS", value));
        cuda.ifPresent(value -> properties.put("Newest CUDA", value));
        computeMode.ifPresent(value -> properties.put("Compute mode", value));
        persistence.ifPresent(on -> properties.put("Persistence mode", on ? "on" : "off"));
        ecc.ifPresent(on -> properties.put("ECC", on ? "on" : "off"));
        pcieGeneration.ifPresent(value -> properties.put("PCIe generation", value.toString()));
        topClock.ifPresent(value -> properties.put("Top clock", value + " MHz"));
        topMemoryClock.ifPresent(value -> properties.put("Top memory clock", value + " MHz"));
        defaultCap.ifPresent(value -> properties.put("Default power cap", value + " W"));
        lowestCap.ifPresent(value -> properties.put("Lowest power cap", value + " W"));
        highestCap.ifPresent(value -> properties.put("Highest power cap", value + " W"));
        return properties;
    }
}
