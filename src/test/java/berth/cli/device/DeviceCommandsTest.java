package berth.cli.device;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.StandInGpus;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The real commands and service, on a stand-in for NVML. */
class DeviceCommandsTest {
    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    private JsonNode json(String command) {
        return JsonMapper.shared().readTree(lab.out(command));
    }

    @Test
    void aJobShowsOnItsDeviceAndInsideItOnlyThatDeviceShows() {
        StandInGpus.install(lab, 2);
        StandInGpus.set(lab, "0/utilisation", 97);
        lab.write("job.sh", """
                #!/bin/bash
                echo "$$ 3072" >$BERTH_HOME/gpus/$CUDA_VISIBLE_DEVICES/processes
                berth device >own 2>said; berth device --all >all; berth device 1 2>refused
                berth top --all >top; touch ready
                until [ -e go ]; do sleep 0.05; done
                """);
        lab.out("sbatch --gpus=1 --mem=100M job.sh; await 'test -e ready'");

        assertThat(lab.out("cat all"))
                .startsWith("NVIDIA driver 550.90.07, read through ")
                .containsPattern(
                        "(?m)^0 +A100-SXM4-40GB +0000:a0:00.0 +34 C +55/400 W +0.0/40.0 GB +97% +0 +held +1 +\\w+$")
                .containsPattern("(?m)^1 .* free +- +-$");
        assertThat(lab.out("cat own")).contains("0000:a0:00.0").doesNotContain("0000:a1:00.0");
        assertThat(lab.out("cat said")).contains("these are the devices of job 1; --all shows every device");
        assertThat(lab.out("cat refused")).contains("job 1 does not hold device 1, only device 0; add --all");
        assertThat(lab.out("cat top")).startsWith("2 GPUs");
        assertThat(lab.out("berth device ps")).containsPattern("(?m)^0 +\\d+ +\\w+ +3.0 GB +compute +1 +.*bash");
        assertThat(lab.out("berth device drain 0-1 --reason 'for the display'")).isEqualTo("""
                device 0: drained (for the display); for no new job until resumed; still held by job 1 until it ends
                device 1: drained (for the display); for no new job until resumed
                """);

        JsonNode first = json("berth device list --json a0:00.0").get("devices").get(0);
        assertThat(first.get("state").asString()).isEqualTo("draining");
        assertThat(first.at("/jobs/0/job").asString()).isEqualTo("1");
        assertThat(first.at("/outages/0/reason").asString()).isEqualTo("for the display");
        assertThat(first.at("/readings/memory_total_bytes").asLong()).isEqualTo(40L << 30);
        assertThat(first.at("/readings/eu_active_percent").isNull()).isTrue();
    }

    @Test
    void dumpGivesRoundsOfCsvAndEndsQuietly() {
        StandInGpus.install(lab, 2);
        StandInGpus.set(lab, "1/memory_used", 10240);

        Lab.Result dump = lab.run("berth device dump -d 1 -m 1,5,eu_stall -i 0.1 -n 3");
        assertThat(dump.out().lines().findFirst())
                .contains(
                        "timestamp,node,device,tile,simulated,jobs,power_watts,memory_utilisation_percent,eu_stall_percent");
        assertThat(dump.out().lines().skip(1))
                .hasSize(3)
                .doesNotHaveDuplicates()
                .allMatch(row -> row.endsWith(",1,,false,,55,25,"));
        assertThat(dump.err()).containsOnlyOnce("no chosen device reports eu_stall\n");

        assertThat(lab.run("set -o pipefail; berth device dump -i 0.2 | head -2 >/dev/null"))
                .extracting(Lab.Result::status, Lab.Result::out)
                .containsExactly(0, "");
        assertThat(lab.run("berth device dump -i 60 >rows & await 'grep -q false rows'; kill -INT $!; wait $!"))
                .isEqualTo(new Lab.Result(130, "", ""));
        assertThat(json("berth device dump --json -m power -n 2 -i 0.1").get("samples"))
                .hasSize(4)
                .allMatch(sample -> sample.at("/readings/power_watts").asInt() == 55);
    }

