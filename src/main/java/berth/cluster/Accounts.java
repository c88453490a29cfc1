package berth.cluster;

import berth.engine.JobStatus;
import berth.model.JobRef;
import berth.model.JobState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What sacct says. A site may keep no accounts, and they lag behind the controller by some seconds. */
public final class Accounts {
    /**
     * One job.
     *
     * @param settled whether the ends of all its steps have arrived
     * @param usualOutput where its output is if it named no file, since the accounts do not say
     */
    record Entry(JobStatus status, boolean settled, String usualOutput) {}

    private final Table table =
            new Table("JobID State ExitCode Elapsed Timelimit NodeList AllocTRES TotalCPU MaxRSS JobName WorkDir");
    private final Slurm slurm;

    Accounts(Slurm slurm) {
        this.slurm = slurm;
    }

    /** By name, where a heterogeneous job's first part has the whole job's; empty if Slurm did not say. */
    Optional<Map<String, Entry>> entries(JobRef job) {
        return rows(job).map(rows -> {
            var byJob = new LinkedHashMap<String, List<Table.Row>>();
            rows.forEach(row -> byJob.computeIfAbsent(
                            row.text("JobID").replaceFirst("(\\+0)?(\\.\\w+)?$", ""), _ -> new ArrayList<>())
                    .add(row));
            var entries = new LinkedHashMap<String, Entry>();
            byJob.forEach((name, own) -> entries.put(name, entry(own.getFirst(), own.subList(1, own.size()))));
            return entries;
        });
    }

    /** How the run before the present one ended. */
    @Nullable
    JobState earlierEnd(JobRef job, int restarts) {
        List<Table.Row> runs = rows(job, "--duplicates", "--allocations").orElse(List.of());
        JobState end = runs.size() < restarts
                ? JobState.PENDING
                : Values.state(runs.get(restarts - 1).text("State"));
        return end.isFinal() ? end : null;
    }

    private Optional<List<Table.Row>> rows(JobRef job, String... options) {
        var words = new ArrayList<>(List.of("sacct", "--jobs=" + job, "--noheader", "--noconvert"));
        words.addAll(table.forSacct());
        words.addAll(List.of(options));
        return slurm.look(Question.aboutJobs(words)).ifGiven().map(table::read);
    }

    private static Entry entry(Table.Row job, List<Table.Row> steps) {
        JobState state = Values.state(job.text("State"));
        JobStatus.Grant grant = Values.grant(job.text("NodeList"), job.text("AllocTRES"));
        JobStatus.End end = end(job, steps);
        boolean settled = state.isFinal()
                && (grant == null || !steps.isEmpty())
                && steps.stream()
                        .allMatch(step -> Values.state(step.text("State")).isFinal());
        return new Entry(
                new JobStatus(job.text("JobID"), state, 0, null, null, grant, null, state.isFinal() ? end : null),
                settled,
                job.text("WorkDir") + "/slurm-" + job.text("JobID") + ".out");
    }

    /** How a job ended, as far as it has. berth's own steps are no part of that. */
    public static JobStatus.End end(Table.Row job, List<Table.Row> allSteps) {
        List<Table.Row> steps =
                allSteps.stream().filter(step -> !isBerths(step)).toList();
        Duration cpu =
                allSteps.stream().filter(Accounts::isBerths).map(Accounts::cpu).reduce(cpu(job), Duration::minus);
        // A job that was cancelled has no exit status of its own, but its script has.
        Table.Row main = steps.stream()
                .filter(step -> label(step).equals("batch"))
                .findFirst()
                .orElse(job);
        return Values.end(exit(main), Values.duration(job.text("Elapsed")).orElse(Duration.ZERO), job.text("Timelimit"))
                .withUsage(usage(cpu.isNegative() ? Duration.ZERO : cpu, steps))
                .withFailedSteps(steps.stream()
                        .filter(step -> label(step).matches("\\d+")
                                && step.text("State").matches("FAILED|OUT_OF_MEMORY"))
                        .map(step -> new JobStatus.FailedStep(label(step), step.text("JobName"), exit(step)))
                        .toList());
    }

    private static boolean isBerths(Table.Row step) {
        return OwnSteps.includes(step.text("JobName"));
    }

    private static Duration cpu(Table.Row row) {
        return Values.duration(row.text("TotalCPU")).orElse(Duration.ZERO);
    }

    private static String label(Table.Row step) {
        return step.text("JobID").substring(step.text("JobID").lastIndexOf('.') + 1);
    }

    private static JobStatus.Exit exit(Table.Row row) {
        return Values.exit(row.text("ExitCode"));
    }

    /** Where a site measures nothing, Slurm shows zeroes. */
    private static JobStatus.@Nullable Usage usage(Duration cpu, List<Table.Row> steps) {
        Long peak = steps.stream()
                .flatMap(step -> Values.amount(step.text("MaxRSS")).stream())
                .filter(bytes -> bytes > 0)
                .max(Comparator.naturalOrder())
                .map(bytes -> bytes >> 10)
                .orElse(null);
        return cpu.isZero() && peak == null ? null : new JobStatus.Usage(cpu, peak, true);
    }
}
