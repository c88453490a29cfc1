package berth.cluster;

import static java.util.Objects.requireNonNull;

import berth.engine.Host;
import berth.engine.JobStatus;
import berth.engine.Standing;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Problem;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Follows jobs. The controller says where a job stands, and the accounts, if there are any, what it used. */
final class Watcher {
    private static final int MOST_LOOKS_AT_ACCOUNTS = 3;

    private final Slurm slurm;
    private final Accounts accounts;
    private final Host files;
    private final Consumer<String> warnings;
    private final Pace pace = new Pace();

    Watcher(Slurm slurm, Host files, Consumer<String> warnings) {
        this.slurm = slurm;
        this.accounts = new Accounts(slurm);
        this.files = files;
        this.warnings = warnings;
    }

    /** From any thread: something has changed, so the next look comes soon. */
    void hurry() {
        pace.hurry();
    }

    Standing watch(JobRef job, @Nullable Standing seen) {
        if (seen != null) {
            pace.rest();
        }
        List<JobStatus> jobs = queued(job);
        if (jobs.stream().allMatch(each -> each.end() != null)) {
            jobs = withAccounts(job, jobs);
        }
        boolean array = job.tasks() == null && jobs.getFirst().name().startsWith(job + "_");
        if (array && seen != null && !hasBegun(seen.jobs()) && hasBegun(jobs)) {
            // If its first tasks fail, the rest are best held soon.
            pace.hurry();
        }
        return new Standing(Instant.now(), array, array ? jobs : List.of(alone(job, jobs.getFirst(), seen)));
    }

    private static boolean hasBegun(List<JobStatus> tasks) {
        return tasks.stream().anyMatch(task -> task.grant() != null);
    }

    /** Jobs outlive a controller that is down, so this does too. */
    private List<JobStatus> queued(JobRef job) {
        for (boolean warned = false; ; warned = true) {
            LoginNode.Reply reply = slurm.ask(Queue.question(job));
            if (reply.status() == 0 || Queue.knowsNone(reply)) {
                return Queue.read(job, reply.out());
            }
            if (!reply.isOutOfTouch()) {
                throw new Problem(reply.complaint());
            }
            if (!warned) {
                warnings.accept(reply.complaint() + "; waiting for Slurm to answer");
            }
            pace.rest();
        }
    }

    /** An array's tasks change all the time, so only a lone job's changes quicken the pace. */
    private JobStatus alone(JobRef job, JobStatus now, @Nullable Standing seen) {
        JobStatus before = seen == null ? null : seen.jobs().getFirst();
        if (before != null && before.state() != now.state()) {
            pace.hurry();
        }
        if (now.restarts() == 0) {
            return now;
        }
        boolean asked = before != null && before.restarts() == now.restarts() && before.state() != JobState.COMPLETING;
        return now.withRequeuedAfter(
                before != null && asked ? before.requeuedAfter() : accounts.earlierEnd(job, now.restarts()));
    }

    /** Adds what the ended jobs used, and the jobs that the controller has forgotten. */
    private List<JobStatus> withAccounts(JobRef job, List<JobStatus> ended) {
        Optional<Map<String, Accounts.Entry>> entries = accounts.entries(job);
        var retries = new Pace();
        for (int looks = 1;
                looks < MOST_LOOKS_AT_ACCOUNTS
                        && entries.filter(known -> lag(known, ended)).isPresent();
                looks++) {
            retries.rest();
            entries = accounts.entries(job);
        }
        var accounted = new LinkedHashMap<>(entries.orElse(Map.of()));
        var all = new ArrayList<JobStatus>();
        ended.forEach(each -> all.add(measured(each, Optional.ofNullable(accounted.remove(each.name())))));
        accounted.values().stream()
                .filter(entry -> ended.isEmpty()
                        || (entry.status().end() != null
                                && entry.status().name().matches("\\d+_\\d+")))
                .forEach(entry -> all.add(forgotten(entry)));
        if (all.isEmpty()) {
            throw new Problem(
                    entries.isPresent()
                            ? "there is no job " + job + " on this target"
                            : "Slurm knows no job " + job + "; " + Queue.FORGETS);
        }
        return all;
    }

    private static boolean lag(Map<String, Accounts.Entry> entries, List<JobStatus> ended) {
        return ended.stream()
                .filter(job -> job.grant() != null)
                .anyMatch(job -> Optional.ofNullable(entries.get(job.name()))
                        .filter(Accounts.Entry::settled)
                        .isEmpty());
    }

    private static JobStatus measured(JobStatus job, Optional<Accounts.Entry> entry) {
        if (entry.filter(Accounts.Entry::settled).isEmpty()) {
            return job;
        }
        JobStatus.End accounted = requireNonNull(entry.get().status().end());
        return job.withEnd(
                requireNonNull(job.end()).withUsage(accounted.usage()).withFailedSteps(accounted.failedSteps()));
    }

    private JobStatus forgotten(Accounts.Entry entry) {
        String usual = entry.usualOutput();
        boolean found = files.inspect(usual).kind() == Host.Status.Kind.FILE;
        return entry.status().withOutput(found ? new JobStatus.Output(usual, usual, Instant.EPOCH) : null);
    }
}
