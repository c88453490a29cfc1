package berth.embedded;

import berth.engine.Progress;
import berth.model.JobId;
import berth.model.Problem;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Those who wait for a job to make progress. Only the engine's thread changes it. */
final class Watchers {
    private record Watcher(JobId job, @Nullable Progress seen, CompletableFuture<Progress> next) {}

    private final Queue<Watcher> watchers = new ConcurrentLinkedQueue<>();

    /** Any thread may ask. */
    boolean areThereAny() {
        return !watchers.isEmpty();
    }

    void add(JobId job, @Nullable Progress seen, CompletableFuture<Progress> next) {
        watchers.add(new Watcher(job, seen, next));
    }

    void answer(Function<JobId, Optional<Progress>> current) {
        watchers.removeIf(watcher -> {
            Optional<Progress> progress = current.apply(watcher.job);
            if (progress.isEmpty()) {
                watcher.next.completeExceptionally(new Problem("there is no job " + watcher.job + " on this target"));
            } else if (!progress.get().equals(watcher.seen)) {
                watcher.next.complete(progress.get());
            }
            return watcher.next.isDone();
        });
    }
}
