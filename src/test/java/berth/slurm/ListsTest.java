package berth.slurm;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Indices;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Request;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The values that are small languages: indices, job references, dependencies and constraints. */
class ListsTest {
    private static final List<String> FEATURES = List.of("a", "b", "c");

    /** A constraint's text, with its meaning worked out apart from the parser. */
    record Formula(String text, Predicate<List<String>> holds) {}

    @Property(seed = "1")
    void indicesAreReadBackAsTheyAreWritten(@ForAll @Size(min = 1, max = 20) Set<@IntRange(max = 40) Integer> members) {
        Indices indices = IndexLists.parse(members.stream().map(String::valueOf).collect(joining(",")))
                .orElseThrow();
        assertThat(indices.stream().boxed()).containsExactlyElementsOf(new TreeSet<>(members));
        assertThat(IndexLists.parse(indices.toString()).orElseThrow().stream().boxed())
                .containsExactlyElementsOf(new TreeSet<>(members));
    }

    @Property(seed = "1")
    void aStepSkipsIndices(
            @ForAll @IntRange(max = 20) int first,
            @ForAll @IntRange(max = 30) int length,
            @ForAll @IntRange(min = 1, max = 9) int step) {
        assertThat(IndexLists.parse(first + "-" + (first + length) + ":" + step).orElseThrow().stream()
                        .boxed())
                .containsExactlyElementsOf(
                        Stream.iterate(first, index -> index <= first + length, index -> index + step)
                                .toList());
    }

    @Test
    void aLargeArrayIsOneRange() {
        assertThat(IndexLists.parseArray("0-99999%8"))
                .isEqualTo(new Request.Array(new Indices(List.of(new Indices.Range(0, 99_999, 1))), 8));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            12               ; 12       ;
            12_*             ; 12       ;
            12_3.batch       ; 12_3     ; batch
            12_[3]           ; 12_3     ;
            12_[1-3,7%2]     ; 12_[1-3,7] ;
            12.0             ; 12       ; 0
            """)
    void jobReferences(String text, String job, @Nullable String step) {
        JobRefs.WithStep read = JobRefs.parseWithStep(text).orElseThrow();
        assertThat(read.job()).hasToString(job);
        assertThat(read.step()).isEqualTo(step);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "x", "12_", "12_x", "12_[", "12_[3-1]", "12.", "12.x", "12_1-3", "-1", "99999999999999999999"
            })
    void badJobReferences(String text) {
        assertThat(JobRefs.parseWithStep(text)).isEmpty();
    }

    @Test
    void aCommaInBracketsSeparatesNothing() {
        assertThat(JobRefs.split("1,2_[1,3],4_[5,")).containsExactly("1", "2_[1,3]", "4_[5,");
    }

    @Property(seed = "1", edgeCases = EdgeCasesMode.NONE)
    void aConstraintMeansWhatItSaysFromLeftToRight(
            @ForAll("formulas") Formula formula, @ForAll @IntRange(max = 7) int chosen) {
        List<String> features = FEATURES.stream()
                .filter(name -> (chosen >> FEATURES.indexOf(name) & 1) == 1)
                .toList();
        Node node = Node.of("n", List.of(), Memory.NONE, List.of()).withFeatures(features);
        assertThat(Constraints.parse(formula.text).isMetBy(node)).isEqualTo(formula.holds.test(features));
    }

    @Provide
    Arbitrary<Formula> formulas() {
        Arbitrary<Formula> feature =
                Arbitraries.of(FEATURES).map(name -> new Formula(name, features -> features.contains(name)));
        return Arbitraries.recursive(
                () -> feature,
                smaller -> smaller.flatMap(left -> Arbitraries.oneOf(feature, smaller)
                        .flatMap(right -> {
                            String operand = right.text.length() == 1 ? right.text : "(" + right.text + ")";
                            return Arbitraries.of(
                                    new Formula(left.text + "&" + operand, left.holds.and(right.holds)),
                                    new Formula(left.text + "|" + operand, left.holds.or(right.holds)));
                        })),
                0,
                4);
    }

    @Test
    void whatIsOverALimitIsRefused() {
        int deepest = Constraints.DEEPEST_NESTING;
        assertThat(Constraints.parse("(".repeat(deepest) + "a" + ")".repeat(deepest))
                        .features())
                .containsExactly("a");
        assertThatThrownBy(() -> Constraints.parse("(".repeat(1_000_000))).hasMessageContaining("16 deep at most");
        assertThatThrownBy(() -> Constraints.parse("a|a&".repeat(100_000) + "a"))
                .hasMessageContaining("100 features at most");
        assertThatThrownBy(() -> IndexLists.parseArray("0-4000001")).hasMessageContaining("up to 4000000");
        assertThatThrownBy(() -> IndexLists.parseArray("0-3999999,".repeat(10_000)))
                .isInstanceOf(Denial.class);
        assertThatThrownBy(() -> DependencyLists.parse("afterok" + ":1_[0-3999999]".repeat(1_000)))
                .hasMessageContaining("10000 others at most");
        assertThatThrownBy(() -> DependencyLists.parse("afterok" + ":1".repeat(20_000) + ":2"))
                .hasMessageContaining("10000 others at most");
        assertThatThrownBy(() -> HostList.expand("a[1-9999]b[1-9999]c[1-9999]"))
                .hasMessageContaining("65536 names at most");
        assertThatThrownBy(() -> HostList.expand("a" + "[1]".repeat(100_000)))
                .hasMessageContaining("255 characters at most");
    }
}
