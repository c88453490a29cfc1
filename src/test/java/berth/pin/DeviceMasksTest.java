package berth.pin;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Device;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeviceMasksTest {
    private static final List<Device> TWO_TILE_CARDS = IntStream.range(0, 4)
            .mapToObj(card -> Device.of("card" + card, card, "max_1550", Device.Maker.INTEL)
                    .withTiles(2))
            .toList();

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''|2,3,6,7|FLAT",
                "FLAT|2,3,6,7|FLAT",
                "COMBINED|2,3,6,7|COMBINED",
                "COMPOSITE|1,3|COMPOSITE",
                "composite|1,3|COMPOSITE",
                "nonsense|2,3,6,7|FLAT"
            })
    void intelsMaskCountsWhatItsHierarchyCounts(String asked, String mask, String exported) {
        assertThat(DeviceMasks.of(
                        List.of(TWO_TILE_CARDS.get(1), TWO_TILE_CARDS.get(3)),
                        TWO_TILE_CARDS,
                        Map.of("ZE_FLAT_DEVICE_HIERARCHY", asked)))
                .isEqualTo(Map.of("ZE_AFFINITY_MASK", mask, "ZE_FLAT_DEVICE_HIERARCHY", exported));
    }

    @Test
    void aCardThatIsMissingFromTheListStillHasItsTiles() {
        assertThat(masks(TWO_TILE_CARDS.subList(2, 3), TWO_TILE_CARDS.subList(1, 4)))
                .containsEntry("ZE_AFFINITY_MASK", "4,5");
    }

    @Test
    void nvidiasMaskHasNumbersAndOnlyMigHasUuids() {
        Device instance = Device.of("MIG-1234", 0, "1g.10gb", Device.Maker.NVIDIA);
        Device whole = Device.of("GPU-5678", 7, "h100", Device.Maker.NVIDIA).withNumber(1);

        assertThat(masks(List.of(instance), List.of(instance, whole)))
                .containsEntry("CUDA_VISIBLE_DEVICES", "MIG-1234");
        assertThat(masks(List.of(whole), List.of(instance, whole)))
                .isEqualTo(Map.of("CUDA_VISIBLE_DEVICES", "1", "CUDA_DEVICE_ORDER", "PCI_BUS_ID"));
    }

    @Test
    void aGpuWhoseNumberCannotBeKnownIsNamedByItsId() {
        List<Device> aroundALostOne = List.of(
                Device.of("GPU-1234", 0, "h100", Device.Maker.NVIDIA),
                Device.of("GPU-5678", 2, "h100", Device.Maker.NVIDIA).withNumber(-1));
        assertThat(masks(aroundALostOne, aroundALostOne)).containsEntry("CUDA_VISIBLE_DEVICES", "GPU-1234,GPU-5678");
    }

    @Test
    void gaudisMaskHasModuleIdsWhicheverCardsCanBeSeen() {
        Device five = Device.of("five", 0, "gaudi2", Device.Maker.GAUDI).withNumber(5);
        Device two = Device.of("two", 1, "gaudi2", Device.Maker.GAUDI).withNumber(2);
        Map<String, String> expected = Map.of("HABANA_VISIBLE_MODULES", "5", "HLS_MODULE_ID", "5");

        assertThat(masks(List.of(five), List.of(five, two))).isEqualTo(expected);
        assertThat(masks(List.of(five), List.of(five))).isEqualTo(expected);
    }

    @Test
    void amdIsMaskedOnceAndTheMachinesOtherMakersAreHidden() {
        List<Device> amd = IntStream.range(0, 4)
                .mapToObj(i ->
                        Device.of("amd" + i, 2 + i, "mi210", Device.Maker.AMD).withNumber(i))
                .toList();
        List<Device> onNode = Stream.concat(
                        Stream.of(Device.of("GPU-1", 0, "t4", Device.Maker.NVIDIA), TWO_TILE_CARDS.getFirst()),
                        amd.stream())
                .toList();

        assertThat(masks(amd.subList(2, 4), onNode))
                .isEqualTo(Map.of(
                        "ROCR_VISIBLE_DEVICES",
                        "2,3",
                        "HIP_VISIBLE_DEVICES",
                        "0,1",
                        "CUDA_VISIBLE_DEVICES",
                        "",
                        "CUDA_DEVICE_ORDER",
                        "PCI_BUS_ID",
                        "ZE_AFFINITY_MASK",
                        "9999"));
    }

    @Test
    void aMaskFollowsItsDeviceAndNeverNamesItsSuccessor() {
        Device gone = Device.of("GPU-gone", 0, "t4", Device.Maker.NVIDIA);
        Device moved = Device.of("GPU-moved", 1, "t4", Device.Maker.NVIDIA);
        List<Device> now = List.of(moved.withIndex(0).withNumber(0));

        assertThat(masks(List.of(moved), now)).containsEntry("CUDA_VISIBLE_DEVICES", "0");
        assertThat(masks(List.of(gone), now)).containsEntry("CUDA_VISIBLE_DEVICES", "");
    }

    private static Map<String, String> masks(List<Device> granted, List<Device> onNode) {
        return DeviceMasks.of(granted, onNode, Map.of());
    }
}
