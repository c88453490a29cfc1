package berth.usage;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NodeSumsTest {
    @Test
    void nodesAreSummedWhereAllOfThemWereSampled() {
        HostUse sum = NodeSums.of(List.of(node(1, 3000, 2), node(11, 1000, 1)));

        assertThat(sum.cores().mean()).isEqualTo(3);
        assertThat(sum.peakBytes()).isEqualTo(200);
        assertThat(sum.cpuTime()).hasSeconds(7000);
        assertThat(sum.cores().series().step()).hasSeconds(4);
        assertThat(sum.cores().series().points())
                .hasSize(248)
                .allSatisfy(point -> assertThat(point.mean()).isEqualTo(3));
    }

    @Test
    void whatOneNodeLacksIsUnknown() {
        assertThat(NodeSums.of(List.of(node(1, 5, 1), HostUse.UNKNOWN))).isEqualTo(HostUse.UNKNOWN);
    }

    private static HostUse node(int firstSecond, int lastSecond, long cores) {
        Recorder recorder = Samples.recorder(0);
        for (int second = firstSecond; second <= lastSecond; second++) {
            recorder.addHost(Duration.ofSeconds(second), Duration.ofSeconds(second * cores), Map.of(0, 100L));
        }
        return recorder.recording(Duration.ofSeconds(lastSecond), true).host();
    }
}
