package berth.device.nvidia;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import berth.Lab;
import berth.device.Card;
import berth.device.Inventory;
import berth.device.Metric;
import berth.device.Reading;
import berth.device.Throttle;
import berth.device.Vendor;
import berth.model.Device;
import berth.model.Fabric;
import berth.model.Memory;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** nvidia-smi, played by a script. Like some real ones, it prints nothing else when it is asked about a lost GPU. */
class NvidiaSmiTest {
    private static final double MIB = 1 << 20;
    private static final String SCRIPT = """
            #!/bin/sh
            cd "${0%/*}"
            if [ -e lost ] && echo "$*" | grep -qf lost; then echo 'Unable to go on'; exit 15; fi
            case $1 in
              -L) cat list ;;
              -q) cat report ;;
              topo) printf '\\t\\033[4mGPU0\\tGPU1\\tNIC0\\033[0m\\nGPU0\\t X \\tNV12\\tSYS\\nGPU1\\tNV12\\t X \\tPIX\\n' ;;
              *compute_cap) printf 'uuid, compute_cap\\nGPU-a, 9.0\\nGPU-b, 8.6\\n' ;;
              --query-gpu*) cat readings ;;
              *) printf 'gpu_uuid, pid, used_gpu_memory [MiB]\\nGPU-a, 41, 900 MiB\\nGPU-a, 42, [N/A]\\n' ;;
            esac
            """;
    private static final String REPORT = """
            WARNING: infoROM is corrupted
            <?xml version="1.0" ?>
            <!DOCTYPE nvidia_smi_log SYSTEM "absent.dtd">
            <nvidia_smi_log><driver_version>570.1</driver_version><cuda_version>12.8</cuda_version>
            <gpu><uuid>GPU-a</uuid><minor_number>3</minor_number><serial>N/A</serial>
              <pci><pci_bus_id>00000000:1B:00.0</pci_bus_id><rx_util>2 KB/s</rx_util></pci>
              <fb_memory_usage><total>81559 MiB</total></fb_memory_usage>
              <compute_mode>Exclusive_Process</compute_mode><gpu_recovery_action>None</gpu_recovery_action>
              <temperature><gpu_temp>50 C</gpu_temp><gpu_temp_tlimit>37 C</gpu_temp_tlimit>
                <gpu_temp_slow_tlimit_threshold>-2 C</gpu_temp_slow_tlimit_threshold></temperature>
              <gpu_power_readings><default_power_limit>700.00 W</default_power_limit></gpu_power_readings>
              <processes>
                <process_info><pid>9</pid><type>G</type><process_name>a<&b</process_name><used_memory>4 MiB</used_memory></process_info>
                <process_info><pid>41</pid><type>C+G</type><used_memory>900 MiB</used_memory></process_info>
              </processes></gpu>
            <gpu><uuid>GPU-b</uuid><pci><pci_bus_id>00000000:2C:00.0</pci_bus_id></pci>
              <fb_memory_usage><total>N/A</total></fb_memory_usage>%s</gpu>
            </nvidia_smi_log>
            """;
    private static final String READINGS = """
            uuid, utilization.gpu [%], memory.used [MiB], power.draw [W], pcie.link.width.max, clocks_event_reasons.active
            GPU-a, 93 %, 904 MiB, 433.75 W, 16, 0x0000000000000048
            GPU-b, [N/A], [Insufficient Permissions], 11.5 W, 16, [Not Supported]
            """;

    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    private Vendor nvidia;

    @BeforeEach
    void install() {
        lab.write("nvidia-smi", SCRIPT);
        lab.out("chmod +x nvidia-smi");
        lab.write("list", "GPU 0: NVIDIA H100 80GB HBM3 (UUID: GPU-a)\nGPU 1: NVIDIA GB10 (UUID: GPU-b)\n");
        lab.write("report", REPORT.formatted(""));
        lab.write("readings", READINGS);
        nvidia = new Nvidia(new Vendor.Access("libnvidia-ml-absent.so", lab.folder(), List.of(lab.folder())));
    }

    @Test
    void gpusAreDescribed() {
        List<Card> cards = nvidia.discover().cards();

        assertThat(cards)
                .extracting(
                        Card::busId,
                        Card::source,
                        Card::driver,
                        Card::sharesHostMemory,
                        card -> card.device().capability())
                .containsExactly(
                        tuple("0000:1b:00.0", "nvidia-smi", "570.1", false, 90),
                        tuple("0000:2c:00.0", "nvidia-smi", "570.1", true, 86));
        Card first = cards.getFirst();
        assertThat(first.device().memory()).isEqualTo(new Memory(81559));
        assertThat(first.files()).containsExactly("/dev/nvidia3");
        assertThat(first.links()).containsExactly(new Card.Link("GPU-b", Fabric.NVLINK, 12, null, null));
        assertThat(first.properties())
                .containsExactly(
                        entry("Newest CUDA", "12.8"),
                        entry("Compute mode", "exclusive process"),
                        entry("Default power cap", "700 W"));
    }

