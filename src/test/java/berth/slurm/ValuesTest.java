package berth.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Memory;
import berth.model.Problem;
import berth.model.Request;
import berth.model.TimeLimit;
import berth.slurm.binding.GpuBinding;
import berth.slurm.binding.TaskList;
import berth.slurm.option.Notices;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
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
    private static final ZonedDateTime NOW = ZonedDateTime.of(2030, 3, 30, 14, 30, 0, 0, ZoneId.of("Europe/Oslo"));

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

    @ParameterizedTest
    @CsvSource({
        "now+90, FUTURE, 2030-03-30T14:31:30", "now+1day, FUTURE, 2030-03-31T15:30:00",
                "now-2 weeks, PAST, 2030-03-16T14:30:00",
        "16:00, FUTURE, 2030-03-30T16:00:00", "9:00, FUTURE, 2030-03-31T09:00:00", "9:00, PAST, 2030-03-30T09:00:00",
        "12:00am, FUTURE, 2030-03-31T00:00:00", "midnight, PAST, 2030-03-30T00:00:00",
                "today, FUTURE, 2030-03-30T00:00:00",
        "noon tomorrow, FUTURE, 2030-03-31T12:00:00", "teatime, FUTURE, 2030-03-30T16:00:00",
                "0120, FUTURE, 2031-01-20T00:00:00",
        "01/20, PAST, 2030-01-20T00:00:00", "2020-01-01, FUTURE, 2020-01-01T00:00:00"
    })
    void datesOnTheEveOfSummerTime(String text, Dates.Lean lean, String meant) {
        assertThat(Times.date(Dates.parse(text, NOW, lean), NOW.getZone())).isEqualTo(meant);
    }

    @Property(seed = "1")
    void aDateIsReadBackAsItIsWritten(@ForAll @IntRange int second) {
        Instant moment = Instant.ofEpochSecond(second);
        assertThat(Dates.parse(
                        Times.date(moment, ZoneOffset.UTC), NOW.withZoneSameInstant(ZoneOffset.UTC), Dates.Lean.FUTURE))
                .isEqualTo(moment);
    }

    @Property(seed = "1")
    void aSignalIsReadBackFromItsName(@ForAll @IntRange(min = 1, max = 64) int number) {
        assertThat(Signals.parse(Signals.name(number).toLowerCase(Locale.ROOT))).contains(number);
    }

    @Test
    void warningsHaveASignalATimeAndARecipient() {
        assertThat(Notices.warning("b:SIGUSR1@90")).isEqualTo(new Request.Warning(10, Duration.ofSeconds(90), true));
        assertThat(Notices.warning("R:TERM")).isEqualTo(new Request.Warning(15, Duration.ofSeconds(60), false));
    }

    @Test
    void mapsAndMasksOfGpusMayRepeat() {
        assertThat(GpuBinding.parse("map_gpu:0*2,3").rule())
                .isEqualTo(new GpuBinding.Listed(new TaskList(List.of(List.of(0), List.of(0), List.of(3)))));
        assertThat(GpuBinding.parse("verbose,mask_gpu:0x3,c"))
                .isEqualTo(new GpuBinding(
                        new GpuBinding.Listed(new TaskList(List.of(List.of(0, 1), List.of(2, 3)))), true));
    }

    @Test
    void aNameMayHaveSeveralRanges() {
        assertThat(HostList.expand("r[1-2]n[3-4] login,")).containsExactly("r1n3", "r1n4", "r2n3", "r2n4", "login");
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
