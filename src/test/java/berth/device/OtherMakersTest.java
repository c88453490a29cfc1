package berth.device;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.StandInGpus;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Intel's GPUs and Gaudi cards through the real commands and service, on stand-ins for their libraries. */
class OtherMakersTest {
    private static final String MASKS = "sh -c 'env | grep -E \"^(CUDA_VISIBLE|ZE_|HABANA|HLS_|ROCR|HIP_)\" | sort'";

    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    private final berth.device.intel.StandIn intel = new berth.device.intel.StandIn(lab);
    private final berth.device.gaudi.StandIn gaudi = new berth.device.gaudi.StandIn(lab);

    @Test
    void anIntelJobGetsItsCardsTilesAndAFaultyCardIsPassedOver() {
        intel.install(3);
        for (int card = 0; card < 3; card++) {
            intel.set(card + "/tiles", 2);
            intel.set(card + "/power", "0 POWER_DOMAIN_STACK 100", "1 POWER_DOMAIN_STACK 40");
            intel.set(card + "/processes", "4000000 2 ENGINE_TYPE_FLAG_COMPUTE");
        }
        intel.set("unprivileged");
        intel.set("0/reset", "RESET_REASON_FLAG_WEDGED");
        intel.set("1/ports", "0 FABRIC_PORT_STATUS_HEALTHY 2 0 4");
        intel.set("2/ports", "1 FABRIC_PORT_STATUS_HEALTHY 1 0 4");
        configure("level_zero_library", intel);

        assertThat(srun("--gres=gpu:pvc:2 --constraint=xelink2"))
                .isEqualTo("ZE_AFFINITY_MASK=2,3,4,5\nZE_FLAT_DEVICE_HIERARCHY=FLAT\n");
        assertThat(lab.out("ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE srun --mem=100M --gpus=2 printenv ZE_AFFINITY_MASK"))
                .isEqualTo("1,2\n");
        assertThat(lab.out("berth device list"))
                .containsPattern("(?m)^0 .*Max 1100 +0000:20:00.0 .* faulty ")
                .containsPattern("(?m)^1 .*Max 1100 +0000:21:00.0 +- +140 W +0.0/48.0 GB +- .* free ");
        assertThat(lab.out("berth device dump -d 1 --tiles 0,1 -m utilisation,power -n 1"))
                .contains(",1,0,false,,,100\n", ",1,1,false,,,40\n");
    }

    @Test
    void aGaudiJobGetsModuleIdsInAGroupThatItsRuntimeSupports() {
        gaudi.install(List.of(5, 1, 4, 0));
        gaudi.set("3/memory_used", 98000);
        configure("hlml_library", gaudi);

        assertThat(srun("--gres=gpu:gaudi2:2"))
                .as("another user is on module 0")
                .isEqualTo("HABANA_VISIBLE_MODULES=4,5\n");
        assertThat(srun("--gpus=1")).isEqualTo("HABANA_VISIBLE_MODULES=1\nHLS_MODULE_ID=1\n");
        assertThat(lab.out("berth device list"))
                .containsPattern("(?m)^3 +Gaudi2 HL-225 +0000:40:00.0 +27 C +80/600 W +0.8/96.0 GB +0% .* free ");
    }

    @Test
    void withTwoMakersAJobSeesOnlyItsOwnDevice() {
        StandInGpus.install(lab, 1);
        intel.install(1);
        configure("level_zero_library", intel);
        lab.out("echo 'nvml_library = \"%s\"' >>$BERTH_HOME/local.toml".formatted(StandInGpus.library(lab)));

        assertThat(srun("--gres=gpu:a100:1")).isEqualTo("CUDA_VISIBLE_DEVICES=0\nZE_AFFINITY_MASK=9999\n");
        assertThat(srun("--gres=gpu:pvc:1"))
                .isEqualTo("CUDA_VISIBLE_DEVICES=\nZE_AFFINITY_MASK=0\nZE_FLAT_DEVICE_HIERARCHY=FLAT\n");
        assertThat(lab.out("berth device list"))
                .containsPattern("(?m)^0 +A100.* free ")
                .containsPattern("(?m)^1 .*Max 1100 .* free ");

        intel.set("0/fault", "crash");
        assertThat(lab.run("berth device health").status()).isEqualTo(1);
        assertThat(srun("--gpus=1")).startsWith("CUDA_VISIBLE_DEVICES=0\n");
    }

    @Test
    void aGaudiCardThatCrashesItsLibraryIsLeftAlone() {
        gaudi.install(List.of(0, 1));
        configure("hlml_library", gaudi);
        lab.out("sbatch -Q --hold --mem=100M --wrap true");
        gaudi.set("0/fault", "crash");

        lab.out("await 'berth device list | grep -q \"^0 .* faulty \"'");
        assertThat(srun("--gpus=1")).isEqualTo("HABANA_VISIBLE_MODULES=1\nHLS_MODULE_ID=1\n");
    }

    private void configure(String key, StandInCards cards) {
        lab.write(
                "local.toml",
                "version = 1\ndevice_root = \"%s\"\n%s = \"%s\"\n".formatted(lab.folder(), key, cards.library()));
        lab.out("mv local.toml $BERTH_HOME");
    }

    private String srun(String options) {
        return lab.out("srun --mem=100M " + options + " " + MASKS);
    }
}
