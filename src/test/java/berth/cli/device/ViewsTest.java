package berth.cli.device;

import static berth.cli.device.MadeUp.GB;
import static berth.cli.device.MadeUp.gaudi;
import static berth.cli.device.MadeUp.mig;
import static berth.cli.device.MadeUp.nvidia;
import static berth.cli.device.MadeUp.roster;
import static berth.cli.device.MadeUp.twoTiles;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import berth.device.Metric;
import berth.device.Reading.Client;
import berth.device.Symptom.Check;
import berth.device.Symptom.Grade;
import berth.engine.Survey.Occupant;
import berth.model.Outage;
import berth.view.text.Screen;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ViewsTest {
    private static MadeUp busyH100() {
        return nvidia(0)
                .reads(Metric.TEMPERATURE, 61)
                .reads(Metric.POWER, 652.4)
                .reads(Metric.POWER_CAP, 700)
                .reads(Metric.MEMORY_USED, 71.5 * GB)
                .reads(Metric.MEMORY_TOTAL, 79.6 * GB)
                .reads(Metric.UTILISATION, 100)
                .reads(Metric.MEMORY_ERRORS_UNCORRECTED, 0)
                .heldBy("4711", "marianne", 0);
    }

    @Test
    void severalMakersShareOneTableInWhichNothingMissingIsZero() {
        ChosenDevices roster = roster(
                busyH100(),
                twoTiles(1).reads(Metric.POWER, 281).reads(Metric.MEMORY_USED, 512 << 20),
                gaudi(2, 5).reads(Metric.POWER_CAP, 600).out(Outage.Cause.DRAINED, "lent \033[2J out"),
                mig(3).heldBy("7", "a", 1).heldBy("8", "a", 1).heldBy("9_1", "b", 2));

        assertThat(new ListView(roster, UTC).text(Screen.PLAIN)).isEqualTo("""
                NVIDIA driver 570.86, read through NVML: devices 0,3
                Intel driver 1.3.2, read through Level Zero: device 1
                Gaudi driver 1.19.1, read through HLML: device 2
                DEV  MODEL             BUS ID        TEMP      POWER        MEMORY  UTIL  ERR  STATE    JOB    USER
                0    H100 80GB HBM3    0000:1a:00.0  61 C  652/700 W  71.5/79.6 GB  100%    0  held     4711   marianne
                1    Max 1550          0000:1b:00.0     -      281 W        512 MB     -    -  free     -      -
                2    HL-225            0000:1c:00.0     -    -/600 W             -     -    -  drained  -      -
                3    A100 MIG 1g.10gb  0000:c1:00.0     -          -             -     -    -  held     7,8+1  a,b
                device 2: drained since 2026-03-01T12:00:00: lent \\x1b[2J out
                """);
    }

    @Test
    void theListFitsAHundredColumnsWholeAndEightyWithoutTheBusId() {
        var view = new ListView(roster(busyH100()), UTC);

        assertThat(view.text(Screen.PLAIN).lines()).allMatch(line -> line.length() <= 100);
        assertThat(view.text(Screen.PLAIN.withWidth(80)).lines())
                .allMatch(line -> line.length() <= 80)
                .last()
                .asString()
                .contains("H100 80GB", "652/700 W", "71.5/79.6 GB", "100%", "4711", "marianne");
    }

    @ParameterizedTest
    @ValueSource(ints = {40, 50, 60, 70})
    void noRowWrapsOnANarrowScreen(int width) {
        ChosenDevices roster = roster(
                busyH100()
                        .shows(Check.PCIE, Grade.WARNING, "x8 of x16")
                        .reads(Metric.PCIE_WIDTH, 8)
                        .runs(new Occupant(
                                new Client(4_000_000, 40L << 30, List.of("compute", "copy")),
                                "python train.py --epochs 90",
                                "marianne",
                                "4711",
                                true)),
                nvidia(1).out(Outage.Cause.UNCHECKED, "slow"));
        for (View view : List.of(new ListView(roster, UTC), new HealthView(roster), new ProcessView(roster))) {
            assertThat(view.text(Screen.PLAIN.withWidth(width)).lines().filter(line -> line.matches("(DEV|\\d)  .*")))
                    .hasSizeGreaterThan(1)
                    .allMatch(line -> line.length() <= width)
                    .anyMatch(line -> line.matches("0 .*(4711|warning).*"));
        }
    }

    @Test
    void aJobShowsOnADeviceThatItWasNotGiven() {
        MadeUp taken =
                nvidia(0).runs(new Occupant(new Client(90, 9L << 30, List.of()), "python", "marianne", "12", true));
        assertThat(new ListView(roster(taken), UTC).text(Screen.PLAIN)).containsPattern("free +- +-");
        assertThat(new ListView(roster(taken.out(Outage.Cause.OCCUPIED, "in use")), UTC).text(Screen.PLAIN))
                .containsPattern("occupied +12 +marianne");
    }

    @Test
    void aGb10SharesTheHostsMemory() {
        ChosenDevices roster = roster(nvidia(0).card(card -> card.withSharesHostMemory(true)));

        assertThat(new ListView(roster, UTC).text(Screen.PLAIN)).contains("shared with host");
        assertThat(new LongView(roster, UTC).text(Screen.PLAIN)).containsPattern("Memory +shared with the host");
    }

    @Test
    void theLongFormHasTilesModuleIdsAndTheGpuOfAnInstance() {
        MadeUp max = twoTiles(0)
                .card(card -> card.withProperties(Map.of("execution units", "1024")))
                .reading(reading -> reading.withTiles(
                        List.of(Map.of(Metric.POWER, 140.0, Metric.FREQUENCY, 1600.0), Map.of(Metric.POWER, 90.0))));

        assertThat(new LongView(roster(max, gaudi(1, 5), mig(2)), UTC).text(Screen.PLAIN))
                .contains("""
                          BY TILE      TILE 0  TILE 1
                          Power         140 W    90 W
                          Frequency  1600 MHz       -
                        """)
                .containsPattern("execution units +1024")
                .containsPattern("Module id +5")
                .containsPattern("Instance of +GPU-whole")
                .doesNotContain("Temperature");
    }

    @Test
    void processesShowTheirJobAndThoseThatCannotBeListedAreSaidToBeSo() {
        MadeUp max = twoTiles(0)
                .runs(new Occupant(new Client(48, 2L << 20, List.of("compute")), "xpumd", "root", null, false))
                .runs(new Occupant(new Client(90, 40L << 30, List.of("compute", "copy")), "py\nx", "a", "12", true))
                .runs(new Occupant(new Client(7000, null, List.of()), null, null, null, true));
        var view = new ProcessView(roster(max, gaudi(1, 0), gaudi(2, 1)));

        assertThat(view.text(Screen.PLAIN)).isEqualTo("""
                DEV   PID  USER   MEMORY  ENGINES       JOB      COMMAND
                0      90  a     40.0 GB  compute,copy  12       py\\x0ax
                0      48  root   2.0 MB  compute       none     xpumd
                0    7000  -           -  -             outside  -
                """);
        assertThat(view.remarks())
                .hasSize(2)
                .contains("the processes on devices 1-2 cannot be listed: HLML does not tell them");
        assertThat(view.json().devices().get(1).processes()).isNull();
    }

    @Test
    void healthGivesTheDetailsOfWhatIsWrong() {
        var view = new HealthView(roster(
                nvidia(0).shows(Check.TEMPERATURE, Grade.OK, "").reads(Metric.TEMPERATURE, 40),
                nvidia(1).shows(Check.PCIE, Grade.WARNING, "8 of 16 lanes").reads(Metric.PCIE_WIDTH, 8),
                nvidia(2).shows(Check.ECC, Grade.FAILED, "2 uncorrected errors"),
                nvidia(3)));

        assertThat(view.text(Screen.PLAIN)).isEqualTo("""
                DEV  MODEL           DRIVER  ECC     THROTTLING  TEMPERATURE  PCIE
                0    H100 80GB HBM3  -       -       -           ok (40 C)    -
                1    H100 80GB HBM3  -       -       -           -            warning (x8)
                2    H100 80GB HBM3  -       FAILED  -           -            -
                3    H100 80GB HBM3  -       -       -           -            -
                device 1: warning: 8 of 16 lanes
                device 2: failed: 2 uncorrected errors
                4 devices: 1 failed, 1 with a warning, 1 ok, 1 unknown
                """);
    }

    @ParameterizedTest
    @CsvSource({"UNKNOWN,0,0", "OK,0,0", "WARNING,0,1", "FAILED,1,1"})
    void onlyAFailureFailsUnlessWarningsAreAskedTo(Grade grade, int code, int strictCode) {
        var view = new HealthView(roster(nvidia(0).shows(Check.ECC, grade, ""), nvidia(1)));

        assertThat(List.of(view.exitCode(false), view.exitCode(true))).containsExactly(code, strictCode);
    }
}
