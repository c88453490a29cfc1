package berth.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VendorPartsTest {
    private static final Tool SHELL = new Tool(Path.of("/bin/sh"), Duration.ofMinutes(2));

    @Property(seed = "1", tries = 200)
    void aCounterGrowsByItsStepWhereverItWraps(@ForAll long start, @ForAll @LongRange(max = 1 << 20) long step) {
        for (int bits : List.of(32, 48, 64)) {
            var counter = new Counter(bits);
            long nearTheTop = -1 - (start & 0xfffff);
            assertThat(counter.advance(nearTheTop)).isEmpty();
            assertThat(counter.advance(nearTheTop + step)).contains((double) step);
        }
    }

    @Test
    void aCounterHasNoRateAcrossAResetOrWithoutTimePassing() {
        var counter = new Counter(32);
        counter.rate(1000, 0);
        assertThat(counter.rate(1600, 2)).contains(300.0);
        assertThat(counter.rate(1700, 2)).isEmpty();
        assertThat(counter.rate(50, 3)).isEmpty();
        assertThat(counter.rate(60, 4)).contains(10.0);
        assertThat(counter.total()).isEqualTo(1760);
    }

    @ParameterizedTest
    @CsvSource({
        "70.5 W, 70.5",
        "16x, 16",
        "-2 C, -2",
        "0 %, 0",
        "N/A,",
        "[N/A],",
        "[Not Supported],",
        "'',",
        "NaN,",
        "0x10,"
    })
    void aCellIsANumberOrMissing(String cell, Double number) {
        assertThat(PrintedValues.number(cell)).isEqualTo(Optional.ofNullable(number));
    }

    @Property(seed = "1", tries = 200)
    void aQuotedCellComesBackWhole(@ForAll("cells") String cell) {
        assertThat(PrintedValues.rows("1,\"" + cell.replace("\"", "\"\"") + "\", \n\n"))
                .containsExactly(List.of("1", cell.strip(), ""));
    }

    @Provide
    Arbitrary<String> cells() {
        return Arbitraries.strings().withChars("a, \"").ofMaxLength(8);
    }

    @Test
    void aToolThatFailsIsQuoted() {
        assertThatThrownBy(() -> SHELL.out("-c", "echo some; echo no driver >&2; exit 3"))
                .hasMessage("sh says \"no driver\"");
    }

    @Test
    void aToolThatHangsOrFloodsIsStopped() {
        assertThatThrownBy(() -> new Tool(SHELL.program(), Duration.ofMillis(100)).run("-c", "exec sleep 600"))
                .hasMessageContaining("did not answer");
        assertThatThrownBy(() -> SHELL.run("-c", "exec head -c 20000000 /dev/zero"))
                .hasMessageContaining("more than 16 MiB");
    }

    @Test
    void aLibrarysBuffersAreClearedAndUsedAgain() {
        Library libc = Library.load("libc.so.6").orElseThrow();
        long first = libc.buffer(8).putLong(0, -1).address();
        assertThat(libc.buffer(8).address()).isNotEqualTo(first);
        libc.reuseBuffers();
        Library.Buffer again = libc.buffer(8);
        assertThat(List.of(again.address(), again.i64(0))).containsExactly(first, 0L);
        assertThat(libc.call("no_such_function")).isEqualTo(Library.NO_SUCH_FUNCTION);
    }

    @ParameterizedTest
    @CsvSource({
        "Tesla V100-SXM2-16GB, v100",
        "NVIDIA L40S, l40s",
        "NVIDIA RTX A6000, a6000",
        "NVIDIA GeForce RTX 3080 Ti Laptop GPU, rtx3080ti",
        "NVIDIA RTX 6000 Ada Generation, rtx6000ada",
        "NVIDIA TITAN RTX, titanrtx",
        "NVIDIA GH200 480GB, gh200",
        "AMD Instinct MI300X OAM, mi300x",
        "AMD Radeon PRO W7900, w7900"
    })
    void aModelHasAShortName(String model, String name) {
        assertThat(ModelNames.shortName(model)).isEqualTo(name);
    }
}
