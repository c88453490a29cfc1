package berth.cluster;

import berth.engine.JobStatus;
import berth.model.JobRef;
import berth.model.JobState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What sacct says. A site may keep no accounts, and they lag behind the controller by some seconds. */
final class Accounts {
    /**
     * One job.
     *
     * @param settled whether the ends of all its steps have arrived
     * @param usualOutput where its output is if it named no file, since the accounts do not say
     */
    record Entry(JobStatus status, boolean settled, String usualOutput) {}

    private static final Table TABLE =
            new Table("JobID State ExitCode Elapsed Timelimit NodeList AllocTRES TotalCPU MaxRSS JobName WorkDir");
    private final Slurm slurm;

    Accounts(Slurm slurm) {
        this.slurm = slurm;
    }

    /** By name, where a heterogeneous job's first part has the whole job's; empty if Slurm did not say. */
    Optional<Map<String, Entry>> entries(JobRef job) {
        return ask(TABLE.sacct("--jobs=" + job)).map(jobs -> {
            var entries = new LinkedHashMap<String, Entry>();
            jobs.forEach(each -> entries.putIfAbsent(each.row().text("JobID").replaceFirst("\\+0$", ""), entry(each)));
            return entries;
        });
    }

    /** How the run before the present one ended. */
    @Nullable
    JobState earlierEnd(JobRef job, int restarts) {
        List<SacctJob> runs = ask(TABLE.sacct("--jobs=" + job, "--duplicates", "--allocations"))
                .orElse(List.of());
        JobState end = runs.size() < restarts
                ? JobState.PENDING
                : runs.get(restarts - 1).state();
        return end.isFinal() ? end : null;
    }

    private Optional<List<SacctJob>> ask(List<String> words) {
        return slurm.look(Question.aboutJobs(words)).ifGiven().map(output -> SacctJob.read(TABLE, output));
    }

    private static Entry entry(SacctJob job) {
        String name = job.row().text("JobID");
        JobState state = job.state();
        JobStatus.Grant grant = job.grant();
        boolean settled = state.isFinal()
                && (grant == null || !job.steps().isEmpty())
                && job.steps().stream().allMatch(step -> step.state().isFinal());
        return new Entry(
                new JobStatus(name, state, 0, null, null, grant, null, state.isFinal() ? job.end() : null),
                settled,
                job.row().text("WorkDir") + "/slurm-" + name + ".out");
    }
}
