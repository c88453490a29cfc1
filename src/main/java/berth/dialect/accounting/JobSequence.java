package berth.dialect.accounting;

import berth.embedded.store.History;
import berth.embedded.store.Selection;
import berth.engine.Snapshot;
import berth.model.Job;
import berth.model.JobId;
import berth.slurm.ArrayText;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Gatherer;
import java.util.stream.Stream;

/** Weaves the jobs of a snapshot in among those that have ended, in sacct's order. */
record JobSequence(History history, Snapshot snapshot) {
    private static final Comparator<Job> ORDER = Comparator.comparing(Job::family)
            .thenComparing(job -> ArrayText.place(job).getLast())
            .thenComparing(Job::id);

    /** A job that has ended since the snapshot comes as it was then. */
    Stream<Job> jobs(Selection ended) {
        Deque<Job> unfinished =
                snapshot.jobs().stream().sorted(ORDER).collect(Collectors.toCollection(ArrayDeque::new));
        Set<JobId> ids = unfinished.stream().map(Job::id).collect(Collectors.toSet());
        return history.ended(ended)
                .filter(job -> !ids.contains(job.id()))
                .gather(Gatherer.<Job, Job>ofSequential(
                        (_, job, out) -> {
                            while (!unfinished.isEmpty() && ORDER.compare(unfinished.getFirst(), job) < 0) {
                                out.push(unfinished.removeFirst());
                            }
                            return out.push(job);
                        },
                        (_, out) -> unfinished.forEach(out::push)));
    }
}
