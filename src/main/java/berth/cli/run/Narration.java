package berth.cli.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import berth.device.Quantities;
import berth.engine.JobStatus;
import berth.model.Caller;
import berth.model.JobState;
import berth.model.Text;
import berth.slurm.Times;
import berth.sweep.JobNames;
import berth.view.Reasons;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A job's progress in plain words, with times and paths as the caller would write them. */
record Narration(Caller caller) {
    private static final int MOST_NAMED = 5;

    /** Why it waits, or what it got. */
    Optional<String> news(JobStatus job) {
        String subject = "job " + Text.printable(job.name()) + (job.restarts() > 0 ? " (" + requeued(job) + ")" : "");
        if (job.reason() != null) {
            return Optional.of(
                    subject + " is waiting: " + Reasons.explain(job.reason(), job.name(), caller.timeZone()));
        }
        return Optional.ofNullable(job.grant()).map(grant -> subject + " started on " + describe(grant));
    }

    /** How it ended, in one line. */
    String ending(JobStatus job) {
        JobStatus.End end = requireNonNull(job.end());
        String subject = "job " + Text.printable(job.name()) + " " + job.state();
        if (job.grant() == null) {
            return subject + (job.restarts() > 0 ? " before it started again" : " before it started");
        }
        return "%s%s after %s; %s"
                .formatted(subject, how(end.exit()), Quantities.duration(end.elapsed()), usage(end.usage()));
    }

    /** Its ending, with whatever went wrong and where its output is. */
    String summary(JobStatus job) {
        JobStatus.End end = requireNonNull(job.end());
        var lines = new ArrayList<String>();
        end.failedSteps().stream()
                .limit(MOST_NAMED)
                .forEach(step -> lines.add(
                        "step %s.%s (%s) failed%s".formatted(job.name(), step.label(), step.name(), how(step.exit()))));
        Optional.ofNullable(end.failure()).ifPresent(lines::add);
        lines.add(ending(job));
        advice(job.state(), end).ifPresent(lines::add);
        if (job.output() != null) {
            lines.add("output: " + shown(job.output().out()));
        } else if (job.grant() != null && end.failure() == null) {
            lines.add("where its output went is not known");
        }
        return lines.stream().map(Text::printable).collect(joining("\n"));
    }

    String shown(String path) {
        String here = caller.folder() + "/";
        return Text.printable(path.startsWith(here) ? path.substring(here.length()) : path);
    }

    /** "array 12: 7 COMPLETED, 2 FAILED (12_3, 12_8)". */
    static String tally(String array, Collection<JobStatus> tasks) {
        var byState = new EnumMap<JobState, List<String>>(JobState.class);
        tasks.forEach(task ->
                byState.computeIfAbsent(task.state(), _ -> new ArrayList<>()).add(Text.printable(task.name())));
        var parts = new StringJoiner(", ", "array " + array + ": ", "");
        byState.forEach((state, names) -> {
            String some = names.stream()
                    .sorted(JobNames.IN_ORDER)
                    .limit(MOST_NAMED)
                    .collect(joining(", ", " (", names.size() > MOST_NAMED ? ", ...)" : ")"));
            // Tasks that never started end together, and a real Slurm may cut their list short.
            boolean countable = names.stream().noneMatch(name -> name.contains("["));
            parts.add((countable ? names.size() + " " : "some ") + state + (state == JobState.COMPLETED ? "" : some));
        });
        return parts.toString();
    }

    private static Optional<String> advice(JobState state, JobStatus.End end) {
        return Optional.ofNullable(
                switch (state) {
                    case TIMEOUT ->
                        (end.limit() == null
                                        ? "it reached its time limit"
                                        : "its time limit was " + Times.limit(end.limit(), Times::full))
                                + "; ask for more with --time";
                    case DEADLINE -> "it could no longer end by its --deadline; give a later one, or a shorter --time";
                    case OUT_OF_MEMORY -> "it used more memory than it had; ask for more with --mem";
                    case PREEMPTED -> "a job with a higher priority took its nodes, and it was not requeued";
                    default -> null;
                });
    }

    private static String requeued(JobStatus job) {
        return switch (job.requeuedAfter()) {
                    case PREEMPTED -> "requeued after it was preempted";
                    case NODE_FAIL -> "requeued after its machine went down";
                    case null, default -> "requeued";
                }
                + (job.restarts() > 1 ? "; run " + (job.restarts() + 1) : "");
    }

    private static String describe(JobStatus.Grant grant) {
        String label = grant.simulated() ? "simulated " : "";
        String gpus = grant.shards() > 0
                ? Text.count(grant.shards(), label + "GPU shard")
                : grant.gpus() == 0 ? "no GPU" : Text.count(grant.gpus(), label + "GPU");
        if (!grant.indices().isEmpty()) {
            gpus += grant.indices().stream()
                    .map(String::valueOf)
                    .collect(joining(",", grant.indices().size() == 1 ? " (index " : " (indices ", ")"));
        }
        String memory = grant.memory() == null ? "" : ", " + grant.memory() + " of memory";
        return "%s%s with %s%s and %s"
                .formatted(label, Text.printable(grant.nodes()), Text.count(grant.cpus(), "CPU"), memory, gpus);
    }

    private static String how(JobStatus.Exit exit) {
        if (exit.signal() != 0) {
            return " (signal " + exit.signal() + ")";
        }
        return exit.code() == 0 ? "" : " (exit code " + exit.code() + ")";
    }

    private static String usage(JobStatus.@Nullable Usage used) {
        if (used == null) {
            return "CPU and memory not measured";
        }
        if (used.peakKibibytes() == null) {
            return "CPU " + Quantities.duration(used.cpu()) + "; memory not measured";
        }
        double mebibytes = used.peakKibibytes() / 1024.0;
        String peak = mebibytes < 1024
                ? String.format(Locale.ROOT, "%.1f MB", mebibytes)
                : String.format(Locale.ROOT, "%.1f GB", mebibytes / 1024);
        return "CPU " + Quantities.duration(used.cpu()) + "; peak memory " + peak
                + (used.sampled() ? " (largest task, sampled)" : " (largest process)");
    }
}
