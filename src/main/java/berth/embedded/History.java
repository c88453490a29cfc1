package berth.embedded;

import berth.engine.JobFilter;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Program;
import berth.model.User;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads committed jobs on the caller's thread, through a connection of its own, so that the queue never waits for it. */
public final class History {
    private final Store store;

    History(Path database) {
        this.store = new Store(database);
    }

    /** What the job was submitted with. It is forgotten some minutes after the job ends. */
    public synchronized Optional<Program> program(Job job) {
        return store.program(job, job.origin().key()).map(Supplier::get);
    }

    /** The job or array that the user submitted last. */
    public synchronized Optional<JobId> latestOf(User user) {
        return store.latestOf(user);
    }

    synchronized List<Job> ended(JobFilter filter) {
        List<Job> earlier = filter.earlierRuns() ? store.earlierRuns(filter) : List.of();
        return Stream.concat(store.ended(filter).stream(), earlier.stream()).toList();
    }
}
