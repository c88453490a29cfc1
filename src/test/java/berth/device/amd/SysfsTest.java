package berth.device.amd;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import berth.Lab;
import berth.device.Card;
import berth.device.Inventory;
import berth.device.Metric;
import berth.device.Reading;
import berth.model.Device;
import berth.model.Fabric;
import berth.model.Memory;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SysfsTest {
    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    private final AmdMachine machine = new AmdMachine(lab);

    @Test
    void aMachineWithoutAmdSaysNothing() {
        machine.put("sys/class/drm/card0/device", "uevent=DRIVER=i915\nPCI_SLOT_NAME=0000:00:02.0");
        Amd amd = machine.with(Amd.LIBRARY);
        assertThat(amd.discover()).isEqualTo(Inventory.EMPTY);
        assertThat(amd.read(AmdMachine.ALL)).isEmpty();
    }

    @Test
    void gpusAreNumberedInKfdsOrderAndKnownByTheirUniqueIdOrElseTheirAddress() {
        machine.card(0, 0x03, "device=0x744c", "revision=0xc8", "drm/card0/dev=", "drm/renderD137/dev=");
        machine.card(1, 0xc1, "product_name=AMD Instinct MI250X", "serial_number=42");
        machine.node(2, 0xc100, "unique_id 18446744073709551557", "gfx_target_version 90010");
        machine.node(10, 0x0300, "unique_id 0", "gfx_target_version 110000");
        machine.put("usr/share/libdrm", "amdgpu.ids=744C,\tCC,\tAMD Other\n744C,\tC8,\tAMD Radeon RX 7900 XTX");

        Inventory found = machine.withoutLibrary().discover();

        assertThat(found.notes()).isEmpty();
        assertThat(found.devices())
                .extracting(Device::id, Device::number, Device::type, Device::features)
                .containsExactly(
                        tuple("GPU-ffffffffffffffc5", 0, "instinct_mi250x", List.of("mi250x", "gfx90a")),
                        tuple("amd-0000:03:00.0", 1, "radeon_rx_7900_xtx", List.of("rx7900xtx", "gfx1100")));
        assertThat(found.cards().getFirst().properties())
                .containsEntry("Serial number", "42")
                .containsKey("Power");
        assertThat(found.cards().getLast().files()).containsExactly("/dev/dri/card0", "/dev/dri/renderD137");
    }

    @Test
    void gpusWithTheSameUniqueIdAreToldApart() {
        machine.card(0, 1, "unique_id=abc");
        machine.card(1, 2, "unique_id=abc");
        Inventory found = machine.withoutLibrary().discover();
        assertThat(found.devices()).extracting(Device::id).containsExactly("amd-0000:01:00.0", "amd-0000:02:00.0");
        assertThat(found.notes()).singleElement().asString().contains("bus order");
    }

    @ParameterizedTest
    @ValueSource(strings = {"dev/dri/renderD128", "sys/class/kfd/kfd/topology/nodes/1/properties"})
    void aGpuThatMayNotBeOpenedTakesNoNumber(String denied) {
        twoGpus();
        lab.out("rm " + denied);
        Inventory found = machine.withoutLibrary().discover();
        assertThat(found.devices())
                .extracting(Device::id, Device::number)
                .containsExactly(tuple("amd-0000:02:00.0", 0));
        assertThat(found.notes()).singleElement().asString().contains("0000:01:00.0", "render");
    }

    @Test
    void everyMetricIsReadInItsUnit() {
        machine.card(0, 1, "gpu_busy_percent=97", "mem_busy_percent=40", "mem_info_vram_used=4096");
        machine.card(0, 1, "current_link_width=8", "max_link_width=16");
        machine.card(0, 1, "ras/umc_err_count=ue: 1\nce: 2\nde: 0", "ras/gfx_err_count=ue: 3\nce: 4");
        machine.put("sys/class/drm/card0/device/hwmon/hwmon3", "power1_input=512500000", "power1_cap=750000000");
        machine.put(
                "sys/class/drm/card0/device/hwmon/hwmon3",
                "temp2_input=61000",
                "temp2_crit=100000",
                "temp3_input=50000",
                "freq1_input=2100000000");

        assertThat(read().getFirst().values())
                .containsOnly(
                        entry(Metric.UTILISATION, 97.0),
                        entry(Metric.MEMORY_BANDWIDTH, 40.0),
                        entry(Metric.MEMORY_USED, 4096.0),
                        entry(Metric.MEMORY_TOTAL, (double) (64L << 30)),
                        entry(Metric.POWER, 512.5),
                        entry(Metric.POWER_CAP, 750.0),
                        entry(Metric.TEMPERATURE, 61.0),
                        entry(Metric.TEMPERATURE_LIMIT, 100.0),
                        entry(Metric.MEMORY_TEMPERATURE, 50.0),
                        entry(Metric.FREQUENCY, 2100.0),
                        entry(Metric.PCIE_WIDTH, 8.0),
                        entry(Metric.PCIE_FULL_WIDTH, 16.0),
                        entry(Metric.MEMORY_ERRORS_UNCORRECTED, 1.0),
                        entry(Metric.MEMORY_ERRORS_CORRECTED, 2.0),
                        entry(Metric.CACHE_ERRORS_UNCORRECTED, 3.0),
                        entry(Metric.CACHE_ERRORS_CORRECTED, 4.0));
    }

    @Test
    void theSecondDieOfAnMi250HasNoPowerRatherThanNone() {
        machine.card(0, 1, "gpu_busy_percent=0", "hwmon/hwmon1/power1_average=0", "hwmon/hwmon1/power1_cap=0");
        assertThat(read().getFirst().values()).containsOnlyKeys(Metric.UTILISATION, Metric.MEMORY_TOTAL);
    }

    @Test
    void aProcessIsOnTheGpusWhereItHasMemoryOrAQueue() {
        twoGpus();
        machine.put("sys/class/kfd/kfd/proc", "7/vram_1001=0", "7/vram_1002=0");
        machine.put("sys/class/kfd/kfd/proc", "8/vram_1001=500", "8/vram_1002=0", "8/queues/0/gpuid=1002");

        assertThat(read())
                .extracting(Reading::clientsKnown, Reading::clients)
                .containsExactly(
                        tuple(true, List.of(new Reading.Client(8, 500L, List.of()))),
                        tuple(true, List.of(new Reading.Client(8, 0L, List.of("compute")))));
    }

    @Test
    void aLinksWidthFollowsFromItsBandwidths() {
        twoGpus();
        machine.link(1, 11, 2, "min_bandwidth 50000", "max_bandwidth 200000");
        machine.link(2, 11, 1, "min_bandwidth 0", "max_bandwidth 0");
        assertThat(machine.withoutLibrary().discover().cards())
                .extracting(card -> card.links().getFirst().width())
                .containsExactly(4, null);
    }

    @Test
    void onlyXgmiLinksAreLinks() {
        twoGpus();
        machine.link(1, 11, 2);
        machine.link(1, 11, 0);
        machine.link(2, 2, 1);
        List<Card> cards = machine.withoutLibrary().discover().cards();
        assertThat(cards.getFirst().links())
                .containsExactly(new Card.Link("amd-0000:02:00.0", Fabric.XGMI, null, null, null));
        assertThat(cards.getFirst().device().features()).contains("xgmi");
        assertThat(cards.getLast().links()).isEmpty();
    }

    @Test
    void partitionsAreDevicesWithTheirOwnMemoryAndNoLoadOrPower() {
        machine.card(0, 0x0c, "product_name=AMD Instinct MI300X OAM", "unique_id=ab", "gpu_busy_percent=80");
        machine.card(0, 0x0c, "hwmon/hwmon0/power1_input=300000000", "hwmon/hwmon0/temp2_input=50000");
        machine.node(1, 0x0c00);
        machine.node(2, 0x0c01);
        machine.put("sys/class/kfd/kfd/proc", "8/vram_1001=0", "8/vram_1002=700");

        assertThat(machine.withoutLibrary().discover().cards())
                .extracting(
                        Card::id,
                        card -> card.device().number(),
                        card -> card.device().type(),
                        Card::parent,
                        Card::files)
                .containsExactly(
                        tuple(
                                "GPU-00000000000000ab-p0",
                                0,
                                "dpx",
                                "GPU-00000000000000ab",
                                List.of("/dev/dri/renderD128")),
                        tuple(
                                "GPU-00000000000000ab-p1",
                                1,
                                "dpx",
                                "GPU-00000000000000ab",
                                List.of("/dev/dri/renderD129")));
        assertThat(read().getLast().values())
                .containsOnly(
                        entry(Metric.TEMPERATURE, 50.0),
                        entry(Metric.MEMORY_TOTAL, (double) (24L << 30)),
                        entry(Metric.MEMORY_USED, 700.0));
    }

    @Test
    void aProcessorsGraphicsIsMarkedAndKeepsItsNumber() {
        twoGpus();
        machine.node(1, 0x0100, "gfx_target_version 100306");
        assertThat(machine.withoutLibrary().discover().cards())
                .extracting(
                        Card::integrated,
                        Card::sharesHostMemory,
                        card -> card.device().number(),
                        card -> card.device().memory())
                .containsExactly(tuple(true, true, 0, null), tuple(false, false, 1, new Memory(65536)));
    }

    @Test
    void aLostGpuIsFaultyWhileTheOtherGoesOn() {
        twoGpus();
        Amd amd = machine.withoutLibrary();
        amd.discover();
        lab.out("rm -r sys/class/drm/card0");
        assertThat(amd.read(AmdMachine.ALL))
                .extracting(reading -> reading.faults().size())
                .containsExactly(1, 0);
        assertThat(read()).extracting(reading -> reading.faults().size()).containsExactly(1, 0);
    }

    private void twoGpus() {
        machine.card(0, 1);
        machine.card(1, 2);
        machine.node(1, 0x0100);
        machine.node(2, 0x0200);
    }

    private List<Reading> read() {
        Amd amd = machine.withoutLibrary();
        amd.discover();
        return amd.read(AmdMachine.ALL);
    }
}
