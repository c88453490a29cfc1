package berth.device.intel;

import static berth.device.Metric.CACHE_ERRORS_CORRECTED;
import static berth.device.Metric.CACHE_ERRORS_UNCORRECTED;
import static berth.device.Metric.COMPUTE_ENGINES;
import static berth.device.Metric.COPY_ENGINES;
import static berth.device.Metric.DECODER_ENGINES;
import static berth.device.Metric.DRIVER_ERRORS;
import static berth.device.Metric.ENCODER_ENGINES;
import static berth.device.Metric.ENERGY;
import static berth.device.Metric.ENHANCEMENT_ENGINES;
import static berth.device.Metric.FREQUENCY;
import static berth.device.Metric.LINK_THROUGHPUT;
import static berth.device.Metric.MEDIA_ENGINES;
import static berth.device.Metric.MEDIA_FREQUENCY;
import static berth.device.Metric.MEMORY_BANDWIDTH;
import static berth.device.Metric.MEMORY_ERRORS_CORRECTED;
import static berth.device.Metric.MEMORY_ERRORS_UNCORRECTED;
import static berth.device.Metric.MEMORY_READ;
import static berth.device.Metric.MEMORY_TEMPERATURE;
import static berth.device.Metric.MEMORY_TOTAL;
import static berth.device.Metric.MEMORY_USED;
import static berth.device.Metric.MEMORY_WRITE;
import static berth.device.Metric.PCIE_FULL_WIDTH;
import static berth.device.Metric.PCIE_READ;
import static berth.device.Metric.PCIE_WIDTH;
import static berth.device.Metric.PCIE_WRITE;
import static berth.device.Metric.POWER;
import static berth.device.Metric.POWER_CAP;
import static berth.device.Metric.PROGRAMMING_ERRORS;
import static berth.device.Metric.RENDER_ENGINES;
import static berth.device.Metric.RESETS;
import static berth.device.Metric.TEMPERATURE;
import static berth.device.Metric.THREE_D_ENGINES;
import static berth.device.Metric.THROTTLE;
import static berth.device.Metric.UTILISATION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import berth.Lab;
import berth.device.Card;
import berth.device.Inventory;
import berth.device.Library;
import berth.device.Metric;
import berth.device.Reading;
import berth.device.Throttle;
import berth.device.Vendor;
import berth.model.Device;
import berth.model.Fabric;
import berth.model.Memory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The binding, with a stand-in library that is compiled against Level Zero's header. */
class SysmanTest {
    private static final Set<Metric> ALL = EnumSet.allOf(Metric.class);
    private static final double MIB = 1 << 20;

    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    private final StandIn cards = new StandIn(lab);
    private Vendor intel;

