package berth.cli;

import berth.engine.JobStatus;
import berth.engine.Standing;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Reason;
import berth.model.Text;
import berth.slurm.JobText;
import berth.view.report.ShortForm;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An array: each task's output, whole, when it has ended, so that the lines of two tasks never mix. */
final class ArrayDisplay implements Display {
    private final Console console;
    private final Narration narration;
    private final ShortForm report;
    private final OutputTails tails;
    private final boolean quiet;
    private final JobRef array;

    private final Map<String, JobStatus> ended = new HashMap<>();
    private final Deque<JobStatus> unshown = new ArrayDeque<>();
    private final Set<String> reasonsGiven = new HashSet<>();
    private final Set<String> outputs = new HashSet<>();
    private boolean warnedOfSharing;

    ArrayDisplay(
            Console console, Narration narration, ShortForm report, OutputTails tails, boolean quiet, JobRef array) {
        this.console = console;
        this.narration = narration;
        this.report = report;
        this.tails = tails;
        this.quiet = quiet;
        this.array = array;
    }

    @Override
    public void show(Standing standing) {
        for (JobStatus task : standing.jobs()) {
            if (task.end() != null) {
                JobStatus earlier = ended.put(task.name(), task);
                if (earlier == null || earlier.restarts() < task.restarts()) {
                    unshown.add(task);
                    warnIfShared(task);
                }
            } else if (task.reason() != null && !quiet && reasonsGiven.add(kindOf(task.reason()))) {
                narration.news(task).ifPresent(console::say);
            }
        }
    }

    private void warnIfShared(JobStatus task) {
        String file = task.output() == null ? "/dev/null" : task.output().out();
        if (!outputs.add(file)
                && task.restarts() == 0
                && !file.startsWith("/dev/")
                && !tails.appends()
                && !warnedOfSharing) {
            console.warn("tasks share the file " + Text.shownWord(file)
                    + ", so some output may be lost; put %a in its name, or add --open-mode=append");
            warnedOfSharing = true;
        }
    }

    /** The numbers in a reason change with every task that starts, and are not worth a line each time. */
    private static String kindOf(Reason reason) {
        return reason instanceof Reason.Reported(String word) ? word : JobText.reason(reason);
    }

    @Override
    public boolean copyOutput() throws IOException {
        JobStatus task = unshown.peekFirst();
        if (task == null) {
            return false;
        }
        List<OutputTail> files = task.output() == null ? List.of() : tails.of(task.output());
        for (OutputTail file : files) {
            file.trust();
            if (file.copyPiece()) {
                return true;
            }
        }
        tails.endLine(files);
        if (task.state() != JobState.COMPLETED) {
            console.say(narration.summary(task));
        } else if (!quiet) {
            console.say(narration.ending(task));
        }
        unshown.removeFirst();
        return true;
    }

    @Override
    public int conclude() {
        int worst = ended.values().stream().mapToInt(ExitStatus::of).max().orElse(0);
        if (!quiet || worst != 0) {
            console.say(Narration.tally(array, ended.values()));
        }
        if (!quiet) {
            console.say(report.of(ended.values(), true));
        }
        return worst;
    }
}
