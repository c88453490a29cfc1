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
import berth.model.Memory;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** amd-smi and rocm-smi, played by scripts. */
class AmdCommandsTest {
    private static final double MIB = 1 << 20;

    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    private final AmdMachine machine = new AmdMachine(lab);

    @Test
    void amdSmiDescribesGpusInTheOrderOfTheirNodes() {
        List<Card> cards = amdSmi().discover().cards();
        assertThat(cards)
                .extracting(
                        Card::id,
                        Card::model,
                        Card::driver,
                        card -> card.device().memory(),
                        card -> card.device().features())
                .containsExactly(
                        tuple("amd-0000:26:00.0", "Radeon RX 6800", "6.10.5", null, List.of("rx6800")),
                        tuple(
                                "GPU-000000000000beef",
                                "AMD Instinct MI300X",
                                "6.10.5",
                                new Memory(196592),
                                List.of("mi300x", "gfx942", "xgmi")));
    }

    @Test
    void amdSmisMissingValuesAndSectionsAreLeftOut() {
        Amd amd = amdSmi();
        amd.discover();
        List<Reading> readings = amd.read(AmdMachine.ALL);

        assertThat(readings.getLast().values())
                .containsOnly(
                        entry(Metric.UTILISATION, 99.0),
                        entry(Metric.POWER, 701.0),
                        entry(Metric.POWER_CAP, 750.0),
                        entry(Metric.TEMPERATURE, 70.0),
                        entry(Metric.TEMPERATURE_LIMIT, 100.0),
                        entry(Metric.MEMORY_USED, 3 * MIB),
                        entry(Metric.MEMORY_ERRORS_UNCORRECTED, 2.0));
        assertThat(readings.getLast().clients()).containsExactly(new Reading.Client(31, 2048L, List.of()));
        assertThat(readings.getFirst().values())
                .containsOnly(entry(Metric.UTILISATION, 5.0), entry(Metric.MEMORY_USED, 7 * MIB));
        assertThat(readings.getFirst().clients()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"ERROR: driver not initialized", "[{\"gpu\": 0, \"usage\"", "[]", "{\"gpu_data\": \"N/A\"}"})
    void anAnswerWithNoReadingsIsAFaultAndNoCrash(String answer) {
        Amd amd = amdSmi();
        amd.discover();
        machine.put("bin", "metric=" + answer);
        assertThat(amd.read(AmdMachine.ALL))
                .hasSize(2)
                .allMatch(reading -> !reading.faults().isEmpty());
    }

    @Test
    void rocmSmiIsReadUnderTheKeysOfOldAndNewReleases() {
        machine.put("bin", "rocm-smi=#!/bin/sh\necho WARNING: asleep; cat \"$0.json\"; echo Bye; exit 2", """
                rocm-smi.json={"card0": {"PCI Bus": "0000:C1:00.0", "Unique ID": "0x1a", "Card series": "Aldebaran [Instinct MI210]",
                  "GPU use (%)": "12", "GPU memory use (%)": "3", "Average Graphics Package Power (W)": "41.0",
                  "Temperature (Sensor edge) (C)": "40.0", "Temperature (Sensor junction) (C)": "47.0",
                  "VRAM Total Memory (B)": "1073741824", "VIS_VRAM Total Memory (B)": "1",
                  "sclk clock speed:": "(800Mhz)", "pcie clock level": "1 (16.0GT/s x8)"},
                 "card1": {"PCI Bus": "0000:C6:00.0", "Unique ID": "N/A", "Card Series": "AMD Instinct MI300X",
                  "GPU use (%)": "N/A", "Current Socket Graphics Package Power (W)": "130.0",
                  "Temperature (Sensor junction) (C)": "39.0", "Max Graphics Package Power (W)": "0.0"},
                 "system": {"Driver version": "6.2.4", "(Topology) Link type between DRM devices 0 and 1": "XGMI"}}""");
        lab.out("chmod +x bin/rocm-smi");
        Amd amd = machine.withoutLibrary();

        assertThat(amd.discover().devices())
                .extracting(Device::id, Device::features)
                .containsExactly(
                        tuple("GPU-000000000000001a", List.of("mi210", "xgmi")),
                        tuple("amd-0000:c6:00.0", List.of("mi300x", "xgmi")));
        assertThat(amd.read(AmdMachine.ALL))
                .extracting(Reading::values)
                .containsExactly(
                        Map.of(
                                Metric.UTILISATION,
                                12.0,
                                Metric.MEMORY_BANDWIDTH,
                                3.0,
                                Metric.POWER,
                                41.0,
                                Metric.TEMPERATURE,
                                40.0,
                                Metric.MEMORY_TOTAL,
                                1024 * MIB,
                                Metric.FREQUENCY,
                                800.0,
                                Metric.PCIE_WIDTH,
                                8.0),
                        Map.of(Metric.POWER, 130.0, Metric.TEMPERATURE, 39.0));
    }

