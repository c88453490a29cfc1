package berth.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Gives a target its corpus, and then mutations of it. {@code -Dfuzz.times=1000 -Dfuzz.seed=2} makes a long run of other ones. */
final class Fuzzer {
    private static final int TIMES = Integer.getInteger("fuzz.times", 1);
    private static final long SEED = Long.getLong("fuzz.seed", 1);

    private Fuzzer() {}

    /** {@code target} says what went wrong, if anything did. The shortest input is shown for each such fault. */
    static void run(Corpus corpus, int mutations, Function<String, Optional<String>> target) {
        var mutator = new Mutator(SEED, corpus.seeds());
        var faults = new LinkedHashMap<String, String>();
        Stream.concat(corpus.all(), Stream.generate(mutator::next).limit((long) mutations * TIMES))
                .forEach(input -> target.apply(input)
                        .ifPresent(fault -> faults.merge(
                                fault,
                                Corpus.written(input),
                                (one, other) -> one.length() <= other.length() ? one : other)));
        assertThat(faults.entrySet().stream().map(each -> "\n" + each.getKey() + "\n    " + each.getValue()))
                .as("the faults, each with an input to add to the corpus")
                .isEmpty();
    }
}
