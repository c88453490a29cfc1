package berth.device;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.model.Device;
import berth.model.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real probe and binding, with a stand-in library that is compiled against NVIDIA's header. */
class NvidiaTest {
    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    @Test
    void gpusAreNumberedInBusOrder() {
        assertThat(discover("").devices())
                .containsExactly(
                        Device.of("GPU-aaaa", 0, "a100_sxm4_40gb", Device.Maker.NVIDIA),
                        Device.of("GPU-bbbb", 1, "a10", Device.Maker.NVIDIA));
    }

    @Test
    void aGpuThatMayNotBeOpenedTakesNoNumber() {
        assertThat(discover("-DSECOND_STATUS=NVML_ERROR_NO_PERMISSION").devices())
                .containsExactly(Device.of("GPU-bbbb", 0, "a10", Device.Maker.NVIDIA));
    }

    @Test
    void aGpuSplitByMigIsLeftOutButKeepsItsNumber() {
        Inventory found = discover("-DSECOND_MIG=NVML_DEVICE_MIG_ENABLE");
        assertThat(found.devices()).containsExactly(Device.of("GPU-bbbb", 1, "a10", Device.Maker.NVIDIA));
        assertThat(found.notes()).singleElement().asString().contains("GPU 0", "MIG");
    }

    @ParameterizedTest
    @CsvSource({
        "-DINIT_STATUS=NVML_ERROR_LIB_RM_VERSION_MISMATCH, version mismatch",
        "-DSECOND_STATUS=NVML_ERROR_GPU_IS_LOST, GPU is lost",
        "-DCRASH, crashed"
    })
    void aFailureLeavesNoGpuAndSaysWhy(String fault, String cause) {
        Inventory found = discover(fault);
        assertThat(found.devices()).isEmpty();
        assertThat(found.notes()).singleElement().asString().contains(cause);
    }

    @Test
    void aLibraryThatHangsIsGivenUpOn() {
        assertThat(Probe.discover(Lab.RELEASE, library("-DHANG"), Duration.ofSeconds(2))
                        .notes())
                .singleElement()
                .asString()
                .contains("did not answer");
    }

    @Test
    void aJobSeesOnlyItsOwnGpuAndIsToldItsFairPart() {
        Lab.Result result = lab.run("""
                printf 'version = 1\\nnvml_library = "%s"\\n' LIBRARY >$BERTH_HOME/local.toml
                export CUDA_VISIBLE_DEVICES=7
                show='echo "[${CUDA_VISIBLE_DEVICES-unset}] $CUDA_DEVICE_ORDER"'
                berth run --gres=gpu:a10:1 -- sh -c "$show"
                berth run --gpus=2 -- sh -c "$show"
                berth run -- sh -c "$show"
                """.replace("LIBRARY", library("")));
        assertThat(result.out()).isEqualTo("[1] PCI_BUS_ID\n[0,1] PCI_BUS_ID\n[] PCI_BUS_ID\n");
        assertThat(result.err()).contains("a fair part for 1 of 2 GPUs").doesNotContain("simulated");
    }

    private Inventory discover(String flags) {
        return Probe.discover(Lab.RELEASE, library(flags));
    }

    private String library(String flags) {
        Optional<String> include = Stream.of(System.getenv("NVML_INCLUDE"), "/usr/local/cuda/include", "/usr/include")
                .filter(folder -> folder != null && Files.exists(Path.of(folder, "nvml.h")))
                .findFirst();
        Lab.need(include.isPresent(), "nvml.h");
        lab.out("cc -shared -fPIC -Wall -Werror -isystem %s %s -o nvml.so \"$PROJECT/src/test/c/nvml/nvml.c\""
                .formatted(Text.shellQuoted(include.get()), flags));
        return lab.folder().resolve("nvml.so").toString();
    }
}
