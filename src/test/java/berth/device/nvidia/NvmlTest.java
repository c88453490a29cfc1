package berth.device.nvidia;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import berth.Lab;
import berth.StandInGpus;
import berth.device.Card;
import berth.device.Inventory;
import berth.device.Metric;
import berth.device.Reading;
import berth.device.Throttle;
import berth.device.Vendor;
import berth.model.Device;
import berth.model.Fabric;
import berth.model.Memory;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The binding, with a stand-in library that is compiled against NVIDIA's header. */
class NvmlTest {
    private static final Set<Metric> ALL = EnumSet.allOf(Metric.class);
    private static final double MIB = 1 << 20;

    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    private Vendor nvidia;

    @Test
    void gpusAreNumberedInBusOrderAndDescribed() {
        StandInGpus.install(lab, 2);
        set("0/bus_id", "10000:01:00.0", "0/name", "NVIDIA A10", "0/capability", "8.6", "0/memory_total", 23028);
        set("1/minor", 5, "1/serial", "123", "1/top_frequency", 1410, "1/compute_mode", 3);
        lab.out("mkdir -p sys/bus/pci/devices/0000:a1:00.0/drm/{card1,renderD128,controlD65}");

        Inventory found = discover();

        assertThat(found.notes()).isEmpty();
        assertThat(found.devices())
                .extracting(Device::id, Device::index, Device::number, Device::type, Device::capability, Device::memory)
                .containsExactly(
                        tuple(StandInGpus.uuid(1), 0, 0, "a100_sxm4_40gb", 80, new Memory(40960)),
                        tuple(StandInGpus.uuid(0), 1, 1, "a10", 86, new Memory(23028)));
        Card first = found.cards().getFirst();
        assertThat(List.of(first.busId(), first.driver(), first.source()))
                .containsExactly("0000:a1:00.0", "550.90.07", "NVML");
        assertThat(first.device().features()).containsExactly("a100");
        assertThat(first.files()).containsExactly("/dev/nvidia5", "/dev/dri/card1", "/dev/dri/renderD128");
        assertThat(first.properties())
                .containsExactly(
                        entry("Serial number", "123"),
                        entry("Newest CUDA", "12.4"),
                        entry("Compute mode", "exclusive process"),
                        entry("Persistence mode", "on"),
                        entry("ECC", "on"),
                        entry("PCIe generation", "4"),
                        entry("Top clock", "1410 MHz"),
                        entry("Default power cap", "400 W"),
                        entry("Lowest power cap", "100 W"),
                        entry("Highest power cap", "400 W"));
    }

    @Test
    void everyMetricIsReadInItsUnit() {
        StandInGpus.install(lab, 1);
        set("0/utilisation", 90, "0/power", 250.5, "0/memory_used", 1000, "0/energy", 7000.25, "0/throttle", "0x25");
        set("0/memory_temperature", 41, "0/video_frequency", 1275, "0/encoder", 3, "0/decoder", 4, "0/pcie_width", 8);
        set("0/pcie_received", 5, "0/pcie_sent", 6, "0/ecc_corrected", 9, "0/sram_corrected", 2);
        set("clock", 10, "0/nvlink_sent", 100, "0/nvlink_received", 100);
        discover();
        assertThat(read(0).values()).doesNotContainKey(Metric.LINK_THROUGHPUT);
        set("clock", 12, "0/nvlink_sent", 1124, "0/nvlink_received", 3172);

        assertThat(read(0).values())
                .containsOnly(
                        entry(Metric.UTILISATION, 90.0),
                        entry(Metric.MEMORY_BANDWIDTH, 45.0),
                        entry(Metric.POWER, 250.5),
                        entry(Metric.POWER_CAP, 400.0),
                        entry(Metric.ENERGY, 7000.25),
                        entry(Metric.MEMORY_USED, 1000 * MIB),
                        entry(Metric.MEMORY_TOTAL, 40960 * MIB),
                        entry(Metric.TEMPERATURE, 34.0),
                        entry(Metric.TEMPERATURE_LIMIT, 89.0),
                        entry(Metric.MEMORY_TEMPERATURE, 41.0),
                        entry(Metric.FREQUENCY, 1410.0),
                        entry(Metric.MEDIA_FREQUENCY, 1275.0),
                        entry(Metric.ENCODER_ENGINES, 3.0),
                        entry(Metric.DECODER_ENGINES, 4.0),
                        entry(Metric.PCIE_READ, 5120.0),
                        entry(Metric.PCIE_WRITE, 6144.0),
                        entry(Metric.PCIE_WIDTH, 8.0),
                        entry(Metric.PCIE_FULL_WIDTH, 16.0),
                        entry(Metric.LINK_THROUGHPUT, 2 * MIB),
                        entry(Metric.MEMORY_ERRORS_CORRECTED, 7.0),
                        entry(Metric.CACHE_ERRORS_CORRECTED, 2.0),
                        entry(Metric.MEMORY_ERRORS_UNCORRECTED, 0.0),
                        entry(Metric.CACHE_ERRORS_UNCORRECTED, 0.0),
                        entry(Metric.THROTTLE, Throttle.flags(Set.of(Throttle.POWER, Throttle.HEAT))));
    }

