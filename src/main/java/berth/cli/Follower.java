package berth.cli;

import static berth.cli.Interruptions.SIGHUP;
import static berth.cli.Interruptions.SIGINT;
import static berth.cli.Interruptions.SIGPIPE;

import berth.engine.Engine;
import berth.engine.Futures;
import berth.engine.Standing;
import berth.model.JobRef;
import berth.model.JobState;
import berth.view.report.ShortForm;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Follows a job or an array to its end, or until the user leaves. */
final class Follower {
    private static final Duration BRISK = Duration.ofMillis(20);
    private static final Duration LEISURELY = Duration.ofMillis(200);

    private final Context context;
    private final Console console;
    private final Engine engine;
    private final JobRef job;
    private final String targetOption;
    private final Interruptions interruptions;
    private final boolean quiet;

    private @Nullable Display display;
    private boolean asking;
    private int cancelledBySignal;

    /** {@code targetOption} is what a later command must repeat to reach the same queue. */
    Follower(
            Context context,
            Engine engine,
            JobRef job,
            String targetOption,
            Interruptions interruptions,
            boolean quiet) {
        this.context = context;
        this.console = context.console();
        this.engine = engine;
        this.job = job;
        this.targetOption = targetOption;
        this.interruptions = interruptions;
        this.quiet = quiet;
    }

    /** Returns the exit status. */
    int follow(OutputTails tails) {
        try {
            return followUntilDone(tails);
        } catch (IOException nobodyReads) {
            return cancelledBySignal != 0 ? ExitStatus.afterSignal(cancelledBySignal) : detach(SIGPIPE);
        }
    }

    String wayBack() {
        return "to follow it again: berth " + targetOption + "run --attach " + job;
    }

    private int followUntilDone(OutputTails tails) throws IOException {
        CompletableFuture<Standing> next = watch(null);
        Duration pause = BRISK;
        while (true) {
            if (next.isDone() && !asking) {
                Standing standing = Futures.join(next);
                Display shown = displayFor(standing, tails);
                shown.show(standing);
                if (standing.isOver()) {
                    return finish(shown, standing);
                }
                next = watch(standing);
                pause = BRISK;
            } else if (asking && next.isDone() && Futures.join(next).isOver()) {
                endPrompt();
            }

            boolean copied = !asking && display != null && display.copyOutput();
            pause = copied ? Duration.ZERO : Collections.min(List.of(pause.plus(BRISK), LEISURELY));
            OptionalInt leaving = react(interruptions.next(pause));
            if (leaving.isPresent()) {
                return leaving.getAsInt();
            }
        }
    }

    private CompletableFuture<Standing> watch(@Nullable Standing seen) {
        return interruptions.inBackground(() -> engine.watch(job, seen));
    }

    private Display displayFor(Standing standing, OutputTails tails) {
        if (display == null) {
            var narration = new Narration(context.caller());
            var report = new ShortForm(engine, job, targetOption);
            display = standing.array()
                    ? new ArrayDisplay(console, narration, report, tails, quiet, job)
                    : new JobDisplay(console, narration, report, tails, quiet);
        }
        return display;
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
            return OptionalInt.of(ExitStatus.afterSignal(cancelledBySignal));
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
            case "" -> Terminal.print("berth: following job " + job + "\n");
            default -> ask();
        }
        return OptionalInt.empty();
    }

    private void ask() {
        asking = true;
        Terminal.print("berth: job " + job + ": c to cancel, d to detach, or nothing to keep following; then Enter: ");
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
        engine.cancel(job);
        console.say("cancelling job " + job);
    }

    private int detach(int signal) {
        console.say("detached from job " + job + "; " + wayBack());
        return ExitStatus.afterSignal(signal);
    }

    private int finish(Display shown, Standing last) throws IOException {
        while (shown.copyOutput()) {
            if (interruptions.next(Duration.ZERO) instanceof Interruptions.Signalled signal) {
                return ExitStatus.afterSignal(signal.number());
            }
        }
        int status = shown.conclude();
        boolean byUs =
                cancelledBySignal != 0 && last.jobs().stream().anyMatch(each -> each.state() == JobState.CANCELLED);
        return byUs ? ExitStatus.afterSignal(cancelledBySignal) : status;
    }
}
