package berth.metrics;

import static berth.metrics.Samples.labels;

import berth.engine.JobPage;
import berth.engine.JobQuery;
import berth.model.JobState;
import berth.model.Reason;
import berth.slurm.JobText;
import io.prometheus.metrics.model.snapshots.Labels;
import java.time.Duration;
import java.util.Set;
import java.util.function.Function;

/** The jobs that wait and run. No series is one job's, so their number follows the users and not the queue. */
final class QueueMetrics {
    private static final Family ENTRIES =
            new Family("queue_entries", "Lines of squeue: an array's waiting tasks count as one.");
    private static final Family JOBS = new Family("queue_jobs", "Jobs and tasks.");
    private static final Family GPUS = new Family("queue_gpus", "Whole GPUs that jobs hold, or ask for at least.");
    private static final Family CPUS = new Family("queue_cpus", "CPUs that jobs hold, or ask for at least.");
    private static final Family REASONS = new Family("queue_waiting_jobs", "Jobs and tasks that wait, by reason.");
    private static final Family LONGEST_WAIT =
            new Family("queue_longest_wait_seconds", "Age of the oldest job that waits for resources or its turn.");

    private static final Set<String> READY = Set.of("Resources", "Priority");

    private QueueMetrics() {}

    static void add(Function<JobQuery, JobPage> jobs, Samples samples) {
        add("running", Set.of(JobState.RUNNING, JobState.COMPLETING), jobs, samples);
        add("pending", Set.of(JobState.PENDING), jobs, samples);
    }

    /** Sums over a part of the queue would mislead, so past a page there is only the count. */
    private static void add(String state, Set<JobState> states, Function<JobQuery, JobPage> jobs, Samples samples) {
        JobQuery query = JobQuery.LATEST.withStates(states);
        JobPage page = jobs.apply(query.withLimit(0));
        if (page.total() > 0 && page.total() <= JobQuery.LARGEST_PAGE) {
            page = jobs.apply(query.withLimit(JobQuery.LARGEST_PAGE));
        }
        samples.add(ENTRIES, labels("state", state), (double) page.total());
        if (page.jobs().size() < page.total()) {
            return;
        }
        for (JobPage.Entry job : page.jobs()) {
            double tasks = job.ref().tasks() == null ? 1 : job.ref().tasks().size();
            Labels partition = labels("partition", job.partition());
            Labels group = partition.merge(labels("state", state, "user", job.user()));
            samples.add(JOBS, group, tasks);
            samples.add(GPUS, group, tasks * job.size().gpus());
            samples.add(CPUS, group, tasks * job.size().cpus());
            if (job.status().state() == JobState.PENDING) {
                String reason = job.status().reason() == null
                        ? "None"
                        : kindOf(job.status().reason());
                samples.add(REASONS, partition.merge(labels("reason", reason)), tasks);
                if (READY.contains(reason)) {
                    samples.keepLargest(LONGEST_WAIT, partition, (double)
                            Duration.between(job.submitted(), page.taken()).toSeconds());
                }
            }
        }
    }

    /** Without the list of nodes that may follow. */
    private static String kindOf(Reason reason) {
        return JobText.reason(reason).replaceFirst("(?s)[,:].*", "");
    }
}
