package berth.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Memory;
import berth.model.Problem;
import berth.model.TimeLimit;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected values are what Slurm 22.05 makes of the same text. */
class ValuesTest {
    @ParameterizedTest
    @CsvSource({
        "0, UNLIMITED",
        "infinite, UNLIMITED",
        "-1, UNLIMITED",
        "90, 1:30:00",
        "1:30, 2:00",
        "0:10, 1:00",
        "100:100, 1:42:00",
        "1:2:3, 1:03:00",
        "1-, 1-00:00:00",
        "1-2, 1-02:00:00",
        "1-2:3, 1-02:03:00",
        "1-2:3:4, 1-02:04:00"
    })
    void timeLimits(String text, String shown) {
        assertThat(Times.limit(Times.parseLimit("--time", text), Times::compact))
                .isEqualTo(shown);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "1.5", "1h", ":5", "1::2", "1:2:3:4", "999999999-0"})
    void badTimeLimits(String text) {
        assertThatThrownBy(() -> Times.parseLimit("--time", text))
                .hasMessageStartingWith("Invalid --time specification\n");
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "1, 1M", "1K, 1M", "1025k, 2M", "5MB, 5M", "2g, 2G", "2048, 2G", "1T, 1T"})
    void sizes(String text, String shown) {
        assertThat(Sizes.parse("--mem", text)).hasToString(shown);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "1.5G", "2gib", "1P", "1025T", "1B", "-1", "99999999999999999999"})
    void badSizes(String text) {
        assertThatThrownBy(() -> Sizes.parse("--mem", text)).hasMessageStartingWith("Invalid --mem specification\n");
    }

    @Property(seed = "1")
    void whatIsWrittenIsReadBack(@ForAll @IntRange(min = 1, max = 50_000_000) int amount) {
        var limit = new TimeLimit(amount);
        assertThat(Times.parseLimit("--time", Times.limit(limit, Times::compact)))
                .isEqualTo(limit);
        assertThat(Times.parseLimit("--time", Times.limit(limit, Times::full))).isEqualTo(limit);
        assertThat(Sizes.parse("--mem", new Memory(amount).toString())).isEqualTo(new Memory(amount));
    }

    @Test
    void hostListsKeepTheirPaddingAndOrder() {
        List<String> names = List.of("gpu08", "gpu09", "gpu10", "gpu12", "login", "n5");
        assertThat(HostList.expand("gpu[08-10,12],login,n[5]")).isEqualTo(names);
        assertThat(HostList.fold(names)).isEqualTo("gpu[08-10,12],login,n5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ",", "n[2-1]", "n[1", "n[]", "n[1-999999999]"})
    void badHostLists(String list) {
        assertThatThrownBy(() -> HostList.expand(list)).isInstanceOf(Problem.class);
    }

    @Property(seed = "1")
    void aFoldedListExpandsToItsNames(@ForAll("nodeNames") List<String> names) {
        assertThat(HostList.expand(HostList.fold(names))).isEqualTo(names);
    }

    @Provide
    Arbitrary<List<String>> nodeNames() {
        return Arbitraries.strings()
                .withChars("0019")
                .ofMaxLength(3)
                .flatMap(number -> Arbitraries.of("n", "c1-").map(prefix -> prefix + number))
                .list()
                .ofMinSize(1)
                .ofMaxSize(12);
    }
}
