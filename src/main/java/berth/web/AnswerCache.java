package berth.web;

import berth.engine.Futures;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers that are used again for a while, failures too. Callers who ask the same at once share one call. */
final class AnswerCache {
    private static final int MOST_KEPT = 256;

    /** An answer that was slow is used for so many times as long as it took, so that a large site is asked less often. */
    private static final int LIFE_PER_TIME_TAKEN = 10;

    private static final Duration LONGEST_EARNED_LIFE = Duration.ofSeconds(5);

    /** {@code until} is null while it is being asked for. */
    private static final class Kept {
        final CompletableFuture<Object> answer = new CompletableFuture<>();
        volatile @Nullable Instant until;

        boolean isOver(Instant now) {
            Instant end = until;
            return end != null && !now.isBefore(end);
        }
    }

    private final InstantSource clock;
    private final LinkedHashMap<Object, Kept> answers = new LinkedHashMap<>();

    AnswerCache(InstantSource clock) {
        this.clock = clock;
    }

    /** A key always stands for answers of one type. */
    @SuppressWarnings("unchecked")
    <T> T get(Object key, Duration life, Supplier<T> question) {
        var mine = new Kept();
        Kept kept = keptOr(key, mine);
        if (kept.equals(mine)) {
            Instant asked = clock.instant();
            try {
                kept.answer.complete(question.get());
            } catch (RuntimeException | Error failure) {
                kept.answer.completeExceptionally(failure);
            }
            Instant now = clock.instant();
            Duration earned = Collections.min(
                    List.of(Duration.between(asked, now).multipliedBy(LIFE_PER_TIME_TAKEN), LONGEST_EARNED_LIFE));
            kept.until = now.plus(Collections.max(List.of(life, earned)));
        }
        return (T) Futures.join(kept.answer);
    }

    synchronized void forget() {
        answers.clear();
    }

    private synchronized Kept keptOr(Object key, Kept fresh) {
        Instant now = clock.instant();
        answers.values().removeIf(kept -> kept.isOver(now));
        if (answers.size() > MOST_KEPT) {
            answers.pollFirstEntry();
        }
        return answers.computeIfAbsent(key, _ -> fresh);
    }
}
