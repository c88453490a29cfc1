package berth.web.api;

import berth.engine.Futures;
import berth.engine.Receipt;
import berth.model.Text;
import java.util.LinkedHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * The latest submits, by their orders' keys. The engines too queue a key only once, which holds across portals. This adds
 * what they cannot tell: a key that comes with another request, and a retry that overtakes a slow sbatch.
 */
final class IdempotencyKeys {
    private static final int MOST_KEPT = 10_000;

    private record Attempt(long request, CompletableFuture<Receipt> receipt) {}

    private final LinkedHashMap<String, Attempt> attempts = new LinkedHashMap<>();

    /** {@code request} is all that was asked. A submit that fails leaves its key free. */
    Receipt once(String key, String request, Supplier<Receipt> submit) {
        var mine = new Attempt(Text.hash(request), new CompletableFuture<>());
        Attempt first = firstOr(key, mine);
        if (first.request != mine.request) {
            throw new Failure(Failure.Kind.CONFLICT, "this key came with another request; give each job its own");
        }
        if (first.equals(mine)) {
            try {
                mine.receipt.complete(submit.get());
            } catch (RuntimeException | Error failure) {
                forget(key);
                mine.receipt.completeExceptionally(failure);
            }
        }
        return Futures.join(first.receipt);
    }

    private synchronized Attempt firstOr(String key, Attempt fresh) {
        Attempt first = attempts.computeIfAbsent(key, _ -> fresh);
        if (attempts.size() > MOST_KEPT) {
            attempts.pollFirstEntry();
        }
        return first;
    }

    private synchronized void forget(String key) {
        attempts.remove(key);
    }
}