    @Test
    void whatIsUnsupportedIsMissingAndNoFault() {
        StandInGpus.install(lab, 1);
        lab.out("cd $BERTH_HOME/gpus/0; rm utilisation power* temperature* ecc* throttle pcie* frequency processes");
        set("0/memory_temperature", 0);
        discover();

        Reading reading = read(0);
        assertThat(reading.values()).containsOnlyKeys(Metric.MEMORY_USED, Metric.MEMORY_TOTAL);
        assertThat(reading.clientsKnown()).isFalse();
        assertThat(reading.faults()).isEmpty();
    }

    @Test
    void costlyCallsAreMadeOnlyWhenWanted() {
        StandInGpus.install(lab, 1);
        set("costly_calls", "first");
        discover();
        nvidia.read(Set.of(Metric.UTILISATION, Metric.POWER));
        nvidia.read(Set.of(Metric.ENERGY));
        assertThat(lab.out("cat $BERTH_HOME/gpus/costly_calls")).isEqualTo("first\nenergy\n");
    }

    @Test
    void aResetOfTheCountersNeitherLowersEnergyNorMakesARate() {
        StandInGpus.install(lab, 1);
        set("0/energy", 500, "clock", 1, "0/nvlink_sent", 9000, "0/nvlink_received", 9000);
        discover();
        read(0);
        set("0/energy", 20, "clock", 2, "0/nvlink_sent", 1, "0/nvlink_received", 1);
        assertThat(read(0).values()).containsEntry(Metric.ENERGY, 520.0).doesNotContainKey(Metric.LINK_THROUGHPUT);
    }

    @ParameterizedTest
    @CsvSource({"-DOLDEST, 450.80.02, 700", "-DNEWEST, 600.10, 200", "-DUSUAL, 535.54.03, 200"})
    void eachGenerationOfDriverIsRead(String generation, String driver, int mebibytesUsed) {
        StandInGpus.install(lab, 1, generation);
        set("driver", driver, "0/throttle", 4, "0/memory_used", 200, "0/mps_processes", "13 30");
        set("0/processes", "11 100\n12", "0/graphics_processes", "11 100\n14 4");
        discover();

        Reading reading = read(0);
        assertThat(reading.clients())
                .containsExactly(
                        new Reading.Client(11, 100L << 20, List.of("compute", "graphics")),
                        new Reading.Client(12, null, List.of("compute")),
                        new Reading.Client(13, 30L << 20, List.of("compute")),
                        new Reading.Client(14, 4L << 20, List.of("graphics")));
        assertThat(reading.values())
                .containsEntry(Metric.TEMPERATURE, 34.0)
                .containsEntry(Metric.MEMORY_USED, mebibytesUsed * MIB)
                .containsEntry(Metric.THROTTLE, Throttle.flags(Set.of(Throttle.POWER)));
    }

    @Test
    void aLongListOfProcessesIsGivenRoom() {
        StandInGpus.install(lab, 1);
        lab.out("seq -f '%g 1' 200 >$BERTH_HOME/gpus/0/processes");
        discover();
        assertThat(read(0).clients())
                .hasSize(200)
                .last()
                .extracting(Reading.Client::pid)
                .isEqualTo(200L);
    }

