package berth.pin;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Device;
import berth.model.Device.Maker;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OpenDevicesTest {
    @Test
    void eachRuntimeButGaudisCountsFromZero() {
        assertThat(maskOfLastOfTwo(four(Maker.NVIDIA))).containsEntry("CUDA_VISIBLE_DEVICES", "1");
        assertThat(maskOfLastOfTwo(four(Maker.AMD)))
                .isEqualTo(Map.of("ROCR_VISIBLE_DEVICES", "1", "HIP_VISIBLE_DEVICES", "0"));
        assertThat(maskOfLastOfTwo(four(Maker.INTEL).stream()
                        .map(card -> card.withTiles(2))
                        .toList()))
                .containsEntry("ZE_AFFINITY_MASK", "2,3");
        assertThat(maskOfLastOfTwo(four(Maker.GAUDI)))
                .isEqualTo(Map.of("HABANA_VISIBLE_MODULES", "3", "HLS_MODULE_ID", "3"));
    }

    @Test
    void besideAMigInstanceAWholeGpuGoesByItsId() {
        List<Device> node = four(Maker.NVIDIA).stream()
                .map(gpu -> gpu.index() == 1 ? gpu.withId("MIG-1") : gpu)
                .toList();
        assertThat(maskOfLastOfTwo(node)).containsEntry("CUDA_VISIBLE_DEVICES", "GPU-3");
    }

    @Test
    void anotherMakersDevicesStayHidden() {
        List<Device> node = four(Maker.NVIDIA).stream()
                .map(gpu -> gpu.index() == 0 ? gpu.withMaker(Maker.INTEL) : gpu)
                .toList();
        assertThat(maskOfLastOfTwo(node))
                .containsEntry("CUDA_VISIBLE_DEVICES", "1")
                .containsEntry("ZE_AFFINITY_MASK", "9999");
    }

    /** The job holds devices 1 and 3, and a task of it has the second. */
    private static Map<String, String> maskOfLastOfTwo(List<Device> node) {
        var open = new OpenDevices(List.of(node.get(1), node.get(3)), node);
        return DeviceMasks.of(List.of(node.get(3)), open.asRuntimesCount(), Map.of());
    }

    private static List<Device> four(Maker maker) {
        return IntStream.range(0, 4)
                .mapToObj(index -> Device.of("GPU-" + index, index, null, maker))
                .toList();
    }
}
