package berth.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class AnswerCacheTest {
    private static final Duration LIFE = Duration.ofSeconds(10);

    private Instant now = Instant.EPOCH;
    private int asked;
    private final AnswerCache cache = new AnswerCache(() -> now);

    @Test
    void anAnswerIsUsedUntilItsTimeIsUpOrSomethingHasChanged() {
        Supplier<Integer> look = () -> cache.get("jobs", LIFE, () -> ++asked);
        assertThat(List.of(look.get(), look.get())).containsExactly(1, 1);
        now = now.plus(LIFE);
        assertThat(look.get()).isEqualTo(2);
        cache.forget();
        assertThat(look.get()).isEqualTo(3);
    }

    @Test
    void aTargetThatFailsIsSparedAsMuch() {
        for (int look = 0; look < 2; look++) {
            assertThatThrownBy(() -> cache.get("jobs", LIFE, () -> {
                        throw new Problem("failure " + ++asked);
                    }))
                    .hasMessage("failure 1");
        }
    }
}
