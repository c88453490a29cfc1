package berth.embedded;

import berth.embedded.store.Database;
import berth.engine.Futures;
import berth.model.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * The one thread that changes the engine's state. Each turn takes all the changes that are waiting, settles them
 * together, and only then answers their callers. So they share a commit, and no answer tells of something that could
 * still be lost.
 */
public final class EventLoop {
    /** {@code change} runs before the turn is settled, and the runnable that it returns runs after. */
    private record Task(Supplier<Runnable> change, CompletableFuture<?> answer, boolean isRead) {}

    private final BlockingQueue<Task> inbox = new LinkedBlockingQueue<>();
    private final CompletableFuture<Problem> failure = new CompletableFuture<>();
    private final Runnable begin;
    private final Runnable settle;
    private final Runnable act;
    private final Supplier<Optional<Duration>> patience;

    /** {@code begin} runs first in each turn, and {@code act} last, so that no caller waits for it. When {@code patience} runs out, a turn is taken with no change. */
    EventLoop(Runnable begin, Runnable settle, Runnable act, Supplier<Optional<Duration>> patience) {
        this.patience = patience;
        this.begin = begin;
        this.settle = settle;
        this.act = act;
    }

    /** {@code onFailure} runs if the loop has to stop. */
    void start(Runnable onFailure) {
        var _ = failure.thenRun(onFailure);
        Thread.ofPlatform().name("engine").daemon().start(this::run);
    }

    boolean hasFailed() {
        return failure.isDone();
    }

    /** A change that throws a {@link Problem} must not have changed anything. */
    public <T> T change(Supplier<T> change) {
        var answer = new CompletableFuture<T>();
        return await(answer, false, () -> {
            T result = change.get();
            return () -> answer.complete(result);
        });
    }

    /** Sees only committed state. {@code prepare} runs before the turn is settled. */
    <T> T read(Runnable prepare, Supplier<T> read) {
        var answer = new CompletableFuture<T>();
        return await(answer, true, () -> {
            prepare.run();
            // A read has changed nothing, so its failure is its caller's alone.
            return () -> answer.completeAsync(read, Runnable::run);
        });
    }

    /** Does not wait. */
    public void post(Runnable change) {
        inbox.add(new Task(
                () -> {
                    change.run();
                    return () -> {};
                },
                new CompletableFuture<>(),
                false));
    }

    private <T> T await(CompletableFuture<T> answer, boolean isRead, Supplier<Runnable> change) {
        inbox.add(new Task(change, answer, isRead));
        if (failure.isDone()) {
            throw failure.join();
        }
        return Futures.join(answer);
    }

    private void run() {
        var turn = new ArrayList<Task>();
        try {
            while (true) {
                Optional<Duration> limit = patience.get();
                Optional.ofNullable(
                                limit.isEmpty()
                                        ? inbox.take()
                                        : inbox.poll(limit.get().toNanos(), TimeUnit.NANOSECONDS))
                        .ifPresent(turn::add);
                inbox.drainTo(turn);
                // Copying a long queue takes a while, and no submit should wait for that.
                turn.sort(Comparator.comparing(Task::isRead));
                begin.run();
                List<Runnable> answers = turn.stream().map(EventLoop::apply).toList();
                settle.run();
                answers.forEach(Runnable::run);
                act.run();
                turn.clear();
            }
        } catch (Throwable fatal) {
            // Memory may now be ahead of the disk. The next service starts from the disk.
            System.getLogger("berth").log(System.Logger.Level.ERROR, "the engine stopped", fatal);
            Problem problem = fatal instanceof Problem known ? known : new Problem("the engine stopped: " + fatal);
            failure.complete(problem);
            inbox.drainTo(turn);
            turn.forEach(task -> task.answer.completeExceptionally(problem));
        }
    }

    private static Runnable apply(Task task) {
        try {
            return task.change.get();
        } catch (Database.Failure fatal) {
            throw fatal;
        } catch (Problem refusal) {
            return () -> task.answer.completeExceptionally(refusal);
        }
    }
}
