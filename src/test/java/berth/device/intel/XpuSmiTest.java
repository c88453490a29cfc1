package berth.device.intel;

import static berth.device.Metric.DECODER_ENGINES;
import static berth.device.Metric.MEMORY_READ;
import static berth.device.Metric.MEMORY_TOTAL;
import static berth.device.Metric.MEMORY_USED;
import static berth.device.Metric.PCIE_READ;
import static berth.device.Metric.PCIE_WRITE;
import static berth.device.Metric.POWER;
import static berth.device.Metric.TEMPERATURE;
import static berth.device.Metric.THROTTLE;
import static berth.device.Metric.UTILISATION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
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
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Intel's GPUs on a machine that has XPU Manager's command but no Level Zero that can be loaded. */
class XpuSmiTest {
    private static final double MIB = 1 << 20;
    private static final String DUMP = """
            Warning: some metrics need root
            Timestamp, DeviceId, Average % utilization of all GPU Engines, GPU Power (W), GPU Core Temperature (Celsius Degree), GPU Memory Used (MiB)
            09:00:01.000,    0,  N/A, 310.25, 44.50, 100.00
            09:00:01.000,    1,     , 88.00,     ,
            """;
    private static final String MATRIX = """
                     GPU 0/0  GPU 0/1  GPU 1/0  CPU Affinity
            GPU 0/0  S        MDF      XL*      0-7
            GPU 0/1  MDF      S        XL8      0-7
            GPU 1/0  XL*      XL8      S        8-15
            """;

    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    private final StandIn cards = new StandIn(lab);
    private Vendor intel;

    @BeforeEach
    void install() {
        cards.plug("0000:9a:00.0", "0x8086", "0x038000");
        cards.command("xpumcli", """
                echo "$*" >>calls
                case "$*" in
                "discovery -j") cat list ;;
                "discovery -d "?" -j") cat "details$3" ;;
                "topology -m") cat matrix ;;
                "ps -j") cat processes ;;
                "dump --help") cat help ;;
                "dump -d -1 -m "*,19,*) echo "Error: PCIe needs root" ;;
                "dump -d -1 -m "*" -i 1 -n 1") cat dump ;;
                "dump -d 0 -t 0,1 -m "*" -i 1 -n 1") cat tiles ;;
                "dump -d -1 --metrics "*" --number 1") cat dump2 ;;
                *) exit 2 ;;
                esac""");
        lab.write("list", """
                {"device_list": [
                  {"device_id": 0, "device_name": "Intel(R) Data Center GPU Max 1550", "pci_bdf_address": "0000:9a:00.0",
                   "pci_device_id": "0xbd5", "uuid": "00000000-0000-0000-1234-56789abcdef0"},
                  {"device_id": 1, "device_name": "Intel(R) Data Center GPU Max 1100", "pci_bdf_address": "0000:1B:00.0",
                   "pci_device_id": "0xbda", "uuid": "00000000-0000-001b-0000-002f0bda8086"}]}""");
        lab.write("details0", """
                {"number_of_tiles": "2", "memory_physical_size_byte": "137438953472", "driver_version": "I915_1", "number_of_eus": 1024}""");
        lab.write("details1", """
                {"number_of_tiles": 1, "memory_physical_size_byte": "N/A", "serial_number": "unknown"}""");
        lab.write("matrix", MATRIX);
        lab.write("dump", DUMP);
        lab.write("tiles", """
                Timestamp, DeviceId, TileId, GPU Utilization (%), GPU Power (W)
                09:00:02.000,    0,    0, 80.00, 200.00
                09:00:02.000,    0,    1, 0.00,  N/A
                """);
        lab.write("processes", """
                {"device_util_by_proc_list": [
                  {"device_id": 0, "process_id": 70, "process_name": "python", "mem_size": 2048},
                  {"device_id": 1, "process_id": 71, "process_name": "xpumcli", "mem_size": 1966}]}""");
        intel = new Intel(cards.access());
    }

    @Test
    void cardsAreNumberedInBusOrderWhateverTheCommandCallsThem() {
        List<Card> found = intel.discover().cards();

        assertThat(found)
                .extracting(Card::device)
                .extracting(Device::id, Device::number, Device::tiles, Device::memory, Device::features)
                .containsExactly(
                        tuple("INTEL-0000:1b:00.0", 0, 1, null, List.of("pvc", "max1100", "xelink2")),
                        tuple(
                                "INTEL-00000000-0000-0000-1234-56789abcdef0",
                                1,
                                2,
                                new Memory(131072),
                                List.of("pvc", "max1550", "xelink2")));
        assertThat(found.getLast().links())
                .containsExactly(new Card.Link("INTEL-0000:1b:00.0", Fabric.XELINK, 8, 1, 0));
        assertThat(found.getLast().source()).isEqualTo("xpumcli");
        assertThat(found.getLast().properties()).containsEntry("Execution units", "1024");
    }

