package berth.device.nvidia;

import berth.device.KernelFiles;
import berth.device.Metric;
import berth.device.MetricValues;
import berth.device.Reading;
import berth.model.Memory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One GPU's part of {@code nvidia-smi -q -x}, under the tags of drivers 470 to 590. */
record SmiReport(Xml gpu) {
    private static final String POWER = "(gpu_)?power_readings/";
    private static final double MIB = 1 << 20;

    /** By UUID. */
    static Map<String, SmiReport> of(Xml log) {
        var reports = new HashMap<String, SmiReport>();
        log.all("gpu").forEach(gpu -> gpu.text("uuid").ifPresent(uuid -> reports.put(uuid, new SmiReport(gpu))));
        return reports;
    }

    Optional<String> busId() {
        return gpu.text("pci/pci_bus_id").flatMap(KernelFiles::busId);
    }

    boolean isSplit() {
        return gpu.says("mig_mode/current_mig", "Enabled");
    }

    /** The report has no instance's UUID or profile, which come from the list. */
    Optional<Gpu> describe(
            SmiList.Entry listed, @Nullable Integer capability, Map<String, Integer> nvlinks, Optional<String> cuda) {
        List<Gpu.Instance> instances = listed.instances().stream()
                .flatMap(entry -> instance(entry.index()).map(found -> describe(entry, found)).stream())
                .toList();
        return busId().map(busId -> new Gpu(
                listed.uuid(),
                listed.name(),
                busId,
                gpu.integer("minor_number").orElse(null),
                capability,
                memory(gpu).orElse(null),
                gpu.text("fb_memory_usage/total").isEmpty() && !isSplit(),
                isSplit() ? instances : null,
                nvlinks,
                details(cuda).properties()));
    }

    /** What {@link SmiQuery} cannot ask every driver for. */
    Map<Metric, Double> values() {
        var values = new MetricValues();
        values.put(Metric.PCIE_READ, gpu.number("pci/rx_util").map(rate -> rate * 1024));
        values.put(Metric.PCIE_WRITE, gpu.number("pci/tx_util").map(rate -> rate * 1024));
        values.put(Metric.ENCODER_ENGINES, gpu.number("utilization/encoder_util"));
        values.put(Metric.DECODER_ENGINES, gpu.number("utilization/decoder_util"));
        return values.map();
    }

    /** Newer GPUs give it as a margin, on a scale that falls as they heat up. */
    Optional<Double> temperatureLimit() {
        return gpu.number("temperature/gpu_temp_slow_threshold")
                .or(() -> gpu.number("temperature/gpu_temp")
                        .flatMap(
                                now -> gpu.number("temperature/gpu_temp_tlimit").map(margin -> now + margin))
                        .flatMap(zero -> gpu.number("temperature/gpu_temp_slow_tlimit_threshold")
                                .map(slow -> zero - slow)));
    }

    List<String> faults() {
        var faults = new ArrayList<String>();
        Conditions.remapping(
                        gpu.integer("remapped_rows/remapped_row_unc").orElse(0) > 0,
                        gpu.says("remapped_rows/remapped_row_pending", "Yes"),
                        gpu.says("remapped_rows/remapped_row_failure", "Yes"))
                .ifPresent(faults::add);
        String recovery = gpu.text("gpu_recovery_action").orElse("None");
        if (recovery.contains("Reboot")) {
            faults.add(Conditions.NEEDS_REBOOT);
        } else if (recovery.matches(".*(Reset|Drain).*") || gpu.says("gpu_reset_status/reset_required", "Yes")) {
            faults.add(Conditions.NEEDS_RESET);
        }
        if (gpu.says("compute_mode", "Prohibited")) {
            faults.add(Conditions.PROHIBITED);
        }
        return faults;
    }

    List<Reading.Client> clients() {
        return clients(_ -> true);
    }

    Reading read(Gpu.Instance instance) {
        Predicate<Xml> isItsOwn = part -> part.integer("gpu_instance_id").equals(Optional.of(instance.gpuInstance()))
                && part.integer("compute_instance_id").equals(Optional.of(instance.computeInstance()));
        return gpu.all("mig_devices/mig_device").stream()
                .filter(isItsOwn)
                .findFirst()
                .map(found -> {
                    var values = new MetricValues();
                    values.put(
                            Metric.MEMORY_TOTAL,
                            found.number("fb_memory_usage/total").map(size -> size * MIB));
                    values.put(
                            Metric.MEMORY_USED,
                            found.number("fb_memory_usage/used").map(size -> size * MIB));
                    return Reading.of(instance.uuid(), values.map())
                            .withClientsKnown(true)
                            .withClients(clients(isItsOwn));
                })
                .orElse(Reading.faulty(instance.uuid(), Conditions.INSTANCE_GONE));
    }

    private List<Reading.Client> clients(Predicate<Xml> wanted) {
        return gpu.all("processes/process_info").stream()
                .filter(wanted)
                .flatMap(process -> process.integer("pid").map(pid -> client(pid, process)).stream())
                .toList();
    }

    /** Its type joins C for compute, M for MPS and G for graphics, as in "C+G". */
    private static Reading.Client client(int pid, Xml process) {
        String type = process.text("type").orElse("");
        var engines = new ArrayList<String>();
        if (type.contains("C") || type.contains("M")) {
            engines.add("compute");
        }
        if (type.contains("G")) {
            engines.add("graphics");
        }
        return new Reading.Client(
                pid,
                process.number("used_memory").map(size -> (long) (size * MIB)).orElse(null),
                engines);
    }

    private Optional<Xml> instance(int index) {
        return gpu.all("mig_devices/mig_device").stream()
                .filter(found -> found.says("index", String.valueOf(index)))
                .findFirst();
    }

    private static Gpu.Instance describe(SmiList.Instance listed, Xml instance) {
        return new Gpu.Instance(
                listed.uuid(),
                listed.profile(),
                instance.integer("gpu_instance_id").orElse(0),
                instance.integer("compute_instance_id").orElse(0),
                memory(instance).orElse(null),
                instance.integer("device_attributes/shared/multiprocessor_count")
                        .orElse(null));
    }

    private static Optional<Memory> memory(Xml device) {
        return device.integer("fb_memory_usage/total").filter(size -> size > 0).map(Memory::new);
    }

    private Details details(Optional<String> cuda) {
        return new Details(
                gpu.text("serial"),
                gpu.text("board_part_number"),
                gpu.text("vbios_version"),
                cuda,
                gpu.text("compute_mode")
                        .map(mode -> mode.toLowerCase(Locale.ROOT).replace('_', ' ')),
                gpu.text("persistence_mode").map("Enabled"::equals),
                gpu.text("ecc_mode/current_ecc").map("Enabled"::equals),
                gpu.integer("pci/pci_gpu_link_info/pcie_gen/max_link_gen"),
                gpu.integer("max_clocks/sm_clock"),
                gpu.integer("max_clocks/mem_clock"),
                gpu.integer(POWER + "default_power_limit"),
                gpu.integer(POWER + "min_power_limit"),
                gpu.integer(POWER + "max_power_limit"));
    }
}
