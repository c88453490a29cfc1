package berth.cli.run;

import static java.util.Objects.requireNonNull;

import berth.advice.why.ErrorOutput;
import berth.cli.Console;
import berth.cli.Context;
import berth.engine.Engine;
import berth.engine.Explanation;
import berth.engine.JobStatus;
import berth.engine.Standing;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Reason;
import berth.model.Text;
import berth.slurm.JobText;
import berth.sweep.ArrayProgress;
import berth.sweep.JobSet;
import berth.view.report.RunSummary;
import berth.view.text.Screen;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * An array: its progress, and its first failure at once. Unless the bar has the terminal, each task's output is shown
 * whole when it has ended, so that the lines of two tasks never mix.
 */
final class ArrayDisplay implements Display {
    private static final int MOST_FAILURES_TOLD = 10;
    private static final int LONGEST_COMMAND = 200;

    private final Console console;
    private final Narration narration;
    private final Engine engine;
    private final OutputTails tails;
    private final Manner manner;
    private final JobSet array;
    private final ProgressBar bar;
    private final boolean copiesOutput;
    private final ArrayProgress census = new ArrayProgress();
    private final Deque<JobStatus> unshown = new ArrayDeque<>();
    private final Set<String> reasonsGiven = new HashSet<>();
    private final Set<String> outputs = new HashSet<>();
    private boolean warnedOfSharing;
    private int failures;

    ArrayDisplay(Context context, Engine engine, OutputTails tails, Manner manner, JobSet array) {
        this.console = context.console();
        this.narration = new Narration(context.caller());
        this.engine = engine;
        this.tails = tails;
        this.manner = manner;
        this.array = array;
        this.bar = new ProgressBar(console, context.caller());
        this.copiesOutput =
                manner.quiet() || !bar.isLive() || !context.caller().terminals().output();
    }

    @Override
    public void show(Standing standing) {
        for (JobStatus task : census.add(standing)) {
            warnIfShared(task);
            if (task.state() != JobState.COMPLETED && task.state() != JobState.CANCELLED) {
                tellFailure(task);
            }
            if (copiesOutput) {
                unshown.add(task);
            }
        }
        if (!manner.quiet()) {
            standing.jobs().stream()
                    .filter(task -> task.reason() != null && reasonsGiven.add(kindOf(task.reason())))
                    .forEach(task -> narration.news(task).ifPresent(this::say));
            bar.show(census);
        }
    }

    private void tellFailure(JobStatus task) {
        if (++failures > 1) {
            if (failures <= MOST_FAILURES_TOLD) {
                say(narration.ending(task)
                        + (failures == MOST_FAILURES_TOLD ? "\nfurther failures are only counted" : ""));
            }
            return;
        }
        say(narration.summary(task));
        array.commandOf(task.name())
                .ifPresent(command -> say("line " + command.line() + ": "
                        + Screen.PLAIN.clip(Text.printable(command.text()), LONGEST_COMMAND)));
        if (task.output() != null) {
            var log = new Explanation.Log(task.output().error(), Instant.MIN, Instant.MAX, tails.appends());
            ErrorOutput.of(log, engine::output).tail().forEach(line -> say("  | " + line));
        }
    }

    private void warnIfShared(JobStatus task) {
        String file = task.output() == null ? "/dev/null" : task.output().out();
        if (!outputs.add(file)
                && task.restarts() == 0
                && !file.startsWith("/dev/")
                && !tails.appends()
                && !warnedOfSharing) {
            bar.erase();
            console.warn("tasks share the file " + Text.shownWord(file)
                    + ", so some output may be lost; put %a in its name, or add --open-mode=append");
            warnedOfSharing = true;
        }
    }

    /** The numbers in a reason change with every task that starts, and are not worth a line each time. */
    private static String kindOf(Reason reason) {
        return reason instanceof Reason.Reported(String word)
                ? Text.split(word, ',').getFirst()
                : JobText.reason(reason);
    }

    @Override
    public boolean copyOutput() throws IOException {
        JobStatus task = unshown.peekFirst();
        if (task == null) {
            return false;
        }
        // A pipe may lead to the same terminal.
        bar.erase();
        List<OutputTail> files = task.output() == null ? List.of() : tails.of(task.output());
        for (OutputTail file : files) {
            file.trust();
            if (file.copyPiece()) {
                return true;
            }
        }
        tails.endLine(files);
        unshown.removeFirst();
        if (unshown.isEmpty() && !manner.quiet()) {
            bar.show(census);
        }
        return true;
    }

    @Override
    public void standAside() {
        bar.erase();
    }

    @Override
    public int conclude() {
        int worst = census.ended().stream().mapToInt(ExitStatus::of).max().orElse(0);
        boolean over = census.done() == census.total();
        if (!manner.quiet() && failures > 0 && over) {
            JobRef first = array.parts().getFirst();
            say("to run what did not complete: %s".formatted(manner.command("run --again " + first + " --failed")));
        }
        if (!copiesOutput) {
            census.ended().stream()
                    .filter(task -> task.output() != null)
                    .findFirst()
                    .ifPresent(task -> say("each task's output is in a file such as "
                            + narration.shown(requireNonNull(task.output()).out())));
        }
        if (!manner.quiet() || worst != 0) {
            say(Narration.tally(array.toString(), census.ended()));
        }
        if (!manner.quiet() && over) {
            for (JobRef part : array.parts()) {
                List<JobStatus> own = census.ended().stream()
                        .filter(task -> task.name().startsWith(part + "_"))
                        .toList();
                say(new RunSummary(engine, part, manner.targetOption()).of(own, true));
            }
        }
        bar.erase();
        return worst;
    }

    private void say(String lines) {
        bar.erase();
        console.say(lines);
    }
}