    @Test
    void readingsComeFromTheQuickQueryAndWhatIsMissingIsLeftOut() {
        nvidia.discover();
        List<Reading> readings = nvidia.read(Set.of(Metric.UTILISATION));

        assertThat(readings.getFirst().values())
                .containsOnly(
                        entry(Metric.UTILISATION, 93.0),
                        entry(Metric.MEMORY_USED, 904 * MIB),
                        entry(Metric.POWER, 433.75),
                        entry(Metric.PCIE_FULL_WIDTH, 16.0),
                        entry(Metric.TEMPERATURE_LIMIT, 89.0),
                        entry(Metric.THROTTLE, Throttle.flags(Set.of(Throttle.HEAT))));
        assertThat(readings.getFirst().clients())
                .containsExactly(
                        new Reading.Client(41, 900L << 20, List.of("compute")),
                        new Reading.Client(42, null, List.of("compute")),
                        new Reading.Client(9, 4L << 20, List.of("graphics")));
        assertThat(readings.getLast().values()).containsOnly(entry(Metric.POWER, 11.5));
        assertThat(readings).allMatch(reading -> reading.faults().isEmpty());
        assertThat(nvidia.read(Set.of(Metric.PCIE_READ)).getFirst().values()).containsEntry(Metric.PCIE_READ, 2048.0);
    }

    @Test
    void migInstancesAreMatchedToTheirMemoryAndProcesses() {
        lab.out("printf '  MIG %s     Device  %s: (UUID: %s)\\n' 3g.40gb 0 MIG-x 1g.10gb+me 1 MIG-y >>list");
        String ids = "<gpu_instance_id>%d</gpu_instance_id><compute_instance_id>0</compute_instance_id>";
        String instance = "<mig_device><index>%d</index>" + ids
                + "<fb_memory_usage><total>%d MiB</total><used>%d MiB</used></fb_memory_usage></mig_device>";
        lab.write(
                "report",
                REPORT.formatted("<mig_mode><current_mig>Enabled</current_mig></mig_mode><mig_devices>"
                        + instance.formatted(0, 2, 40192, 30) + instance.formatted(1, 9, 9728, 512)
                        + "</mig_devices><processes><process_info>" + ids.formatted(9)
                        + "<pid>5</pid><type>M+C</type><used_memory>500 MiB</used_memory></process_info></processes>"));

        assertThat(nvidia.discover().devices())
                .extracting(Device::id, Device::type)
                .containsExactly(
                        tuple("GPU-a", "h100_80gb_hbm3"), tuple("MIG-x", "3g.40gb"), tuple("MIG-y", "1g.10gb+me"));
        List<Reading> readings = nvidia.read(Set.of());
        assertThat(readings.get(1).clients()).isEmpty();
        assertThat(readings.get(2).clients()).containsExactly(new Reading.Client(5, 500L << 20, List.of("compute")));
        assertThat(readings.get(2).values())
                .containsOnly(
                        entry(Metric.MEMORY_TOTAL, 9728 * MIB),
                        entry(Metric.MEMORY_USED, 512 * MIB),
                        entry(Metric.PCIE_FULL_WIDTH, 16.0));
    }

    @ParameterizedTest
    @CsvSource({
        "<remapped_rows><remapped_row_failure>Yes</remapped_row_failure></remapped_rows>, needs repair",
        "<gpu_reset_status><reset_required>Yes</reset_required></gpu_reset_status>, needs a reset",
        "<gpu_recovery_action>Reboot</gpu_recovery_action>, needs a reboot"
    })
    void theReportsFaultsAreTold(String tags, String words) {
        lab.write("report", REPORT.formatted(tags));
        nvidia.discover();
        assertThat(nvidia.read(Set.of()).getLast().faults())
                .singleElement()
                .asString()
                .contains(words);
    }

    @Test
    void aLostGpuIsFaultyWhileTheOtherGoesOn() {
        nvidia.discover();
        lab.out("echo GPU-a >lost; sed -i /GPU-a/d readings");
        List<Reading> readings = nvidia.read(Set.of());
        assertThat(readings).extracting(reading -> reading.faults().size()).containsExactly(1, 0);
        assertThat(readings.getLast().values()).containsEntry(Metric.POWER, 11.5);
    }

    @Test
    void aGpuAfterOneThatWasAlreadyLostHasNoCudaNumber() {
        lab.out(
                "echo GPU-a >lost; sed -i '1c Unable to determine the device handle for gpu 0000:1B:00.0: Unknown Error' list");
        assertThat(nvidia.discover().devices())
                .extracting(Device::index, Device::number)
                .containsExactly(tuple(0, -1), tuple(1, -1));
        assertThat(nvidia.read(Set.of()))
                .extracting(Reading::faults)
                .containsExactly(List.of("it does not answer: nvidia-smi says \"Unknown Error\""), List.of());
    }

    @ParameterizedTest
    @CsvSource({
        "list, Failed to initialize NVML: version mismatch, version mismatch",
        "report, <nvidia_smi_log><gpu>, XML"
    })
    void aCommandThatFailsLeavesNoGpuAndSaysWhy(String file, String output, String words) {
        lab.write(file, output);
        Inventory found = nvidia.discover();
        assertThat(found.cards()).isEmpty();
        assertThat(found.notes()).singleElement().asString().contains(words);
    }
}
