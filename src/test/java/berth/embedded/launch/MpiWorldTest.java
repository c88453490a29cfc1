package berth.embedded.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class MpiWorldTest {
    @Property(seed = "1", tries = 200)
    void theMappingGivesBackEachRanksNode(@ForAll @Size(min = 1, max = 60) List<@IntRange(max = 3) Integer> nodes) {
        var expanded = new ArrayList<Integer>();
        Pattern.compile("\\((\\d+),(\\d+),(\\d+)\\)")
                .matcher(MpiWorld.mapping(nodes))
                .results()
                .forEach(block -> {
                    int first = Integer.parseInt(block.group(1));
                    for (int node = first; node < first + Integer.parseInt(block.group(2)); node++) {
                        expanded.addAll(Collections.nCopies(Integer.parseInt(block.group(3)), node));
                    }
                });
        assertThat(expanded).isEqualTo(nodes);
    }

    @Test
    void aLargeEvenStepIsOneBlockAndAnUnsayableOneIsLeftOut() {
        assertThat(MpiWorld.mapping(
                        IntStream.range(0, 4096).mapToObj(rank -> rank / 8).toList()))
                .isEqualTo("(vector,(0,512,8))");
        assertThat(MpiWorld.mapping(
                        IntStream.range(0, 4096).mapToObj(rank -> rank % 2).toList()))
                .isEmpty();
    }
}
