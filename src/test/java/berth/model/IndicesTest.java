package berth.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class IndicesTest {
    @Property(seed = "1")
    void theyBehaveAsSets(
            @ForAll Set<@IntRange(max = 12) Integer> some, @ForAll Set<@IntRange(max = 12) Integer> others) {
        assertThat(of(some).size()).isEqualTo(some.size());
        assertThat(IntStream.range(0, 14).filter(of(some)::contains)).containsExactlyInAnyOrderElementsOf(some);
        assertThat(of(some).and(of(others)).stream())
                .containsExactlyElementsOf(
                        some.stream().filter(others::contains).sorted().toList());
        assertThat(of(some).without(of(others)).stream())
                .containsExactlyElementsOf(some.stream()
                        .filter(index -> !others.contains(index))
                        .sorted()
                        .toList());
    }

    @Test
    void theyAreWrittenAsSlurmWritesThem() {
        assertThat(of(Set.of(1, 3, 5))).hasToString("1-5:2");
        assertThat(of(Set.of(1, 2, 3, 7, 9))).hasToString("1-3,7,9");
    }

    private static Indices of(Set<Integer> members) {
        var bits = new BitSet();
        members.forEach(bits::set);
        return Indices.of(bits);
    }
}
