package berth.usage;

import static berth.device.Metric.MEMORY_USED;
import static berth.device.Metric.POWER;
import static berth.device.Metric.UTILISATION;
import static berth.usage.Samples.GIB;
import static org.assertj.core.api.Assertions.assertThat;

import berth.device.Metric;
import berth.device.Reading;
import berth.model.Device;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObservationTest {
    private static final long OWN = 10;
    private static final long NEIGHBOUR = 20;
    private static final Map<Metric, Double> BUSY = Map.of(UTILISATION, 90.0, POWER, 300.0, MEMORY_USED, 9 * GIB);

    @ParameterizedTest
    @CsvSource(textBlock = """
            # maker, percent, MiB, watts of 300, processes, verdict
            NVIDIA,  1, 30000, 290, 1, IDLE
            NVIDIA,  2,     0,  20, 0, BUSY
            GAUDI,  15,   512,  90, 0, IDLE
            GAUDI,  15, 30000,  90, 0, BUSY
            INTEL,    ,    25,  28, 1, IDLE
            INTEL,    ,  9000,  40, 1, IDLE
            INTEL,    ,  9000,  80, 1, UNKNOWN
            INTEL,    ,  9000, 250, 1, BUSY
            INTEL,    ,    25, 250, 1, UNKNOWN
            NVIDIA,   ,    12,    , 0, IDLE
            NVIDIA,   ,   150,    , 1, UNKNOWN
            NVIDIA,   ,  4000,    , 1, UNKNOWN
            NVIDIA,   ,      ,    , 0, UNKNOWN
            """)
    void aGpuIsJudgedByUtilisationAndElseByPowerAndMemory(
            Device.Maker maker, Double percent, Double mebibytes, Double watts, int processes, Activity expected) {
        var values = new HashMap<>(Map.of(Metric.POWER_CAP, 300.0));
        values.compute(UTILISATION, (_, _) -> percent);
        values.compute(MEMORY_USED, (_, _) -> mebibytes == null ? null : mebibytes * (1 << 20));
        values.compute(POWER, (_, _) -> watts);
        Reading reading = Reading.of("gpu0", values).withClients(Collections.nCopies(processes, client(OWN)));
        assertThat(Activity.of(maker, reading)).isEqualTo(expected);
    }

    @Test
    void besideANeighbourAShardHasOnlyItsOwnMemory() {
        Observation seen = shard(BUSY, OWN, NEIGHBOUR);
        assertThat(seen.reading().values()).isEqualTo(Map.of(MEMORY_USED, GIB));
        assertThat(seen.activity()).isEqualTo(Activity.UNKNOWN);
        assertThat(shard(Map.of(UTILISATION, 0.0), OWN, NEIGHBOUR).activity()).isEqualTo(Activity.IDLE);
    }

    @Test
    void aShardWithNoProcessOnTheGpuIsIdleHoweverBusyItsNeighbour() {
        Observation seen = shard(BUSY, NEIGHBOUR);
        assertThat(seen.reading().values()).isEqualTo(Map.of(MEMORY_USED, 0.0, UTILISATION, 0.0));
        assertThat(seen.activity()).isEqualTo(Activity.IDLE);
    }

    @Test
    void theOnlyShardOnAGpuHasAllOfIt() {
        assertThat(shard(BUSY, OWN).reading().values()).isEqualTo(BUSY);
    }

    @Test
    void theHostsPidsTellAShardInAContainerNothing() {
        Observation seen = shard(BUSY, 4_000_000);
        assertThat(seen.reading().values()).isEmpty();
        assertThat(seen.activity()).isEqualTo(Activity.UNKNOWN);
    }

    private static Observation shard(Map<Metric, Double> values, long... pids) {
        Reading reading = Reading.of("gpu0", values)
                .withClientsKnown(true)
                .withClients(
                        LongStream.of(pids).mapToObj(ObservationTest::client).toList());
        return Observation.ofShard(Samples.card(0), reading, Samples.TRUST, Set.of(OWN), List.of(Set.of(NEIGHBOUR)));
    }

    private static Reading.Client client(long pid) {
        return new Reading.Client(pid, 1L << 30, List.of());
    }
}
