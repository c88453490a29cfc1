package berth.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The C programs' parsers under sanitizers, on their corpus and mutations of it. bench/fuzz-c searches further. */
class CFuzzTest {
    private static final int MUTATIONS = 200;

    @RegisterExtension
    final Lab lab = Lab.onBox();

    @ParameterizedTest
    @ValueSource(strings = {"frames", "pmi"})
    void noInputUpsetsASanitizer(String target) {
        lab.needProgram("gcc");
        Corpus corpus = Corpus.named(target);
        List<String> inputs = Stream.concat(
                        corpus.all(),
                        Stream.generate(new Mutator(1, corpus.seeds())::next).limit(MUTATIONS))
                .toList();
        for (int i = 0; i < inputs.size(); i++) {
            lab.write("input-" + i, inputs.get(i));
        }
        // Older sanitizers fail to start where the kernel randomises addresses more than they expect.
        assertThat(lab.out("""
                here=$PROJECT/src/test/c/fuzz; "$here/build" %s target gcc "$here/replay.c"
                setarch --addr-no-randomize ./target input-*
                """.formatted(target))).isEqualTo(inputs.size() + "\n");
    }
}