    @Test
    void aCommandThatFindsNoDriverIsNoTraceOfAGpu() {
        machine.put("bin", "rocm-smi=#!/bin/sh\necho Driver not initialized >&2; exit 1");
        lab.out("chmod +x bin/rocm-smi");
        assertThat(machine.with(Amd.LIBRARY).discover()).isEqualTo(Inventory.EMPTY);
        assertThat(machine.withoutLibrary().discover().notes())
                .singleElement()
                .asString()
                .contains("Driver not initialized");
    }

    private Amd amdSmi() {
        machine.put("bin", "amd-smi=#!/bin/sh\ncat \"${0%/*}/$1\"", """
                static={"gpu_data": [
                 {"gpu": 0, "bus": {"bdf": "0000:05:00.0"}, "driver": {"version": "6.10.5"},
                  "asic": {"market_name": "AMD Instinct MI300X", "asic_serial": "0xBEEF", "target_graphics_version": "gfx942"},
                  "vram": {"size": {"value": 196592, "unit": "MB"}},
                  "limit": {"socket_power": {"value": 750, "unit": "W"}, "slowdown_edge_temperature": "N/A",
                   "slowdown_hotspot_temperature": {"value": 100, "unit": "C"}}},
                 {"gpu": 1, "bus": {"bdf": "0000:26:00.0"}, "driver": "N/A", "vram": "N/A", "limit": "N/A",
                  "asic": {"market_name": "Navi 21 [Radeon RX 6800", "asic_serial": "N/A"}}]}""", """
                list=[{"gpu": 0, "node_id": 3}, {"gpu": 1, "node_id": 2}]""", """
                topology=[{"gpu": 0, "links": [{"bdf": "0000:05:00.0", "link_type": "SELF", "num_hops": 0},
                  {"bdf": "0000:26:00.0", "link_type": "XGMI", "num_hops": 1}]}, {"gpu": 1, "links": "N/A"}]""", """
                metric=[{"gpu": 1, "usage": {"gfx_activity": "5 %"}, "power": "N/A", "mem_usage": {"used_vram": "7 MB"}},
                 {"gpu": 0, "usage": {"gfx_activity": {"value": 99, "unit": "%"}, "vcn_activity": ["N/A"]},
                  "power": {"socket_power": {"value": 701, "unit": "W"}, "throttle_status": "THROTTLED"},
                  "temperature": {"edge": {"value": "N/A", "unit": "C"}, "hotspot": {"value": 70, "unit": "C"}},
                  "energy": {"total_energy_consumption": {"value": 0.0, "unit": "J"}},
                  "ecc_blocks": {"UMC": {"uncorrectable_count": 2}},
                  "mem_usage": {"used_vram": {"value": 3, "unit": "MB"}}}]""", """
                process=[{"gpu": 0, "process_list": [{"process_info": {"pid": 31, "memory_usage": {"vram_mem": {"value": 2048, "unit": "B"}}}}]},
                 {"gpu": 1, "process_list": [{"process_info": "None is running"}]}]""");
        lab.out("chmod +x bin/amd-smi");
        return machine.withoutLibrary();
    }
}
