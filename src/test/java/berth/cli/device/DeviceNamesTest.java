package berth.cli.device;

import static berth.cli.device.MadeUp.mig;
import static berth.cli.device.MadeUp.nvidia;
import static berth.cli.device.MadeUp.roster;
import static berth.cli.device.MadeUp.twoTiles;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.engine.Survey;
import berth.model.Problem;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeviceNamesTest {
    private static final ChosenDevices MACHINE = roster(nvidia(0), nvidia(1), twoTiles(2), mig(3), mig(4));
    private static final ChosenDevices SITE = roster(
            nvidia(0).on("a"), nvidia(1).on("a"), nvidia(2).on("a"), nvidia(0).on("b"));

    private static String chosen(ChosenDevices roster, String words) {
        return roster.labels(roster.only(List.of(words.split(" "))).devices());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1                | 1
            4,0 0            | 0,4
            1-3              | 1-3
            host:1           | 1
            all              | 0-4
            -1               | 0-4
            gpu-1ABC         | 1
            GPU-0            | 0
            00000000-0000    | 2
            0000:1b:00.0     | 1
            00000000:1B:00.0 | 1
            1c:00.0          | 2
            c1:00.0          | 3-4
            GPU-whole        | 3-4
            """)
    void devicesOfOneMachine(String words, String labels) {
        assertThat(chosen(MACHINE, words)).isEqualTo(labels);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a:1       | a:1
            a:0,2,b:0 | a:0,2 b:0
            b a:1-2   | a:1-2 b:0
            """)
    void devicesOfSeveralNodes(String words, String labels) {
        assertThat(chosen(SITE, words)).isEqualTo(labels);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5            | no device is named '5'
            0,           | no device is named ''
            other:0      | no device is named 'other:0'
            0001:1b:00.0 | no device is named '0001:1b:00.0'
            3-9          | not every index in '3-9' has a device
            GPU-         | several ids begin with 'GPU-'
            """)
    void aWrongNameListsTheRightOnes(String word, String message) {
        assertThatThrownBy(() -> chosen(MACHINE, word))
                .isInstanceOf(Problem.class)
                .hasMessageStartingWith(message)
                .hasMessageContaining("1  0000:1b:00.0  GPU-1abc  NVIDIA H100");
    }

    @Test
    void anIndexAloneNamesNothingOnSeveralNodes() {
        assertThatThrownBy(() -> chosen(SITE, "2"))
                .hasMessage("'2' does not say which node; write NODE:2\nchoose from devices a:0-2 b:0");
    }

    @Property(seed = "1", tries = 200)
    void whatIsShownCanBeGivenBack(@ForAll @Size(min = 1) Set<@IntRange(max = 40) Integer> indices) {
        ChosenDevices all =
                roster(IntStream.rangeClosed(0, 40).mapToObj(MadeUp::nvidia).toArray(MadeUp[]::new));
        List<Survey.Entry> some =
                indices.stream().sorted().map(all.devices()::get).toList();

        assertThat(all.only(List.of(all.labels(some))).devices()).isEqualTo(some);
    }

    @Property(seed = "1", tries = 500)
    void anyWordNamesDevicesOrIsRefusedInPrintableText(@ForAll("words") String word) {
        try {
            assertThat(SITE.only(List.of(word)).devices()).isNotEmpty();
        } catch (Problem refused) {
            assertThat(refused.getMessage()).doesNotContain("\033");
        }
    }

    @Provide
    Arbitrary<String> words() {
        return Arbitraries.strings().withChars("ab0129:-,.%\033").ofMaxLength(14);
    }
}
