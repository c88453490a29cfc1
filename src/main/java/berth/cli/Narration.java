package berth.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import berth.engine.Progress;
import berth.model.Allocation;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Outcome;
import berth.model.Reason;
import berth.model.Text;
import berth.slurm.FilePattern;
import berth.slurm.HostList;
import berth.slurm.JobText;
import berth.slurm.JobVariables;
import berth.slurm.Times;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A job's progress in plain words. */
final class Narration {
    private static final int MOST_FAILED_STEPS_SHOWN = 5;

    private Narration() {}

    /** Why it waits, or what it got. */
    static Optional<String> news(Progress progress) {
        Job job = progress.job();
        String subject = "job " + job.id() + (job.restarts() > 0 ? " (requeued after its machine went down)" : "");
        if (progress.reason() != null) {
            return Optional.of(subject + " is waiting: " + explain(progress.reason()));
        }
        return job.allocation().map(held -> subject + " started on " + describe(held, progress.simulated()));
    }

    /** {@code here} is the folder that paths are shown from. */
    static String summary(Progress last, String here) {
        Job job = last.job();
        var lines = new ArrayList<String>();
        job.steps().stream()
                .skip(1)
                .filter(step -> requireNonNull(step.outcome()).jobState() == JobState.FAILED)
                .limit(MOST_FAILED_STEPS_SHOWN)
                .forEach(step -> lines.add("step %s.%s (%s) failed%s"
                        .formatted(
                                job.id(),
                                step.label(),
                                Text.printable(step.name()),
                                how(requireNonNull(step.outcome())))));
        Optional<Outcome> outcome = job.outcome();
        outcome.map(Outcome::failure).ifPresent(failure -> lines.add(Text.printable(failure)));
        if (job.run() == null) {
            lines.add("job " + job.id() + " " + job.state() + " before it started");
        } else {
            lines.add("job %s %s%s after %s; %s"
                    .formatted(
                            job.id(),
                            job.state(),
                            outcome.map(Narration::how).orElse(""),
                            time(job.elapsed(requireNonNull(job.ended()))),
                            job.usage().map(Narration::usage).orElse("CPU and memory not measured")));
        }
        if (job.state() == JobState.TIMEOUT) {
            lines.add("its time limit was " + Times.limit(job.demand().timeLimit(), Times::full)
                    + "; ask for more with --time");
        }
        if (outcome.filter(Outcome::ran).isPresent()) {
            String output =
                    FilePattern.expand(requireNonNull(job.request().streams()).output(), job);
            lines.add("output: "
                    + Text.printable(output.startsWith(here + "/") ? output.substring(here.length() + 1) : output));
        }
        return String.join("\n", lines);
    }

    private static String explain(Reason reason) {
        return switch (reason) {
            case Reason.Shortage(List<Reason.Lack> lacks)
            when lacks.isEmpty() -> "running jobs leave too little free on the nodes that it could use";
            case Reason.Shortage(List<Reason.Lack> lacks) ->
                "it needs "
                        + lacks.stream()
                                .map(lack -> lack.wanted() + " (" + lack.free() + " free)")
                                .collect(joining(" and "));
            case Reason.Behind(JobId first) -> "job " + first + " is ahead of it in the queue";
            case Reason.NoLongerFits _ -> "what it needs is no longer here; `berth doctor` shows what is";
            default -> JobText.reason(reason);
        };
    }

    private static String describe(Allocation held, boolean simulated) {
        String label = simulated ? "simulated " : "";
        int count = held.deviceCount();
        String gpus = count == 0 ? "no GPU" : Text.count(count, label + "GPU");
        if (count > 0 && held.shares().size() == 1) {
            gpus += " (" + (count == 1 ? "index " : "indices ")
                    + JobVariables.indices(held.first().devices()) + ")";
        }
        return "%s%s with %s, %s of memory and %s"
                .formatted(label, HostList.fold(held.nodes()), Text.count(held.cpuCount(), "CPU"), held.memory(), gpus);
    }

    private static String how(Outcome outcome) {
        if (outcome.signal() != 0) {
            return " (signal " + outcome.signal() + ")";
        }
        return outcome.exitCode() == 0 ? "" : " (exit code " + outcome.exitCode() + ")";
    }

    private static String usage(Outcome.Usage used) {
        double mebibytes = used.peakKibibytes() / 1024.0;
        String peak = mebibytes < 1024
                ? String.format(Locale.ROOT, "%.1f MB", mebibytes)
                : String.format(Locale.ROOT, "%.1f GB", mebibytes / 1024);
        return "CPU " + time(used.cpu()) + "; peak memory " + peak + " (largest process)";
    }

    private static String time(Duration time) {
        return time.toMinutes() == 0
                ? String.format(Locale.ROOT, "%.2f s", time.toMillis() / 1000.0)
                : Times.full(time);
    }
}
