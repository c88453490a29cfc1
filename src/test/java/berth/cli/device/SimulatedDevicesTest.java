package berth.cli.device;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SimulatedDevicesTest {
    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void everyFormSaysThatTheyAreSimulatedAndShowsNoLoad() {
        assertThat(lab.out("berth device 0")).isEqualTo("""
                Simulated devices, which have no readings
                DEV  MODEL          BUS ID  TEMP  POWER  MEMORY  UTIL  ERR  STATE  JOB  USER
                0    simulated GPU  -          -      -       -     -    -  free   -    -
                """);
        assertThat(lab.out("berth device dump 0 -n 1")).endsWith(",box,0,,true,,,,,,\n");
        for (String command : List.of("list -l", "ps", "topology", "health")) {
            assertThat(lab.out("berth device " + command)).containsIgnoringCase("simulated");
        }
        for (String command : List.of("ps", "topology", "health")) {
            assertThat(lab.out("berth device " + command + " --json")).contains("\"simulated\" : true");
        }
    }

    @Test
    void aDrainedDeviceOfOneNodeIsLeftOutUntilItIsResumed() {
        lab.write("two.toml", """
                version = 1
                [[nodes]]
                names = "n[1-2]"
                cpus = 4
                memory = "4G"
                gpus = 2
                """);

        assertThat(lab.out("""
                export BERTH_ON=$PWD/two.toml
                berth device drain n1:0 --reason lent
                berth device drain n1:0
                srun -w n1 --gpus=1 printenv CUDA_VISIBLE_DEVICES
                berth device resume n1
                srun -w n1 --gpus=2 printenv CUDA_VISIBLE_DEVICES
                berth device drain 0 2>&1 || true
                """)).isEqualTo("""
                simulated device n1:0: drained (lent); for no new job until resumed
                simulated device n1:0: already drained (lent)
                1
                simulated device n1:0: resumed
                simulated device n1:1: not drained
                0,1
                berth: error: '0' does not say which node; write NODE:0
                berth: choose from simulated devices n1:0-1 n2:0-1
                """);
    }

    @Test
    void aNodeWhoseNameIsNearlyACommandsIsStillANode() {
        assertThat(lab.out("sed -i s/box/host/ $BERTH_ON; berth device host")).contains("3    simulated GPU");
    }

    @Test
    void nothingThatIsGivenIsIgnored() {
        assertThat(lab.run("""
                berth device --json ps
                berth device helth
                berth device dump -i 0
                berth device dump -t 1
                berth device dump --json -n 100000
                """).err())
                .contains(
                        "options and devices go after the command",
                        "did you mean health?",
                        "--interval must be from 0.1",
                        "no chosen device has a tile '1'",
                        "has room for 2500 rounds");
    }
}
