package berth.device.gaudi;

import static berth.device.Metric.ENERGY;
import static berth.device.Metric.FREQUENCY;
import static berth.device.Metric.MEMORY_ERRORS_UNCORRECTED;
import static berth.device.Metric.MEMORY_TOTAL;
import static berth.device.Metric.MEMORY_USED;
import static berth.device.Metric.PCIE_FULL_WIDTH;
import static berth.device.Metric.PCIE_WIDTH;
import static berth.device.Metric.POWER;
import static berth.device.Metric.POWER_CAP;
import static berth.device.Metric.TEMPERATURE;
import static berth.device.Metric.TEMPERATURE_LIMIT;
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
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class GaudiTest {
    private static final Set<Metric> ALL = EnumSet.allOf(Metric.class);
    private static final double MIB = 1 << 20;
    private static final String ROWS = """
            1, 0, card-b, 0000:41:00.0, HL-325L, 1.22.0-1, 131072 MiB, 700 MiB, N/A, , 850 W, [Not Supported]
            0, 5, card-a, 0000:40:00.0, HL-325L, 1.22.0-1, 131072 MiB, 90000 MiB, 77 %, 612 W, 850 W, 58 C
            """;

    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    private final StandIn cards = new StandIn(lab);
    private Vendor gaudi;

    @Test
    void cardsAreOrderedAndNumberedByModuleId() {
        cards.install(List.of(5, 0, 2));
        cards.set("1/serial", "AN1");
        cards.set("1/firmware", "fw-3");
        cards.set("1/top_frequency", 1800);
        cards.setKernels(1, "infiniband_verbs/uverbs4/dev", "231:196");
        cards.set("2/name", "HL-205");

        Inventory found = discover();

        assertThat(found.notes()).isEmpty();
        assertThat(found.devices())
                .extracting(Device::id, Device::index, Device::number, Device::type, Device::features)
                .containsExactly(
                        tuple(StandIn.uuid(1), 0, 0, "gaudi2_hl_225", List.of("gaudi2")),
                        tuple(StandIn.uuid(2), 1, 2, "gaudi_hl_205", List.of("gaudi")),
                        tuple(StandIn.uuid(0), 2, 5, "gaudi2_hl_225", List.of("gaudi2")));
        Card first = found.cards().getFirst();
        assertThat(first.device().memory()).isEqualTo(new Memory(98304));
        assertThat(List.of(first.model(), first.busId(), first.driver()))
                .containsExactly("Gaudi2 HL-225", "0000:41:00.0", "1.21.0-abc1234");
        assertThat(first.files())
                .containsExactly("/dev/accel/accel1", "/dev/accel/accel_controlD1", "/dev/infiniband/uverbs4");
        assertThat(first.properties())
                .containsExactly(
                        entry("Serial number", "AN1"), entry("Firmware", "fw-3"), entry("Highest clock (MHz)", "1800"));
    }

    @Test
    void aCardThatNoMaskCouldSingleOutIsLeftOut() {
        cards.install(List.of(0, 0, 3, 3, 0));
        cards.remove("0/module");
        cards.setKernels(0, "module_id", 6);
        cards.remove("1/module");
        cards.set("4/fault", "lost");

        Inventory found = discover();

        assertThat(found.devices()).extracting(Device::id, Device::number).containsExactly(tuple(StandIn.uuid(0), 6));
        assertThat(String.join("\n", found.notes()))
                .contains("card 4 is left out", "has no module id", "share module id 3");
    }

    @Test
    void cardsWhoseInnerPortsAreUpAreLinked() {
        cards.install(List.of(0, 1, 2));
        cards.set("0/ports_up", "0x3ffeff");
        cards.set("1/ports_up", "0xffffff");
        cards.set("2/ports_up", "0xfffffe");

        List<Card> found = discover().cards();

        assertThat(found.getFirst().links())
                .containsExactly(new Card.Link(StandIn.uuid(1), Fabric.ROCE, null, null, null));
        assertThat(found.getLast().links()).isEmpty();
        assertThat(found.getLast().properties()).containsEntry("Ports to other cards", "20 of 21 up");
    }

    @Test
    void everyMetricIsReadInItsUnitAndUnsupportedOnesAreMissing() {
        cards.install(List.of(0, 1));
        Map.of(
                        "utilisation",
                        88,
                        "power",
                        412.5,
                        "power_cap",
                        550,
                        "millijoules",
                        7250,
                        "frequency",
                        1650,
                        "temperature_limit",
                        85,
                        "pcie_width",
                        8,
                        "ecc_uncorrected",
                        2,
                        "throttle",
                        3)
                .forEach((file, value) -> cards.set("0/" + file, value));
        cards.setKernels(0, "max_link_width", 16);
        cards.remove("1/utilisation");
        discover();

        List<Reading> readings = gaudi.read(ALL);

        assertThat(readings.get(0).values())
                .containsOnly(
                        entry(UTILISATION, 88.0),
                        entry(POWER, 412.5),
                        entry(POWER_CAP, 550.0),
                        entry(ENERGY, 7.25),
                        entry(FREQUENCY, 1650.0),
                        entry(TEMPERATURE, 27.0),
                        entry(TEMPERATURE_LIMIT, 85.0),
                        entry(MEMORY_USED, 768 * MIB),
                        entry(MEMORY_TOTAL, 98304 * MIB),
                        entry(PCIE_WIDTH, 8.0),
                        entry(PCIE_FULL_WIDTH, 16.0),
                        entry(MEMORY_ERRORS_UNCORRECTED, 2.0),
                        entry(THROTTLE, Throttle.flags(Set.of(Throttle.POWER, Throttle.HEAT))));
        assertThat(readings.get(1).values()).containsOnlyKeys(POWER, POWER_CAP, TEMPERATURE, MEMORY_USED, MEMORY_TOTAL);
    }

    @Test
    void anOldLibraryTellsTheDefaultCap() {
        cards.install(List.of(0), "-DOLD");
        cards.set("0/power_cap", 550);
        discover();

        assertThat(read().value(POWER_CAP)).contains(600.0);
    }

    @Test
    void energyKeepsGrowingWhenItsCounterRestarts() {
        cards.install(List.of(0));
        cards.set("0/millijoules", 9000);
        discover();
        read();

        cards.set("0/millijoules", 500);

        assertThat(read().value(ENERGY)).contains(9.5);
    }

    @Test
    void aHolderIsFoundInProcOrElseShowsOnlyInMemory() {
        cards.install(List.of(0));
        discover();
        assertThat(read()).extracting(Reading::clientsKnown, Reading::clients).containsExactly(true, List.of());

        cards.set("0/memory_used", 90000);
        lab.out("""
                mkdir -p proc/{7,900,1000}/fd
                ln -s /dev/accel/accel_controlD0 proc/7/fd/3
                ln -s /dev/accel/accel0 proc/900/fd/5
                ln -s /dev/accel/accel0 proc/1000/fd/5
                """);
        assertThat(read().clients()).containsExactly(new Reading.Client(900, 90000L << 20, List.of("compute")));

        lab.out("rm -r proc/900");
        assertThat(read().clients()).extracting(Reading.Client::pid).containsExactly(1000L);

        lab.out("rm -r proc/1000");
        assertThat(read()).extracting(Reading::clientsKnown, Reading::clients).containsExactly(false, List.of());
    }

    @Test
    void theResetAfterEachProgramIsNoFaultButOthersAre() {
        cards.install(List.of(0, 1, 2, 3, 4));
        discover();
        cards.set("0/fault", "lost");
        cards.setKernels(0, "status", "In reset after device release");
        cards.set("1/fault", "lost");
        cards.setKernels(2, "status", "Needs reset");
        cards.set("3/rows_pending", 1);
        cards.set("4/rows_pending", 0);

        assertThat(gaudi.read(ALL))
                .extracting(reading -> String.join("; ", reading.faults()))
                .containsExactly(
                        "", "it is lost", "it needs a reset", "it needs a power cycle to repair its memory", "");
    }

    @Test
    void aCardThatIsBetweenProgramsIsWaitedForWhenCardsAreListed() {
        cards.plug(0);
        cards.plug(1);
        cards.setKernels(0, "status", "In reset after device release");
        lab.write("rows", ROWS);
        cards.command("hl-smi", "if [ -e asked ]; then cat rows; else head -1 rows; touch asked; fi");

        assertThat(discover().cards()).hasSize(2);
    }

    @Test
    void aMissingDriverOrLibraryIsNamedOnlyWhereThereIsACard() {
        assertThat(discover()).isEqualTo(Inventory.EMPTY);

        cards.plug(0);
        assertThat(discover().notes()).singleElement().asString().contains("nor hl-smi is installed");

        cards.install(List.of(0));
        cards.set("fault", "no-driver");
        assertThat(discover().notes()).singleElement().asString().contains("driver is not loaded");
        assertThat(gaudi.read(ALL)).isEmpty();
    }

    @Test
    void withoutHlmlTheCommandIsAsked() {
        cards.plug(0);
        lab.write("rows", "a warning, with a comma\n" + ROWS);
        cards.command("hl-smi", """
                [ "$*" = "-Q index,module_id,uuid,bus_id,name,driver_version,memory.total,memory.used,utilization.aip,\
                power.draw,power.max,temperature.aip -f csv,noheader" ] && cat rows""");

        assertThat(discover().devices())
                .extracting(Device::id, Device::number, Device::type)
                .containsExactly(tuple("card-b", 0, "gaudi3_hl_325l"), tuple("card-a", 5, "gaudi3_hl_325l"));
        List<Reading> readings = gaudi.read(ALL);
        assertThat(readings.get(0).values())
                .containsOnly(
                        entry(MEMORY_TOTAL, 131072 * MIB), entry(MEMORY_USED, 700 * MIB), entry(POWER_CAP, 850.0));
        assertThat(readings.get(1).values())
                .contains(entry(UTILISATION, 77.0), entry(POWER, 612.0), entry(TEMPERATURE, 58.0));

        lab.out("sed -i /card-a/d rows");
        assertThat(gaudi.read(ALL))
                .extracting(Reading::faults)
                .containsExactly(List.of(), List.of("it is lost: hl-smi no longer lists it"));

        lab.write("rows", "the driver is not loaded\n");
        assertThat(read().faults()).singleElement().asString().contains("the driver is not loaded");
        assertThat(discover().notes()).singleElement().asString().contains("the driver is not loaded");
    }

    private Inventory discover() {
        gaudi = new Gaudi(cards.access());
        return gaudi.discover();
    }

    private Reading read() {
        return gaudi.read(ALL).getFirst();
    }
}
