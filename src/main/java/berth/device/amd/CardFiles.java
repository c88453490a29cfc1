package berth.device.amd;

import berth.device.KernelFiles;
import berth.device.Metric;
import berth.device.MetricValues;
import berth.device.PrintedValues;
import berth.os.Disk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The amdgpu driver's folder for one GPU, such as /sys/class/drm/card0/device. */
record CardFiles(Path root, Path folder) {
    /** By bus id. A partition's card has a folder with no PCI address, and is left out. */
    static Map<String, CardFiles> all(Path root) {
        var found = new TreeMap<String, CardFiles>(KernelFiles.NATURAL_ORDER);
        for (Path card : KernelFiles.list(root.resolve("sys/class/drm"), "card\\d+")) {
            var files = new CardFiles(root, card.resolve("device"));
            if (files.value("uevent", "DRIVER=").equals(Optional.of("amdgpu"))) {
                files.value("uevent", "PCI_SLOT_NAME=")
                        .flatMap(Gpu::busIdOf)
                        .ifPresent(busId -> found.putIfAbsent(busId, files));
            }
        }
        return found;
    }

    Gpu describe(String busId) {
        return Gpu.of(
                busId,
                text("unique_id").flatMap(Gpu::hexadecimal),
                Optional.empty(),
                number("mem_info_vram_total"),
                text("serial_number"),
                text("vbios_version"));
    }

    /** What the board calls itself, or else what libdrm calls its chip. */
    Optional<String> model() {
        return text("product_name")
                .or(() -> text("device")
                        .flatMap(device -> text("revision").flatMap(revision -> marketName(device, revision))));
    }

    List<String> deviceFiles() {
        return KernelFiles.driFiles(folder);
    }

    Map<Metric, Double> read() {
        var values = new MetricValues();
        values.put(Metric.UTILISATION, number("gpu_busy_percent"));
        values.put(Metric.MEMORY_BANDWIDTH, number("mem_busy_percent"));
        values.put(Metric.MEMORY_TOTAL, number("mem_info_vram_total"));
        values.put(Metric.MEMORY_USED, number("mem_info_vram_used"));
        hwmon().ifPresent(hwmon -> putSensors(values, hwmon));
        putErrors(values, "umc", Metric.MEMORY_ERRORS_CORRECTED, Metric.MEMORY_ERRORS_UNCORRECTED);
        putErrors(values, "gfx", Metric.CACHE_ERRORS_CORRECTED, Metric.CACHE_ERRORS_UNCORRECTED);
        putClockAndLink(values);
        return values.map();
    }

    void putClockAndLink(MetricValues values) {
        values.putParts(
                Metric.FREQUENCY, hwmon().flatMap(hwmon -> KernelFiles.number(hwmon.resolve("freq1_input"))), 1e6);
        values.put(Metric.PCIE_WIDTH, number("current_link_width"));
        values.put(Metric.PCIE_FULL_WIDTH, number("max_link_width"));
    }

    /** Sensor 1 is at the edge, 2 at the hottest spot, and 3 in the memory. An MI300 lacks the first. */
    private static void putSensors(MetricValues values, Path hwmon) {
        Function<String, Optional<Double>> sensor = name -> KernelFiles.number(hwmon.resolve(name));
        values.putParts(Metric.POWER, sensor.apply("power1_average").or(() -> sensor.apply("power1_input")), 1e6);
        values.putParts(Metric.POWER_CAP, sensor.apply("power1_cap"), 1e6);
        String chip = Files.exists(hwmon.resolve("temp1_input")) ? "temp1" : "temp2";
        values.putParts(Metric.TEMPERATURE, sensor.apply(chip + "_input"), 1000);
        values.putParts(Metric.TEMPERATURE_LIMIT, sensor.apply(chip + "_crit"), 1000);
        values.putParts(Metric.MEMORY_TEMPERATURE, sensor.apply("temp3_input"), 1000);
    }

    private void putErrors(MetricValues values, String block, Metric corrected, Metric uncorrected) {
        // Each read asks the firmware, so the file is read once.
        String counts = text("ras/" + block + "_err_count").orElse("");
        values.put(corrected, after("ce:", counts).flatMap(PrintedValues::number));
        values.put(uncorrected, after("ue:", counts).flatMap(PrintedValues::number));
    }

    private Optional<String> marketName(String device, String revision) {
        String key = (device + ",\t" + revision + ",").replace("0x", "").toUpperCase(Locale.ROOT);
        return Stream.of("opt/amdgpu", "usr")
                .flatMap(prefix -> Disk.read(root.resolve(prefix + "/share/libdrm/amdgpu.ids")).stream())
                .flatMap(table -> after(key, table).stream())
                .findFirst();
    }

    private Optional<Path> hwmon() {
        return KernelFiles.list(folder.resolve("hwmon"), "hwmon\\d+").stream().findFirst();
    }

    private Optional<String> value(String file, String key) {
        return text(file).flatMap(lines -> after(key, lines));
    }

    private static Optional<String> after(String key, String lines) {
        return lines.lines()
                .filter(line -> line.startsWith(key))
                .findFirst()
                .map(line -> line.substring(key.length()).strip());
    }

    private Optional<String> text(String file) {
        return Disk.read(folder.resolve(file)).flatMap(PrintedValues::text);
    }

    private Optional<Double> number(String file) {
        return KernelFiles.number(folder.resolve(file));
    }
}