    @Test
    void nvlinksLeadStraightToAPeerOrThroughSwitches() {
        StandInGpus.install(lab, 5);
        set("0/nvlinks", "0000:a1:00.0\n0000:a1:00.0 down\n0000:a1:00.0", "1/nvlinks", "0000:a0:00.0\n0000:a0:00.0");
        set("2/nvlinks", "switch\nswitch\nswitch\nswitch", "3/nvlinks", "switch\nswitch\nswitch down\nswitch");
        set("4/nvlinks", "0000:a0:00.0 down");

        List<Card> cards = discover().cards();

        assertThat(cards)
                .extracting(Card::links)
                .containsExactly(nvlink(1, 2), nvlink(0, 2), nvlink(3, 3), nvlink(2, 3), List.of());
        assertThat(cards)
                .extracting(card -> card.device().features().contains("nvlink"))
                .containsExactly(true, true, true, true, false);
    }

    @Test
    void migInstancesAreDevicesOfTheirOwnType() {
        StandInGpus.install(lab, 2);
        StandInGpus.split(lab, 0, "3g.20gb", "1g.5gb", "1g.5gb");
        set("0/mig/2/name", "NVIDIA A100-SXM4-40GB");
        lab.out("""
                rm -r $BERTH_HOME/gpus/0/mig/1
                mkdir -p proc/driver/nvidia-caps
                printf 'gpu0/gi%s\\n' '1/access 12' '1/ci0/access 13' '3/access 30' >proc/driver/nvidia-caps/mig-minors
                """);

        Inventory found = discover();

        assertThat(found.devices())
                .extracting(
                        Device::index, Device::type, Device::number, Device::isMigInstance, gpu -> gpu.isOfType("a100"))
                .containsExactly(
                        tuple(0, "3g.20gb", 0, true, false),
                        tuple(1, "1g.5gb", 0, true, false),
                        tuple(2, "a100_sxm4_40gb", 1, false, true));
        Card first = found.cards().getFirst();
        assertThat(first.parent()).isEqualTo(StandInGpus.uuid(0));
        assertThat(first.sharesHostMemory()).isFalse();
        assertThat(first.device().memory()).isEqualTo(new Memory(20224));
        assertThat(first.files())
                .containsExactly("/dev/nvidia0", "/dev/nvidia-caps/nvidia-cap12", "/dev/nvidia-caps/nvidia-cap13");
    }

    @Test
    void aMigInstanceHasItsOwnMemoryAndItsGpusHealthButNoLoadOrPower() {
        StandInGpus.install(lab, 1);
        StandInGpus.split(lab, 0, "1g.5gb", "1g.5gb");
        set("0/mig/0/memory_used", 900, "0/mig/0/processes", "77 888", "0/energy", 5);
        discover();

        assertThat(read(0).values())
                .containsEntry(Metric.MEMORY_USED, 900 * MIB)
                .containsEntry(Metric.TEMPERATURE, 34.0)
                .doesNotContainKeys(Metric.UTILISATION, Metric.POWER, Metric.POWER_CAP, Metric.ENERGY);
        assertThat(nvidia.read(ALL))
                .extracting(reading -> reading.clients().size())
                .containsExactly(1, 0);

        set("0/mig/1/uuid", "MIG-another");
        assertThat(faults()).containsExactly("", "the MIG instance no longer exists");
        set("0/fault", "lost");
        assertThat(faults()).hasSize(2).allMatch(fault -> fault.contains("GPU is lost"));
    }

    @Test
    void aGpuWithMigOnAndNoInstanceIsLeftOutButKeepsItsNumber() {
        StandInGpus.install(lab, 2);
        lab.out("mkdir $BERTH_HOME/gpus/0/mig");
        Inventory found = discover();
        assertThat(found.devices()).extracting(Device::index, Device::number).containsExactly(tuple(0, 1));
        assertThat(found.notes()).singleElement().asString().contains("0000:a0:00.0", "MIG is on");
    }

    @Test
    void aGb10SharesTheHostsMemoryAndItsNarrowLinkMeansNothing() {
        StandInGpus.install(lab, 1);
        lab.out("rm $BERTH_HOME/gpus/0/memory_*");
        set("0/name", "NVIDIA GB10", "0/capability", "12.1", "0/pcie_width", 1);

        Card card = discover().cards().getFirst();

        assertThat(card.sharesHostMemory()).isTrue();
        assertThat(card.device().memory()).isNull();
        assertThat(read(0).faults()).isEmpty();
        assertThat(read(0).values())
                .containsKey(Metric.POWER)
                .doesNotContainKeys(Metric.MEMORY_USED, Metric.MEMORY_TOTAL, Metric.PCIE_FULL_WIDTH);
    }

