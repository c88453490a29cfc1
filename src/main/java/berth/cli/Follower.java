package berth.cli;

import static berth.cli.Interruptions.SIGHUP;
import static berth.cli.Interruptions.SIGINT;
import static berth.cli.Interruptions.SIGPIPE;
import static berth.cli.Interruptions.SIGTERM;

import berth.engine.Engine;
import berth.engine.Futures;
import berth.engine.Progress;
import berth.model.Control;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Outcome;
import berth.model.Problem;
import berth.model.Request;
import berth.model.Step;
import berth.slurm.FilePattern;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Follows one job to its end, or until the user leaves. */
final class Follower {
    private static final Duration BRISK = Duration.ofMillis(20);
    private static final Duration LEISURELY = Duration.ofMillis(200);

    private final Context context;
    private final Console console;
    private final Engine engine;
    private final JobId id;
    private final String targetOption;
    private final Interruptions interruptions;
    private final boolean quiet;

    private List<OutputTail> tails = List.of();
    private int tailedRun = -1;
    private String lastNews = "";
    private boolean asking;
    private int cancelledBySignal;

    /** {@code targetOption} is what a later command must repeat to reach the same queue. */
    Follower(
            Context context, Engine engine, JobId id, String targetOption, Interruptions interruptions, boolean quiet) {
        this.context = context;
        this.console = context.console();
        this.engine = engine;
        this.id = id;
        this.targetOption = targetOption;
        this.interruptions = interruptions;
        this.quiet = quiet;
    }

    /** Returns the exit status. */
    int follow() {
        try {
            return followUntilDone();
        } catch (IOException nobodyReads) {
            return cancelledBySignal != 0 ? 128 + cancelledBySignal : detach(SIGPIPE);
        }
    }

    private int followUntilDone() throws IOException {
        CompletableFuture<Progress> next = watch(null);
        Duration pause = BRISK;
        while (true) {
            if (next.isDone()) {
                Progress progress = Futures.join(next);
                show(progress);
                if (progress.job().state().isFinal()) {
                    return finish(progress);
                }
                next = watch(progress);
                pause = BRISK;
            }
            boolean copied = !asking && copyOutput();
            pause = copied ? Duration.ZERO : Collections.min(List.of(pause.plus(BRISK), LEISURELY));
            OptionalInt leaving = react(interruptions.next(pause));
            if (leaving.isPresent()) {
                return leaving.getAsInt();
            }
        }
    }

    private CompletableFuture<Progress> watch(@Nullable Progress seen) {
        CompletableFuture<Progress> next = engine.progress(id, seen);
        var _ = next.whenComplete((_, _) -> interruptions.nudge());
        return next;
    }

    private void show(Progress progress) {
        Job job = progress.job();
        Request.Streams streams = job.request().streams();
        if (streams == null) {
            throw new Problem("job " + id + " belongs to an srun, which has its output");
        }
        Optional<String> news = Narration.news(progress).filter(text -> !text.equals(lastNews));
        if (news.isPresent() && !quiet && !asking) {
            console.say(news.get());
            lastNews = news.get();
        }
        // Until the job has emptied them, its files may hold an earlier job's output.
        boolean filesAreItsOwn = progress.readySteps().contains(Step.BATCH)
                || job.outcome().filter(Outcome::ran).isPresent();
        if (filesAreItsOwn && tailedRun != job.restarts()) {
            tailedRun = job.restarts();
            String output = FilePattern.expand(streams.output(), job);
            String error = FilePattern.expand(streams.error(), job);
            var first = new OutputTail(output, console.output());
            tails = error.equals(output) ? List.of(first) : List.of(first, new OutputTail(error, console.errors()));
        }
    }

    private boolean copyOutput() throws IOException {
        boolean copied = false;
        for (OutputTail tail : tails) {
            copied |= tail.copyPiece();
        }
        return copied;
    }

    /** Gives an exit status if it is time to leave. */
    private OptionalInt react(Interruptions.Event event) {
        return switch (event) {
            case Interruptions.Nudged _ -> OptionalInt.empty();
            case Interruptions.Signalled(int number) -> onSignal(number);
            case Interruptions.Answered(String line) -> asking ? onAnswer(line) : OptionalInt.empty();
        };
    }

    private OptionalInt onSignal(int number) {
        if (cancelledBySignal != 0) {
            return OptionalInt.of(128 + cancelledBySignal);
        }
        if (number == SIGHUP) {
            return OptionalInt.of(detach(number));
        }
        if (number == SIGINT && !asking && Terminal.canAsk(context.caller())) {
            Terminal.print("\n");
            ask();
        } else {
            endPrompt();
            cancel(number);
        }
        return OptionalInt.empty();
    }

    private OptionalInt onAnswer(@Nullable String line) {
        asking = false;
        switch (line == null ? "d" : line.toLowerCase(Locale.ROOT)) {
            case "c", "cancel" -> cancel(SIGINT);
            case "d", "detach" -> {
                return OptionalInt.of(detach(SIGINT));
            }
            case "" -> Terminal.print("berth: following job " + id + "\n");
            default -> ask();
        }
        return OptionalInt.empty();
    }

    private void ask() {
        asking = true;
        Terminal.print("berth: job " + id + ": c to cancel, d to detach, or nothing to keep following; then Enter: ");
        interruptions.readAnswer();
    }

    private void endPrompt() {
        if (asking) {
            Terminal.print("\n");
            asking = false;
        }
    }

    private void cancel(int signal) {
        cancelledBySignal = signal;
        engine.control(List.of(JobRef.of(id)), new Control.Cancel());
        console.say("cancelling job " + id);
    }

    private int detach(int signal) {
        console.say("detached from job " + id + "; to follow it again: berth " + targetOption + "run --attach " + id);
        return 128 + signal;
    }

    private int finish(Progress last) throws IOException {
        endPrompt();
        while (copyOutput()) {
            if (interruptions.next(Duration.ZERO) instanceof Interruptions.Signalled signal) {
                return 128 + signal.number();
            }
        }
        if (Terminal.outputAndErrorsMix() && tails.stream().anyMatch(OutputTail::endedMidLine)) {
            console.prompt("\n");
        }
        Job job = last.job();
        if (!quiet || job.state() != JobState.COMPLETED) {
            console.say(Narration.summary(last, context.caller().folder()));
        }
        return cancelledBySignal != 0 && job.state() == JobState.CANCELLED ? 128 + cancelledBySignal : exitStatus(job);
    }

    private static int exitStatus(Job job) {
        Optional<Outcome> outcome = job.outcome();
        return switch (job.state()) {
            case COMPLETED, FAILED ->
                outcome.filter(end -> end.failure() == null)
                        .map(Outcome::shellStatus)
                        .orElse(125);
            case TIMEOUT -> 124;
            case CANCELLED ->
                128 + outcome.map(Outcome::signal).filter(signal -> signal != 0).orElse(SIGTERM);
            case NODE_FAIL, PREEMPTED, DEADLINE, OUT_OF_MEMORY, REQUEUED -> 125;
            case PENDING, RUNNING, COMPLETING ->
                throw new IllegalArgumentException("job " + job.id() + " has not ended");
        };
    }
}
