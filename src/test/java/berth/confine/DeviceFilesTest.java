package berth.confine;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.device.Card;
import berth.model.Device;
import berth.os.DeviceNumber;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DeviceFilesTest {
    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    @Test
    void aJobIsDeniedEveryAcceleratorButItsOwnAndWhatAllNeed() {
        make(
                "kfd",
                "nvidiactl",
                "nvidia-uvm",
                "infiniband/uverbs9",
                "dri/renderD128",
                "dri/card1",
                "accel/accel0",
                "accel/accel_controlD0",
                "infiniband/uverbs0",
                "dri/renderD129",
                "dri/card0");
        Card amd = card("dri/renderD128", "dri/card1");
        Card gaudi = card("accel/accel0", "accel/accel_controlD0", "infiniband/uverbs0");
        var files = new DeviceFiles(lab.folder(), List.of(amd, gaudi));

        // The last two are a processor's own graphics, which a desktop outside jobs still needs.
        assertThat(minors(files.allBut(List.of(amd)))).containsExactly(6, 7, 8, 9, 10);
        assertThat(minors(files.allBut(List.of(gaudi)))).containsExactly(4, 5, 9, 10);
        assertThat(minors(files.ofCardsBut(List.of(gaudi)))).containsExactly(4, 5);
    }

    @Test
    void migInstancesShareTheirGpuAndNeedNoFileToBeDenied() {
        make("nvidia0", "nvidia-caps/nvidia-cap1", "nvidia-caps/nvidia-cap12", "nvidia-caps/nvidia-cap13");
        lab.out("mkdir proc; printf '195 nvidia\\n511 nvidia-caps\\n509 nvidia-caps-imex-channels\\n' >proc/devices");
        Card first = card("nvidia0", "nvidia-caps/nvidia-cap12", "nvidia-caps/nvidia-cap13");
        Card second = card("nvidia0", "nvidia-caps/nvidia-cap21", "nvidia-caps/nvidia-cap22");
        var files = new DeviceFiles(lab.folder(), List.of(first, second));

        assertThat(files.allBut(List.of(first)))
                .containsExactlyInAnyOrder(new DeviceNumber(511, 21), new DeviceNumber(511, 22));
        assertThat(minors(files.allBut(List.of(second)))).containsExactly(2, 3);
        assertThat(files.canGuard(card("dxg"))).isFalse();
    }

    /** Their minor numbers are their places here. */
    private void make(String... names) {
        lab.needRoot();
        lab.out("n=0; for name in " + String.join(" ", names)
                + "; do mkdir -p $(dirname dev/$name); mknod dev/$name c 60 $((n++)); done");
    }

    private static Card card(String... files) {
        return Card.of(Device.of(String.join(",", files), 0, null, Device.Maker.NVIDIA), "", "")
                .withFiles(List.of(files).stream().map(file -> "/dev/" + file).toList());
    }

    private static List<Integer> minors(Set<DeviceNumber> numbers) {
        return numbers.stream().map(DeviceNumber::minor).sorted().toList();
    }
}