    @Test
    void blankCellsAndNotAvailableAreMissing() {
        intel.discover();

        List<Reading> readings = intel.read(Set.of());

        assertThat(readings.get(0).values())
                .containsOnly(
                        entry(UTILISATION, 40.0),
                        entry(POWER, 310.25),
                        entry(TEMPERATURE, 44.5),
                        entry(MEMORY_USED, 100 * MIB),
                        entry(MEMORY_TOTAL, 131072 * MIB));
        assertThat(readings.get(0).tiles())
                .containsExactly(Map.of(UTILISATION, 80.0, POWER, 200.0), Map.of(UTILISATION, 0.0));
        assertThat(readings.get(0).clients()).containsExactly(new Reading.Client(70, 2L << 20, List.of()));
        assertThat(readings.get(1).values()).containsOnly(entry(POWER, 88.0));
        assertThat(readings.get(1).clientsKnown()).isTrue();
        assertThat(readings.get(1).clients()).isEmpty();
    }

    @Test
    void aMetricThatIsRefusedCostsOnlyTheOptionalOnesAndIsNotAskedForAgain() {
        intel.discover();
        Set<Metric> wanted = Set.of(PCIE_READ, PCIE_WRITE);

        assertThat(intel.read(wanted).getFirst().value(POWER)).contains(310.25);
        assertThat(intel.read(wanted).getFirst().value(POWER)).contains(310.25);
        assertThat(lab.out("grep -c ,19, calls").strip()).isEqualTo("1");
    }

    @Test
    void releaseTwoHasOtherOptionsAndTitles() {
        lab.write("help", "--number,--count  how many");
        lab.write("dump2", """
                Timestamp, DeviceId, utilization.gpu (%), power.draw (W), memory.used (MiB), clocks.throttle.reason
                09:00:01.000, 0, 12.5, 99.0, 7, Thermal,PowerBurst
                09:00:01.000, 1, N/A, 50.0, 8, None
                """);
        intel.discover();

        List<Reading> readings = intel.read(Set.of(THROTTLE));

        assertThat(readings.get(0).values())
                .contains(
                        entry(UTILISATION, 12.5),
                        entry(POWER, 99.0),
                        entry(THROTTLE, Throttle.flags(Set.of(Throttle.HEAT, Throttle.POWER))));
        assertThat(readings.get(1).values())
                .containsOnly(entry(POWER, 50.0), entry(MEMORY_USED, 8 * MIB), entry(THROTTLE, 0.0));
    }

    @Test
    void enginesAreAveragedAndUnitsConverted() {
        var tally = new Tally(1);

        XpuDump.parse("""
                Timestamp, DeviceId, Decoder Engine 0 (%), Decoder Engine 1 (%), GPU Memory Read (kB/s), GPU Memory Utilization (%), Throttle reason
                09:00:01.000,    0, 10.00, 30.00,    2, 55.00, Power Supply Assertion | Software Supplied Frequency Range
                """).getFirst().addTo(tally);

        assertThat(tally.reading("").values())
                .containsOnly(
                        entry(DECODER_ENGINES, 20.0),
                        entry(MEMORY_READ, 2048.0),
                        entry(THROTTLE, Throttle.flags(Set.of(Throttle.HARDWARE, Throttle.SETTING))));
    }

    @Test
    void aCardWithoutARowIsLostAndAFailedDumpFaultsThemAll() {
        intel.discover();
        lab.out("sed -i '$d' dump; rm processes");
        assertThat(intel.read(Set.of()))
                .extracting(Reading::faults, Reading::clientsKnown)
                .containsExactly(
                        tuple(List.of(), false), tuple(List.of("it is lost: xpumcli no longer lists it"), false));

        lab.write("dump", "Error: the daemon is not running\n");
        assertThat(intel.read(Set.of()))
                .hasSize(2)
                .allSatisfy(reading ->
                        assertThat(reading.faults()).singleElement().asString().contains("the daemon is not running"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"error\": \"no start\"}",
                "Error: no start",
                "",
                "[]",
                "{\"device_list\": null}",
                "{\"device_list\": [{\"device_id\": 0}]}"
            })
    void aListThatCannotBeUsedBecomesANote(String list) {
        lab.write("list", list);

        Inventory found = intel.discover();

        assertThat(found.cards()).isEmpty();
        assertThat(found.notes()).singleElement().asString().startsWith("Intel's GPUs cannot be used: xpumcli ");
    }

    @Test
    void damagedOutputGivesNoImpossibleValueOrLink() {
        var random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            assertThat(XpuDump.parse(damaged(DUMP, random)))
                    .flatExtracting(XpuDump.Row::values)
                    .allMatch(value -> value.amount() >= 0 && Double.isFinite(value.amount()));
            assertThat(XpuTopology.links(damaged(MATRIX, random), Map.of(0, "a", 1, "b")))
                    .hasSizeLessThanOrEqualTo(2);
        }
    }

    private static String damaged(String text, Random random) {
        var changed = new StringBuilder(text);
        for (int change = 0; change < 3; change++) {
            int at = random.nextInt(changed.length());
            changed.replace(
                    at,
                    at + random.nextInt(4),
                    List.of("", ",", "\n", "-", "\"", "99999999999", "|").get(random.nextInt(7)));
        }
        return changed.toString();
    }
}