    @Test
    void healthFailsForAFaultAndTopologyShowsNvLinks() {
        StandInGpus.install(lab, 2);
        StandInGpus.set(lab, "0/nvlinks", "0000:a1:00.0\n0000:a1:00.0");
        StandInGpus.set(lab, "1/nvlinks", "0000:a0:00.0\n0000:a0:00.0");
        StandInGpus.set(lab, "0/pcie_width", 8);

        assertThat(lab.out("berth device topology")).containsPattern("(?m)^0 +X +NV2 ");
        assertThat(lab.out("berth device health")).contains("warning (x8)");
        assertThat(lab.run("berth device health --strict").status()).isEqualTo(1);

        StandInGpus.set(lab, "1/ecc_uncorrected", 2);
        Lab.Result health = lab.run("berth device health");
        assertThat(health.status()).isEqualTo(1);
        assertThat(health.out()).contains("device 1: failed: ").endsWith("2 devices: 1 failed, 1 with a warning\n");
        assertThat(lab.out("berth device resume 1")).startsWith("device 1: not drained, but faulty since ");
    }

    @Test
    void withNoDeviceItSaysWhy() {
        StandInGpus.install(lab, 1);
        StandInGpus.set(lab, "fault", "mismatch");

        Lab.Result health = lab.run("berth device health");
        assertThat(health.status()).isEqualTo(3);
        assertThat(health.out()).isEmpty();
        assertThat(health.err()).contains("no accelerator was found", "version mismatch");
        assertThat(json("berth device --json").get("notes")).isNotEmpty();
    }

    @Test
    void aDrainedDeviceThatHasLeftIsResumedByTheCommandThatTheListOffers() {
        StandInGpus.install(lab, 2);

        assertThat(lab.out("""
                berth device drain 1 >/dev/null
                berth service stop >/dev/null
                mv $BERTH_HOME/gpus/1 .
                $(berth device 2>&1 | grep -o 'berth device resume.*')
                """)).endsWith(StandInGpus.uuid(1) + ": resumed, should it return\n");
        assertThat(lab.run("berth device").err()).isEmpty();
    }

    @Test
    void threeMakersShareOneMachineAndFitANarrowTerminal() {
        lab.needProgram("tmux");
        StandInGpus.install(lab, 1);
        StandInGpus.split(lab, 0, "1g.5gb", "3g.20gb");
        var intel = new berth.device.intel.StandIn(lab);
        intel.install(1);
        intel.set("0/tiles", 2);
        intel.set("0/power", "-1 POWER_DOMAIN_CARD 300 600", "0 POWER_DOMAIN_STACK 140", "1 POWER_DOMAIN_STACK 90");
        var gaudi = new berth.device.gaudi.StandIn(lab);
        gaudi.install(List.of(5));
        lab.out("""
                cat >>$BERTH_HOME/local.toml <<END
                level_zero_library = "%s"
                hlml_library = "%s"
                device_root = "$PWD"
                END
                """.formatted(intel.library(), gaudi.library()));

        String screen = lab.out("""
                tmux() { command tmux -S "$PWD/tmux" "$@"; }
                tmux new-session -d -x 80 'berth device; touch shown; read'
                await 'test -e shown'
                tmux capture-pane -peJ; tmux kill-server
                """);
        assertThat(screen).contains("\033[32mfree", "A100 MIG 3g.20gb").doesNotContain("BUS ID");
        assertThat(screen.replaceAll("\033\\[\\d+m", "").lines())
                .allMatch(line -> line.stripTrailing().length() <= 80)
                .filteredOn(line -> line.contains(" free "))
                .hasSize(4);
        assertThat(lab.out("berth device dump 2 -t all -m power -n 1"))
                .contains(",2,0,false,,140\n", ",2,1,false,,90\n");
    }
}
