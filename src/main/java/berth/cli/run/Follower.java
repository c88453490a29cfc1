package berth.cli.run;

import static berth.cli.run.Interruptions.SIGHUP;
import static berth.cli.run.Interruptions.SIGINT;
import static berth.cli.run.Interruptions.SIGPIPE;
import static java.util.stream.Collectors.joining;

import berth.cli.Console;
import berth.cli.Context;
import berth.cli.Terminal;
import berth.engine.Engine;
import berth.engine.Futures;
import berth.engine.Standing;
import berth.model.Fuse;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Text;
import berth.slurm.JobRefs;
import berth.sweep.FuseWatch;
import berth.sweep.JobSet;
import berth.view.report.RunSummary;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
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
    private final JobSet job;
    private final Manner manner;
    private final Interruptions interruptions;

    private @Nullable Display display;
    private boolean asking;
    private int cancelledBySignal;

    Follower(Context context, Engine engine, JobSet job, Manner manner, Interruptions interruptions) {
        this.context = context;
        this.console = context.console();
        this.engine = engine;
        this.job = job;
        this.manner = manner;
        this.interruptions = interruptions;
    }

    /** Returns the exit status. If the fuse blows, it returns once the tasks that wait are held. */
    int follow(OutputTails tails, Optional<FuseWatch> fuse) {
        try {
            return followUntilDone(tails, fuse);
        } catch (IOException nobodyReads) {
            return cancelledBySignal != 0 ? ExitStatus.afterSignal(cancelledBySignal) : detach(SIGPIPE);
        }
    }

    String wayBack() {
        return "to follow it again: "
                + manner.command("run --attach " + job.parts().getFirst());
    }

    private int followUntilDone(OutputTails tails, Optional<FuseWatch> fuse) throws IOException {
        CompletableFuture<Standing> next = interruptions.inBackground(job::watch);
        Duration pause = BRISK;
        boolean holding = false;
        while (true) {
            if (next.isDone() && !asking) {
                Standing standing = Futures.join(next);
                Display shown = displayFor(standing, tails);
                // Only the look after a hold shows which tasks it caught.
                boolean held = holding && cancelledBySignal == 0;
                if (fuse.isPresent() && FuseWatch.hasBlown(standing)) {
                    holding = true;
                } else if (!holding
                        && cancelledBySignal == 0
                        && fuse.isPresent()
                        && fuse.get().blows(standing)) {
                    job.hold();
                    holding = true;
                }
                shown.show(standing);
                if (held && standing.jobs().stream().anyMatch(task -> task.state() == JobState.PENDING)) {
                    return leaveHeld(shown, standing);
                }
                if (standing.isOver()) {
                    int status = finish(shown, standing);
                    job.cleanUp(console::warn);
                    return status;
                }
                next = interruptions.inBackground(job::watch);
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

    private int leaveHeld(Display shown, Standing last) throws IOException {
        int status = finish(shown, last);
        console.say("""
                the first %d tasks all failed within %d s, so those that have not started are held
                to release them: %s
                to cancel them: %s
                once they are cancelled, to run all that did not complete: %s""".formatted(
                        Fuse.TASKS,
                        Fuse.SOON.toSeconds(),
                        manner.command("scontrol release " + Text.shownWord(waiting(last))),
                        manner.command("scancel " + job.ids(" ")),
                        manner.command("run --again " + job.parts().getFirst() + " --failed")));
        return status;
    }

    /** Slurm's scontrol fails for a whole array if any of its tasks has ended. */
    private static String waiting(Standing standing) {
        return standing.jobs().stream()
                .filter(tasks -> tasks.state() == JobState.PENDING)
                .flatMap(tasks -> JobRefs.parse(tasks.name()).stream())
                .map(JobRef::toString)
                .collect(joining(","));
    }

    private Display displayFor(Standing standing, OutputTails tails) {
        if (display == null) {
            display = standing.array()
                    ? new ArrayDisplay(context, engine, tails, manner, job)
                    : new JobDisplay(
                            console,
                            new Narration(context.caller()),
                            new RunSummary(engine, job.parts().getFirst(), manner.targetOption()),
                            tails,
                            manner.quiet());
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
        if (display != null) {
            display.standAside();
        }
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
        job.cancel();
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
