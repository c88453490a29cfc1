package berth.device.amd;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import berth.Lab;
import berth.device.Card;
import berth.device.DeviceCalls;
import berth.device.Inventory;
import berth.device.Metric;
import berth.device.Reading;
import berth.device.Vendor;
import berth.model.Device;
import berth.model.Memory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The binding, with a stand-in library that is compiled against AMD's header. */
class RsmiTest {
    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    private final AmdMachine machine = new AmdMachine(lab);
    private Amd amd;

    @BeforeEach
    void compile() {
        Lab.need(Files.exists(Path.of("/usr/include/rocm_smi/rocm_smi.h")), "rocm_smi.h");
        lab.out(
                "cc -shared -fPIC -Wall -Wextra -Werror -DGPUS=\\\"$PWD/gpus\\\" -o rsmi.so \"$PROJECT/src/test/c/rsmi/rsmi.c\"");
        machine.put("gpus", "driver=6.8.5");
        machine.put("gpus/0", "pci_id=0x10000c100", "unique_id=0xf00000000000000a", "memory_total=" + (32L << 30));
        machine.put("gpus/0", "name=Arcturus GL-XL [Instinct MI100]", "serial=77", "vbios=113-X");
        amd = machine.with(lab.folder().resolve("rsmi.so").toString());
    }

    @Test
    void aGpuThatIsToBeLeftAloneIsFaultyWithThatReason() {
        machine.put("gpus/1", "pci_id=0x0300", "memory_total=" + (32L << 30));
        DeviceCalls allButOne = new DeviceCalls() {
            @Override
            public <T> T about(String key, Supplier<T> calls, Function<String, T> instead) {
                return key.equals("0000:03:00.0") ? instead.apply("it hangs") : calls.get();
            }
        };
        amd = new Amd(
                new Vendor.Access(lab.folder().resolve("rsmi.so").toString(), lab.folder(), List.of(), allButOne));
        assertThat(amd.discover().cards()).hasSize(2);

        assertThat(amd.read(Set.of())).extracting(Reading::faults).containsExactly(List.of("it hangs"), List.of());
    }

    @Test
    void gpusAreDescribedWithTheirDirectLinks() {
        machine.put("gpus/1", "pci_id=0x0300", "name=0x73df", "xgmi_hops_to_0=1", "xgmi_hops_to_2=2");
        machine.put("gpus/2", "pci_id=0x0400");

        List<Card> cards = amd.discover().cards();

        assertThat(cards)
                .extracting(
                        Card::id, Card::busId, Card::model, card -> card.links().size())
                .containsExactly(
                        tuple("amd-0000:03:00.0", "0000:03:00.0", "AMD GPU", 1),
                        tuple("amd-0000:04:00.0", "0000:04:00.0", "AMD GPU", 0),
                        tuple("GPU-f00000000000000a", "0001:c1:00.0", "Instinct MI100", 0));
        Card last = cards.getLast();
        assertThat(List.of(last.source(), last.driver())).containsExactly("ROCm SMI", "6.8.5");
        assertThat(last.device().memory()).isEqualTo(new Memory(32768));
        assertThat(last.properties()).containsExactly(entry("Serial number", "77"), entry("VBIOS", "113-X"));
    }

    @Test
    void everyMetricIsReadInItsUnit() {
        machine.put("gpus/0", "pci_id=0x0100", "busy=88", "memory_busy=9", "memory_used=512", "energy=4000000");
        machine.put("gpus/0", "power_average=36000000", "power_cap=290000000", "memory_now=53000");
        machine.put(
                "gpus/0", "edge_now=51000", "edge_critical=100000", "junction_now=55000", "junction_critical=110000");
        machine.put("gpus/0", "umc_corrected=1", "umc_uncorrected=2", "gfx_corrected=3", "gfx_uncorrected=4");
        machine.card(0, 1, "current_link_width=16", "hwmon/hwmon0/freq1_input=300000000");
        amd.discover();

        assertThat(values())
                .containsOnly(
                        entry(Metric.UTILISATION, 88.0),
                        entry(Metric.MEMORY_BANDWIDTH, 9.0),
                        entry(Metric.MEMORY_USED, 512.0),
                        entry(Metric.MEMORY_TOTAL, (double) (32L << 30)),
                        entry(Metric.POWER, 36.0),
                        entry(Metric.POWER_CAP, 290.0),
                        entry(Metric.ENERGY, 61.0),
                        entry(Metric.TEMPERATURE, 51.0),
                        entry(Metric.TEMPERATURE_LIMIT, 100.0),
                        entry(Metric.MEMORY_TEMPERATURE, 53.0),
                        entry(Metric.FREQUENCY, 300.0),
                        entry(Metric.PCIE_WIDTH, 16.0),
                        entry(Metric.MEMORY_ERRORS_CORRECTED, 1.0),
                        entry(Metric.MEMORY_ERRORS_UNCORRECTED, 2.0),
                        entry(Metric.CACHE_ERRORS_CORRECTED, 3.0),
                        entry(Metric.CACHE_ERRORS_UNCORRECTED, 4.0));
    }

    @Test
    void anMi300HasOnlyItsPresentPowerAndItsHottestSpot() {
        machine.put("gpus/0", "power_now=140000000", "junction_now=44000", "junction_critical=100000");
        amd.discover();
        assertThat(values())
                .containsOnly(
                        entry(Metric.POWER, 140.0),
                        entry(Metric.TEMPERATURE, 44.0),
                        entry(Metric.TEMPERATURE_LIMIT, 100.0),
                        entry(Metric.MEMORY_TOTAL, (double) (32L << 30)));
    }

    @Test
    void energyGoesOnGrowingWhenItsCounterStartsAgain() {
        machine.put("gpus/0", "energy=4000000000");
        amd.discover();
        assertThat(values()).containsEntry(Metric.ENERGY, 61000.0);
        machine.put("gpus/0", "energy=4000000");
        assertThat(values()).containsEntry(Metric.ENERGY, 61061.0);
    }

    @Test
    void aGpuThatIsListedForEachPartitionIsSplitOnce() {
        machine.put("gpus/0", "pci_id=0x0c00");
        machine.put("gpus/1", "pci_id=0x10000c01");
        machine.node(1, 0x0c00);
        machine.node(2, 0x0c01);
        Inventory found = amd.discover();
        assertThat(found.devices()).extracting(Device::type).containsExactly("dpx", "dpx");
        assertThat(found.notes()).isEmpty();
    }

    @Test
    void aLostGpuIsFaulty() {
        amd.discover();
        machine.put("gpus/0", "lost=");
        assertThat(amd.read(AmdMachine.ALL).getFirst().faults())
                .singleElement()
                .asString()
                .contains("does not answer");
    }

    @Test
    void aLibraryThatCannotStartLeavesItToSysfsOrElseSaysWhy() {
        machine.put("gpus", "broken=");
        assertThat(amd.discover().notes()).singleElement().asString().contains("cannot start");
        machine.card(0, 1);
        assertThat(amd.discover().cards()).extracting(Card::source).containsExactly("sysfs");
    }

    private Map<Metric, Double> values() {
        return amd.read(AmdMachine.ALL).getFirst().values();
    }
}