    @Test
    void cardsAreNumberedAsTheRuntimeNumbersThem() {
        cards.install(4);
        cards.set("0/bus_id", "0000:00:02.0");
        cards.set("0/name", "Intel(R) Iris(R) Xe Graphics");
        cards.set("0/product", "0x9a49");
        cards.set("0/integrated");
        cards.set("0/memory", "-1 MEM_LOC_SYSTEM 16000 4000");
        cards.set("1/bus_id", "0001:01:00.0");
        cards.set("1/name", "Intel(R) Arc(TM) A770 Graphics");
        cards.set("1/product", "0x56a0");
        cards.set("2/npu");
        cards.set("3/board", "B7");
        cards.set("3/memory", "-1 MEM_LOC_DEVICE 46679 0");
        cards.set("3/module_size", 49152);
        lab.out("mkdir -p sys/bus/pci/devices/0000:23:00.0/drm/{card1,renderD128,controlD65}");

        Inventory found = discover();

        assertThat(found.notes()).isEmpty();
        assertThat(found.devices())
                .extracting(Device::id, Device::number, Device::type, Device::memory, Device::features)
                .containsExactly(
                        tuple(StandIn.id(3), 0, "pvc_max_1100", new Memory(49152), List.of("pvc", "max1100")),
                        tuple(StandIn.id(1), 1, "arc_a770_graphics", new Memory(49152), List.of("arca770")),
                        tuple(StandIn.id(0), 2, "iris_xe_graphics", null, List.of()));
        assertThat(found.cards()).extracting(Card::integrated).containsExactly(false, false, true);
        Card first = found.cards().getFirst();
        assertThat(List.of(first.model(), first.busId(), first.driver()))
                .containsExactly("Intel Data Center GPU Max 1100", "0000:23:00.0", "I915_24.1.11");
        assertThat(first.files()).containsExactly("/dev/dri/card1", "/dev/dri/renderD128");
        assertThat(first.properties())
                .contains(
                        entry("Board number", "B7"),
                        entry("Execution units", "448"),
                        entry("SIMD width", "16"),
                        entry("PCIe generation", "5"))
                .doesNotContainKey("Serial number");
        assertThat(intel.read(ALL).getLast().values()).doesNotContainKeys(MEMORY_USED, MEMORY_TOTAL);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-DOLD_LOADER", "-DOLD_DRIVER"})
    void withoutZesInitSysmanStartsWithTheRuntime(String age) {
        cards.install(1, age);

        assertThat(discover().cards()).extracting(Card::id).containsExactly(StandIn.id(0));
        assertThat(read().values()).containsEntry(POWER, 30.0);
    }

    @Test
    void aCardIsKnownByItsChipThenByItsSerialNumberAndOnlyThenByItsAddress() {
        cards.install(5);
        cards.set("0/bus_id", "0000:1a:00.0");
        List.of(1, 2, 3, 4).forEach(card -> cards.remove(card + "/chip"));
        cards.set("1/serial", "0x5e71a1");
        cards.set("3/serial", "shared");
        cards.set("4/serial", "shared");

        List<Card> found = discover().cards();

        assertThat(found)
                .extracting(Card::id)
                .containsExactly(
                        StandIn.id(0),
                        "INTEL-0x5e71a1",
                        "INTEL-0000:22:00.0",
                        "INTEL-0000:23:00.0",
                        "INTEL-0000:24:00.0");
        assertThat(found)
                .extracting(card -> card.properties().containsKey("Known by"))
                .containsExactly(false, false, true, true, true);
    }

    @Test
    void everyMetricIsReadInItsUnit() {
        cards.install(1);
        cards.set(
                "0/engines",
                "-1 ENGINE_GROUP_ALL 20",
                "-1 ENGINE_GROUP_COMPUTE_SINGLE 90",
                "-1 ENGINE_GROUP_COMPUTE_SINGLE 10",
                "-1 ENGINE_GROUP_COPY_ALL 75",
                "-1 ENGINE_GROUP_COPY_SINGLE 1",
                "-1 ENGINE_GROUP_RENDER_SINGLE 2",
                "-1 ENGINE_GROUP_3D_SINGLE 3",
                "-1 ENGINE_GROUP_MEDIA_DECODE_SINGLE 3",
                "-1 ENGINE_GROUP_MEDIA_ENCODE_SINGLE 6",
                "-1 ENGINE_GROUP_MEDIA_ENHANCEMENT_SINGLE 9");
        cards.set("0/power", "-1 4 40", "-1 POWER_DOMAIN_PACKAGE 200", "-1 POWER_DOMAIN_CARD 250 300");
        cards.set("0/memory", "-1 MEM_LOC_DEVICE 4000 1000 MEM_HEALTH_DEGRADED 3000000 1000000 16000000");
        cards.set(
                "0/clocks",
                "-1 FREQ_DOMAIN_GPU 1400 FREQ_THROTTLE_REASON_FLAG_AVE_PWR_CAP|FREQ_THROTTLE_REASON_FLAG_PSU_ALERT",
                "-1 FREQ_DOMAIN_MEMORY 3200",
                "-1 2 900");
        cards.set(
                "0/temperatures",
                "-1 TEMP_SENSORS_GLOBAL 70",
                "-1 TEMP_SENSORS_GPU 61",
                "-1 TEMP_SENSORS_MEMORY 52",
                "-1 TEMP_SENSORS_GPU_MIN 99");
        cards.set("0/errors", "-1 RAS_ERROR_TYPE_CORRECTABLE 1 2 9", "-1 RAS_ERROR_TYPE_UNCORRECTABLE 3 4 0 5 6 7");
        cards.set(
                "0/ports",
                "-1 FABRIC_PORT_STATUS_HEALTHY 9 0 4 1000000 2000000",
                "-1 FABRIC_PORT_STATUS_HEALTHY 9 1 4 0 4000000");
        cards.set("0/pcie", "8 5000000 6000000");
        discover();

        Reading reading = read();

        assertThat(reading.values())
                .containsOnly(
                        entry(UTILISATION, 90.0),
                        entry(COMPUTE_ENGINES, 50.0),
                        entry(COPY_ENGINES, 75.0),
                        entry(RENDER_ENGINES, 2.0),
                        entry(THREE_D_ENGINES, 3.0),
                        entry(DECODER_ENGINES, 3.0),
                        entry(ENCODER_ENGINES, 6.0),
                        entry(ENHANCEMENT_ENGINES, 9.0),
                        entry(MEDIA_ENGINES, 6.0),
                        entry(POWER, 250.0),
                        entry(POWER_CAP, 300.0),
                        entry(ENERGY, 750.0),
                        entry(MEMORY_TOTAL, 4000 * MIB),
                        entry(MEMORY_USED, 1000 * MIB),
                        entry(MEMORY_READ, 3e6),
                        entry(MEMORY_WRITE, 1e6),
                        entry(MEMORY_BANDWIDTH, 25.0),
                        entry(FREQUENCY, 1400.0),
                        entry(MEDIA_FREQUENCY, 900.0),
                        entry(THROTTLE, Throttle.flags(Set.of(Throttle.POWER, Throttle.HARDWARE))),
                        entry(TEMPERATURE, 61.0),
                        entry(MEMORY_TEMPERATURE, 52.0),
                        entry(MEMORY_ERRORS_CORRECTED, 1.0),
                        entry(CACHE_ERRORS_CORRECTED, 2.0),
                        entry(MEMORY_ERRORS_UNCORRECTED, 3.0),
                        entry(CACHE_ERRORS_UNCORRECTED, 4.0),
                        entry(RESETS, 5.0),
                        entry(PROGRAMMING_ERRORS, 6.0),
                        entry(DRIVER_ERRORS, 7.0),
                        entry(LINK_THROUGHPUT, 7e6),
                        entry(PCIE_WIDTH, 8.0),
                        entry(PCIE_FULL_WIDTH, 16.0),
                        entry(PCIE_READ, 5e6),
                        entry(PCIE_WRITE, 6e6));
        assertThat(reading.tiles()).isEmpty();
        assertThat(reading.faults())
                .as("a program's own errors and resets are not the card's")
                .isEmpty();
        assertThat(intel.read(Set.of(POWER)).getFirst().values())
                .doesNotContainKeys(RESETS, MEMORY_READ, LINK_THROUGHPUT, TEMPERATURE);
    }

    @Test
    void tilesHaveTheirOwnReadingsWhichMakeUpTheCards() {
        cards.install(1);
        cards.set("0/tiles", 2);
        cards.set("0/ports", "1 FABRIC_PORT_STATUS_HEALTHY 9 0 4 1000000");
        cards.set(
                "0/engines",
                "0 ENGINE_GROUP_COMPUTE_ALL 100",
                "1 ENGINE_GROUP_COMPUTE_ALL 0",
                "0 ENGINE_GROUP_MEDIA_ALL 8");
        cards.set("0/power", "-1 POWER_DOMAIN_CARD 400 600", "0 POWER_DOMAIN_STACK 280", "1 POWER_DOMAIN_STACK 70");
        cards.set("0/memory", "0 MEM_LOC_DEVICE 65536 60000", "1 MEM_LOC_DEVICE 65536 30");
        cards.set("0/temperatures", "0 TEMP_SENSORS_GLOBAL 66", "1 TEMP_SENSORS_GLOBAL 40");
        cards.set(
                "0/clocks",
                "0 FREQ_DOMAIN_GPU 1200 FREQ_THROTTLE_REASON_FLAG_THERMAL_LIMIT",
                "1 FREQ_DOMAIN_GPU 1600 FREQ_THROTTLE_REASON_FLAG_SW_RANGE|FREQ_THROTTLE_REASON_FLAG_HW_RANGE");

        assertThat(discover().devices())
                .extracting(Device::tiles, Device::memory)
                .containsExactly(tuple(2, new Memory(131072)));
        Reading reading = read();

        assertThat(reading.tiles())
                .extracting(tile -> tile.get(UTILISATION), tile -> tile.get(POWER), tile -> tile.get(MEMORY_USED))
                .containsExactly(tuple(100.0, 280.0, 60000 * MIB), tuple(0.0, 70.0, 30 * MIB));
        assertThat(reading.values())
                .contains(
                        entry(UTILISATION, 50.0),
                        entry(POWER, 400.0),
                        entry(LINK_THROUGHPUT, 1e6),
                        entry(MEMORY_USED, 60030 * MIB),
                        entry(TEMPERATURE, 66.0),
                        entry(FREQUENCY, 1400.0),
                        entry(THROTTLE, Throttle.flags(Set.of(Throttle.HEAT, Throttle.SETTING))))
                .as("only one tile tells of its media engines")
                .doesNotContainKey(MEDIA_ENGINES);
    }

    @Test
    void whatNeedsRootOrIsUnsupportedIsMissing() {
        cards.install(1);
        cards.set("unprivileged");
        cards.set("0/clocks", "-1 FREQ_DOMAIN_GPU -1");
        cards.set("0/errors", "-1 RAS_ERROR_TYPE_UNCORRECTABLE 1");
        cards.remove("0/processes");
        discover();

        Reading reading = read();

        assertThat(reading.values())
                .containsOnlyKeys(POWER, POWER_CAP, ENERGY, MEMORY_USED, MEMORY_TOTAL, THROTTLE, PCIE_FULL_WIDTH);
        assertThat(reading.clientsKnown()).isFalse();
        assertThat(reading.faults()).isEmpty();
    }

    @Test
    void theLinksWidthIsThatOfTheSwitchOnTheCard() {
        cards.install(1);
        lab.out("""
                mkdir -p sys/devices/up/down && cd sys/devices/up
                mv ../../bus/pci/devices/0000:20:00.0 down/gpu && ln -s "$PWD/down/gpu" ../../bus/pci/devices/0000:20:00.0
                echo 0x8086 >vendor; echo 8 >current_link_width; echo 1 >down/gpu/current_link_width
                """);
        discover();

        assertThat(read().values()).containsEntry(PCIE_WIDTH, 8.0);
    }

    @Test
    void countersMayWrapAroundRestartOrStandStill() {
        cards.install(1);
        // Both pass 2^64 between the two looks that make the first reading.
        cards.set("0/engines", "-1 ENGINE_GROUP_ALL 50 -750000");
        cards.set("0/power", "-1 POWER_DOMAIN_CARD 100 0 -250000000");
        discover();
        assertThat(read().values()).contains(entry(UTILISATION, 50.0), entry(POWER, 100.0));

        cards.set("0/frozen");
        assertThat(read().values()).doesNotContainKeys(UTILISATION, POWER);
    }

    @Test
    void energyKeepsGrowingWhenItsCounterRestarts() {
        cards.install(1);
        cards.set("0/power", "-1 POWER_DOMAIN_CARD 100 0 9000000000");
        discover();
        double before = read().value(ENERGY).orElseThrow();

        cards.set("0/power", "-1 POWER_DOMAIN_CARD 100");
        Reading across = read();

        assertThat(across.value(POWER)).isEmpty();
        assertThat(across.value(ENERGY).orElseThrow()).isGreaterThan(before);
        assertThat(read().value(POWER)).contains(100.0);
    }

    @Test
    void xeLinksJoinCardsIntoBridgesOfTwoAndFour() {
        cards.install(7);
        String up = "-1 FABRIC_PORT_STATUS_HEALTHY ";
        for (int card = 0; card < 4; card++) {
            cards.set(card + "/ports", up + (card ^ 1) + " 0 4", up + (card ^ 2) + " 1 4", up + (card ^ 3) + " 2 4");
        }
        cards.set("4/tiles", 2);
        cards.set("5/tiles", 2);
        cards.set(
                "4/ports",
                "0 FABRIC_PORT_STATUS_HEALTHY 5 0 4",
                "0 FABRIC_PORT_STATUS_DEGRADED 5 1 2",
                "1 FABRIC_PORT_STATUS_FAILED 6 0 4");
        cards.set("5/ports", "1 FABRIC_PORT_STATUS_HEALTHY 4 0 4", "1 FABRIC_PORT_STATUS_DEGRADED 4 1 2");
        cards.set("6/ports", "-1 FABRIC_PORT_STATUS_FAILED 4 2 4");

        List<Card> found = discover().cards();

        assertThat(found)
                .extracting(card -> card.device().features().getLast())
                .containsExactly("xelink4", "xelink4", "xelink4", "xelink4", "xelink2", "xelink2", "max1100");
        assertThat(found.get(0).links())
                .containsExactly(link(1, 4, null, null), link(2, 4, null, null), link(3, 4, null, null));
        assertThat(found.get(4).links()).containsExactly(link(5, 6, 0, 1));
        assertThat(found.get(5).links()).containsExactly(link(4, 6, 1, 0));
    }

    @Test
    void processesComeWithTheirMemoryAndEnginesHoweverManyThereAre() {
        cards.install(1);
        cards.set(
                "0/processes",
                "10 40000 ENGINE_TYPE_FLAG_COMPUTE|ENGINE_TYPE_FLAG_DMA",
                "11 90 ENGINE_TYPE_FLAG_3D|ENGINE_TYPE_FLAG_MEDIA",
                "12 2 0");
        discover();

        assertThat(read().clients())
                .containsExactly(
                        new Reading.Client(10, 40000L << 20, List.of("compute", "copy")),
                        new Reading.Client(11, 90L << 20, List.of("graphics", "media")),
                        new Reading.Client(12, 2L << 20, List.of()));

        cards.set(
                "0/processes",
                IntStream.rangeClosed(1, 300).mapToObj(pid -> pid + " 1 0").toArray());
        assertThat(read().clients()).hasSize(300);
    }

    @Test
    void aFaultOfOneCardLeavesTheOthersAlone() {
        cards.install(7);
        cards.set("4/errors", "-1 RAS_ERROR_TYPE_UNCORRECTABLE 0 0 1");
        discover();
        cards.set("0/fault", "lost");
        lab.out("rm -r sys/bus/pci/devices/" + StandIn.busId(1));
        cards.set("2/reset", "RESET_REASON_FLAG_WEDGED|RESET_REASON_FLAG_REPAIR");
        cards.set("3/memory", "-1 MEM_LOC_DEVICE 100 0 MEM_HEALTH_REPLACE");
        cards.set("5/memory", "-1 MEM_LOC_DEVICE 100 0 MEM_HEALTH_CRITICAL");

        List<Reading> readings = intel.read(ALL);

        assertThat(readings)
                .extracting(reading -> String.join("; ", reading.faults()))
                .containsExactly(
                        "it is lost",
                        "it is lost",
                        "it has hung, and needs a reset; it needs a reset to repair its memory",
                        "its memory has failed, and the card must be replaced",
                        "its compute units have had uncorrectable errors",
                        "its memory has run out of spare banks",
                        "");
        assertThat(readings.getFirst().values()).isEmpty();
        assertThat(intel.read(Set.of(POWER)).get(4).faults()).isNotEmpty();
    }

    @Test
    void aCardThatIsLostFromTheStartKeepsItsNumber() {
        cards.install(2);
        cards.set("0/fault", "lost");

        Inventory found = discover();

        assertThat(found.devices())
                .extracting(Device::id, Device::index, Device::number)
                .containsExactly(tuple(StandIn.id(1), 0, 1));
        assertThat(found.notes()).containsExactly("Intel's GPU at 0000:20:00.0 is left out: the device is lost");
    }

    @Test
    void noCardIsNumberedIfOneHidesItsAddress() {
        cards.install(2);
        cards.remove("0/bus_id");

        assertUnusable(discover(), "cannot be numbered");
    }

    @Test
    void aDiscreteCardThatOnlyTheBusShowsIsNamed() {
        cards.install(1);
        cards.set("0/bus_id", "0000:00:02.0");
        cards.set("0/integrated");

        assertThat(discover().notes()).singleElement().asString().contains("only the integrated one answers");
    }

    @Test
    void aMissingDriverIsNamed() {
        cards.install(1);
        cards.set("fault", "no-driver");

        assertUnusable(discover(), "no driver answers");
    }

    @Test
    void aMissingLibraryMattersOnlyBesideADiscreteCard() {
        cards.plug("0000:00:02.0", "0x8086", "0x030000");
        cards.plug("0000:05:00.0", "0x8086", "0x020000");
        assertThat(discover()).isEqualTo(Inventory.EMPTY);

        cards.plug("0000:29:00.0", "0x8086", "0x038000");
        assertUnusable(discover(), "install Level Zero");
    }

    @Test
    void theRealLoaderWithNoGpuFindsNone() {
        Lab.need(
                Library.load(Intel.LIBRARY).isPresent() && !Files.exists(Path.of("/dev/dri")),
                "Level Zero's loader on a machine with no GPU");
        cards.plug("0000:29:00.0", "0x8086", "0x038000");
        intel = new Intel(new Vendor.Access(Intel.LIBRARY, lab.folder(), List.of()));

        assertUnusable(intel.discover(), "no driver answers");
    }

    private void assertUnusable(Inventory found, String why) {
        assertThat(found.cards()).isEmpty();
        assertThat(found.notes()).singleElement().asString().contains(why);
        assertThat(intel.read(ALL)).isEmpty();
    }

    private static Card.Link link(int peer, int lanes, Integer tile, Integer peerTile) {
        return new Card.Link(StandIn.id(peer), Fabric.XELINK, lanes, tile, peerTile);
    }

    private Inventory discover() {
        intel = new Intel(cards.access());
        return intel.discover();
    }

    private Reading read() {
        return intel.read(ALL).getFirst();
    }
}