    @ParameterizedTest
    @CsvSource({
        "fault, lost, GPU is lost",
        "fault, unknown, does not answer",
        "remapped_rows, 0 1 1 0, until the GPU is reset",
        "remapped_rows, 0 9 0 1, needs repair",
        "recovery, 1, needs a reset",
        "recovery, 2, needs a reboot",
        "compute_mode, 2, Prohibited"
    })
    void aFaultIsItsGpusAloneAndEndsWithItsCause(String file, String value, String words) {
        StandInGpus.install(lab, 2);
        set("1/remapped_rows", "3 0 1 0", "1/recovery", 0);
        discover();

        set("0/" + file, value);
        assertThat(read(0).faults()).singleElement().asString().contains(words);
        assertThat(read(1).faults()).isEmpty();

        lab.out("rm $BERTH_HOME/gpus/0/" + file);
        assertThat(faults()).containsExactly("", "");
    }

    @Test
    void theGpusAfterALostOneKeepTheirIndicesButHaveNoCudaNumber() {
        StandInGpus.install(lab, 3);
        set("1/fault", "lost");
        lab.out("""
                mkdir -p proc/driver/nvidia/gpus/0000:a{0,1,2}:00.0
                printf 'Model: \\t NVIDIA A10\\nGPU UUID: \\t GPU-1f\\n' >proc/driver/nvidia/gpus/0000:a1:00.0/information
                """);

        Inventory found = discover();

        assertThat(found.devices())
                .extracting(Device::id, Device::index, Device::number)
                .containsExactly(
                        tuple(StandInGpus.uuid(0), 0, 0), tuple("GPU-1f", 1, -1), tuple(StandInGpus.uuid(2), 2, -1));
        assertThat(found.cards().get(1).busId()).isEqualTo("0000:a1:00.0");
        assertThat(found.notes()).singleElement().asString().contains("UUIDs");
        assertThat(faults()).containsExactly("", "it does not answer: NVML says \"GPU is lost\"", "");
    }

    @Test
    void noNumberIsTrustedWhereALostGpuCannotBePlacedOnTheBus() {
        StandInGpus.install(lab, 3);
        set("0/bus_id", "0000:ff:00.0", "2/fault", "lost");
        assertThat(discover().devices()).extracting(Device::number).containsExactly(-1, -1, -1);
    }

    @Test
    void aGpuThatMayNotBeOpenedTakesNoNumber() {
        StandInGpus.install(lab, 2);
        set("0/fault", "denied");
        Inventory found = discover();
        assertThat(found.devices())
                .extracting(Device::id, Device::index, Device::number)
                .containsExactly(tuple(StandInGpus.uuid(1), 0, 0));
        assertThat(found.notes()).singleElement().asString().contains("1 NVIDIA GPU that this user may not open");
    }

    @Test
    void aDriverMismatchLeavesNoGpuAndNamesTheLoadedDriver() {
        StandInGpus.install(lab, 1);
        set("fault", "mismatch");
        lab.out("mkdir -p sys/module/nvidia; echo 535.1 >sys/module/nvidia/version");
        Inventory found = discover();
        assertThat(found.cards()).isEmpty();
        assertThat(found.notes()).singleElement().asString().contains("version mismatch", "535.1", "reboot");
        assertThat(nvidia.read(ALL)).isEmpty();
    }

    private Inventory discover() {
        nvidia = new Nvidia(new Vendor.Access(StandInGpus.library(lab).toString(), lab.folder(), List.of()));
        return nvidia.discover();
    }

    private Reading read(int index) {
        return nvidia.read(ALL).get(index);
    }

    private List<String> faults() {
        return nvidia.read(ALL).stream()
                .map(reading -> String.join("; ", reading.faults()))
                .toList();
    }

    private void set(Object... filesAndValues) {
        for (int i = 0; i < filesAndValues.length; i += 2) {
            StandInGpus.set(lab, filesAndValues[i].toString(), filesAndValues[i + 1]);
        }
    }

    private static List<Card.Link> nvlink(int peer, int width) {
        return List.of(new Card.Link(StandInGpus.uuid(peer), Fabric.NVLINK, width, null, null));
    }
}
