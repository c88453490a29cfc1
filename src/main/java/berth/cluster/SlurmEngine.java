package berth.cluster;

import static java.util.Objects.requireNonNull;

import berth.cluster.layout.ClusterReader;
import berth.engine.DeviceOrder;
import berth.engine.Engine;
import berth.engine.Explanation;
import berth.engine.Host;
import berth.engine.JobStatus;
import berth.engine.Layout;
import berth.engine.NodeList;
import berth.engine.Order;
import berth.engine.Overview;
import berth.engine.Piece;
import berth.engine.Receipt;
import berth.engine.Standing;
import berth.engine.Survey;
import berth.engine.Trial;
import berth.engine.UseQuery;
import berth.engine.Uses;
import berth.model.Caller;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Problem;
import berth.model.Site;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A real Slurm. The controller says where a job stands, and the accounts, if there are any, add what it used. */
public final class SlurmEngine implements Engine {
    /** What {@code --on} calls it. */
    public static final String TARGET = "slurm";

    private static final int MOST_LOOKS_AT_ACCOUNTS = 3;
    private static final int MOST_TRIES_TO_CANCEL = 3;

    private final LoginNode node;
    private final Slurm slurm;
    private final Accounts accounts;
    private final Consumer<String> warnings;
    private final Queue queue = new Queue();
    private final Pace pace = new Pace();

    public SlurmEngine(LoginNode node, Caller caller, Answers answers, Consumer<String> warnings) {
        this.node = node;
        this.slurm = new Slurm(node, caller, answers);
        this.accounts = new Accounts(slurm);
        this.warnings = warnings;
    }

    @Override
    public Receipt submit(Order order) {
        return new Submitter(new Sbatch(node, order), slurm, warnings).submit();
    }

    @Override
    public Trial trial(Order order) {
        return new Sbatch(node, order).trial();
    }

    @Override
    public void cancel(JobRef jobs) {
        var retries = new Pace();
        for (int tries = 1; ; tries++) {
            LoginNode.Reply reply = slurm.ask(List.of("scancel", "--quiet", jobs.toString()));
            if (reply.status() == 0) {
                pace.hurry();
                return;
            }
            if (!reply.isOutOfTouch() || tries == MOST_TRIES_TO_CANCEL) {
                throw new Problem("job " + jobs + " was not cancelled: " + reply.complaint());
            }
            retries.rest();
        }
    }

    @Override
    public Standing watch(JobRef job, @Nullable Standing seen) {
        if (seen != null) {
            pace.rest();
        }
        List<JobStatus> jobs = queued(job);
        if (jobs.stream().allMatch(each -> each.end() != null)) {
            jobs = withAccounts(job, jobs);
        }
        boolean array = job.tasks() == null && jobs.getFirst().name().startsWith(job + "_");
        return new Standing(Instant.now(), array, array ? jobs : List.of(alone(job, jobs.getFirst(), seen)));
    }

    @Override
    public Piece output(String path, long offset, int limit) {
        return node.files().piece(path, offset, limit);
    }

    /** Jobs outlive a controller that is down, so this does too. */
    private List<JobStatus> queued(JobRef job) {
        for (boolean warned = false; ; warned = true) {
            LoginNode.Reply reply = slurm.ask(queue.question(job));
            if (reply.status() == 0 || reply.errors().contains("Invalid job id")) {
                return queue.read(job, reply.out());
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
                            : "Slurm knows no job " + job
                                    + "; it forgets jobs some minutes after their end, and its accounts are off or out of reach");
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
        boolean found = node.files().inspect(usual).kind() == Host.Status.Kind.FILE;
        return entry.status().withOutput(found ? new JobStatus.Output(usual, usual, Instant.EPOCH) : null);
    }

    @Override
    public Survey survey(Survey.Scope scope) {
        throw notOnSlurm("read a cluster's devices", "for this machine's, give --on local");
    }

    @Override
    public void drainOrResume(DeviceOrder order) {
        throw notOnSlurm("drain one device", "an administrator can drain its node with scontrol");
    }

    @Override
    public Overview overview() {
        throw notOnSlurm("watch a cluster's queue", "use squeue");
    }

    @Override
    public Uses uses(UseQuery query) {
        throw notOnSlurm("sample jobs", "sacct has what Slurm recorded");
    }

    @Override
    public Optional<Site> ownSite() {
        return Optional.empty();
    }

    @Override
    public Optional<Layout> layout() {
        try {
            return Optional.of(new ClusterReader(slurm).read());
        } catch (Problem unreadable) {
            warnings.accept("cannot read the cluster's partitions and nodes: " + unreadable.getMessage());
            return Optional.empty();
        }
    }

    @Override
    public NodeList nodes() {
        throw notOnSlurm("list a cluster's GPUs", "use sinfo -N -o '%N %f %G %T'");
    }

    @Override
    public Explanation why(Explanation.Query query) {
        throw notOnSlurm("explain a job", "use scontrol show job");
    }

    private static Problem notOnSlurm(String what, String instead) {
        return new Problem("the target is a real Slurm, where this version of berth cannot " + what + "; " + instead);
    }
}
