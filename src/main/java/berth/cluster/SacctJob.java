package berth.cluster;

import berth.engine.JobStatus;
import berth.model.JobState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job's line of sacct, with those of its steps. Each method needs the {@link Table} to have the fields that it reads. */
public record SacctJob(Table.Row row, List<SacctStep> steps) {
    public SacctJob {
        steps = List.copyOf(steps);
    }

    /** A job's steps follow it. */
    public static List<SacctJob> read(Table table, String output) {
        var jobs = new ArrayList<SacctJob>();
        var steps = new ArrayList<SacctStep>();
        for (Table.Row row : table.read(output).reversed()) {
            if (row.text("JobID").contains(".")) {
                steps.add(new SacctStep(row));
            } else {
                jobs.add(new SacctJob(row, steps.reversed()));
                steps.clear();
            }
        }
        return jobs.reversed();
    }

    /** The job's, for which being requeued passes. */
    public JobState state() {
        return Values.state(row.text("State"));
    }

    /** This run's, for which being requeued is an end. */
    public JobState stateOfRun() {
        return row.text("State").equals("REQUEUED") ? JobState.REQUEUED : state();
    }

    public @Nullable String account() {
        return Values.account(row.text("Account"));
    }

    public Duration elapsed() {
        return Values.duration(row.text("Elapsed")).orElse(Duration.ZERO);
    }

    public JobStatus.@Nullable Grant grant() {
        return Values.grant(row.text("NodeList"), row.text("AllocTRES"));
    }

    public JobStatus.Exit exit() {
        return Values.exit(row.text("ExitCode"));
    }

    /** A job that was stopped has no exit status of its own, but its script has. */
    public Optional<JobStatus.Exit> exitOfScript() {
        return steps.stream()
                .filter(step -> step.label().equals("batch"))
                .findFirst()
                .map(SacctStep::exit);
    }

    /** How it ended, as far as it has. berth's own steps are no part of that. */
    public JobStatus.End end() {
        return Values.end(exitOfScript().orElseGet(this::exit), elapsed(), row.text("Timelimit"))
                .withUsage(usage())
                .withFailedSteps(steps.stream()
                        .filter(step -> step.isUsersSrun()
                                && (step.state() == JobState.FAILED || step.state() == JobState.OUT_OF_MEMORY))
                        .map(step -> new JobStatus.FailedStep(step.label(), step.name(), step.exit()))
                        .toList());
    }

    /** Where a site measures nothing, Slurm shows zeroes. */
    private JobStatus.@Nullable Usage usage() {
        Duration cpu = steps.stream()
                .filter(SacctStep::isBerths)
                .map(step -> cpu(step.row()))
                .reduce(cpu(row), Duration::minus);
        long peak = steps.stream()
                .filter(step -> !step.isBerths())
                .mapToLong(SacctStep::peakBytes)
                .max()
                .orElse(0);
        return !cpu.isPositive() && peak == 0
                ? null
                : new JobStatus.Usage(cpu.isPositive() ? cpu : Duration.ZERO, peak == 0 ? null : peak >> 10, true);
    }

    private static Duration cpu(Table.Row row) {
        return Values.duration(row.text("TotalCPU")).orElse(Duration.ZERO);
    }
}
