package berth.cluster.load;

import static org.assertj.core.api.Assertions.assertThat;

import berth.engine.NodeList.Use;
import berth.model.Device;
import berth.model.Memory;
import berth.model.Node;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GresUsedTest {
    private static final List<String> TYPES = List.of("a100", "a100", "a100_3g.20gb", "1g.5gb");
    private static final Node NODE = Node.of(
                    "n",
                    List.of(),
                    Memory.NONE,
                    IntStream.range(0, 4)
                            .mapToObj(i -> Device.of("n:" + i, i, TYPES.get(i), Device.Maker.NVIDIA))
                            .toList())
            .withShardsPerGpu(4);

    /** A GPU is H if it is held, and otherwise its idle shards. "~" means that which are held is not known. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gpu:a100:0(IDX:N/A),gpu:a100_3g.20gb:0(IDX:N/A),shard:0     | 4444
            gpu:a100:1(IDX:1),gpu:1g.5gb:1(IDX:3),bandwidth:lustre:4G   | 4H4H
            gpu:(null):2(IDX:0,2)                                       | H4H4
            gpu:2(IDX:1-2)                                              | 4HH4
            gpu:2                                                       | HH44~
            gpu:A100:2                                                  | HH44
            gpu:a100:1(IDX:3)                                           | H444~
            gpu:a100:1(IDX:1),shard:a100:1(IDX:0)                       | ?H44
            shard:a100:3(-/4,3/4),gpu:a100:1(IDX:0)                     | H144
            gpu:0,shard:2                                               | ??44~
            mps:a100:30(30/100,0/100)                                   | 0444
            gpumem:4,nogpu:2                                            | 4444
            """)
    void eachReleasesListIsRead(String list, String expected) {
        GresUsed used = GresUsed.of(NODE, list);

        assertThat(NODE.devices().stream()
                                .map(device -> used.use(device) == Use.HELD
                                        ? "H"
                                        : String.valueOf(used.idleShards(device))
                                                .replace("null", "?"))
                                .collect(Collectors.joining())
                        + (used.indicesKnown() ? "" : "~"))
                .isEqualTo(expected);
    }

    @Property(seed = "1", tries = 300)
    void whateverFollowsACountIsBelieved(
            @ForAll @Chars({'I', 'D', 'X', ':', '0', '3', '9', '-', '/', '(', ')'}) String detail) {
        GresUsed used = GresUsed.of(NODE, "gpu:3(IDX:" + detail + ")");

        assertThat(NODE.devices())
                .filteredOn(device -> used.use(device) == Use.HELD)
                .hasSize(3);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            IDLE+CLOUD+POWERED_DOWN+NOT_RESPONDING, idle~,
            MIXED+DRAIN, draining,
            IDLE+DRAIN+NOT_RESPONDING, drained*, node not responding
            IDLE+MAINTENANCE+RESERVED, maint, in maintenance
            MIXED+REBOOT_REQUESTED, mixed@, node about to reboot
            IDLE+PLANNED, planned,
            NEWER+FLAG, newer,
            """)
    void aNodesStateIsSpelledAsSinfoDoes(String state, String spelled, String trouble) {
        assertThat(NodeState.of(state).spelled()).isEqualTo(spelled);
        assertThat(NodeState.of(state).trouble().orElse(null)).isEqualTo(trouble);
    }
}
