package berth.embedded.store;

import berth.engine.JobFilter;
import berth.engine.JobQuery;
import berth.engine.Recipe;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Problem;
import berth.model.Program;
import berth.model.Text;
import berth.model.User;
import berth.os.Disk;
import berth.os.Heap;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads committed jobs on the caller's thread. Each read has a connection to itself, so none waits for another, and the
 * queue for none. No read lasts while a client is waited for, which would keep SQLite from emptying its log.
 */
public final class History {
    /** At about 3 KB each in memory. */
    static final int MOST_AT_ONCE = 250_000;

    /** {@code total} is how many jobs all the pages have. */
    public record Page(List<Job> jobs, long total) {}

    private static final int BATCH = 50;
    private static final int MOST_IDLE_CONNECTIONS = 4;

    private final Path database;
    private final BlockingDeque<Store> idle = new LinkedBlockingDeque<>(MOST_IDLE_CONNECTIONS);

    public History(Path database) {
        this.database = database;
    }

    /** What the job was submitted with. It is forgotten some minutes after the job ends. */
    public Optional<Program> program(Job job) {
        return read(store -> store.programs().find(job, job.origin().key())).map(Supplier::get);
    }

    public Optional<Job> job(JobId id) {
        return read(store -> store.job(id));
    }

    public Optional<Recipe> recipe(Job job) {
        return read(store -> store.recipes().find(job.family()));
    }

    /** The job or array that the user submitted last. */
    public Optional<JobId> latestOf(User user) {
        return read(store -> store.summaries().latestOf(user));
    }

    /** By array and task. Only their ids are held, and the jobs are read as they are taken, so there may be any number. */
    public Stream<Job> ended(Selection wanted) {
        return jobs(read(store -> store.summaries().ended(wanted)));
    }

    /** Of all jobs, whether they wait, run or have ended. A query for some tasks gets their whole array. */
    public Page search(JobQuery query, Instant now) {
        return read(store -> store.search(query, now));
    }

    /** Those that have ended of some of an array's tasks, found without reading the whole array. */
    public Stream<Job> endedTasks(JobRef tasks) {
        return jobs(read(store -> store.summaries().examples(tasks))).filter(tasks::matches);
    }

    /** Those that ended in a requeue, the oldest first, and then the job as it is. */
    public List<Job> runsOf(Job job) {
        return job.restarts() == 0 ? List.of(job) : read(store -> store.runsOf(job));
    }

    /** For a caller that will hold them all. */
    public Stream<Job> ended(JobFilter filter, Instant since) {
        List<Long> ids = read(store -> store.summaries().ended(Selection.of(filter.ids(), since)));
        if (ids.size() > MOST_AT_ONCE) {
            throw new Problem(String.format(
                    Locale.ROOT,
                    "that takes in %,d jobs that have ended, and the limit is %,d; sacct lists any number",
                    ids.size(),
                    MOST_AT_ONCE));
        }
        return jobs(ids);
    }

    /** A connection that has failed is not used again. */
    public <T> T read(Function<Store, T> query) {
        Store store = Optional.ofNullable(idle.pollFirst()).orElseGet(this::connect);
        boolean isKept = false;
        try {
            T answer = query.apply(store);
            isKept = idle.offerFirst(store);
            return answer;
        } finally {
            if (!isKept) {
                store.close();
            }
            // A long listing or report would otherwise leave gigabytes of garbage before it ended.
            Heap.tidy();
        }
    }

    /** SQLite would make a new database in place of one that has gone. */
    private Store connect() {
        if (Files.notExists(database)) {
            throw new Problem(Text.printable(Disk.name(database)) + " has been deleted or moved; try again");
        }
        return new Store(database);
    }

    /** Read as they are taken. */
    public Stream<Job> jobs(List<Long> boxed) {
        long[] ids = boxed.stream().mapToLong(id -> id).toArray();
        return IntStream.range(0, Math.ceilDiv(ids.length, BATCH))
                .mapToObj(batch -> Arrays.stream(ids, batch * BATCH, Math.min(ids.length, (batch + 1) * BATCH))
                        .boxed()
                        .toList())
                .flatMap(batch -> read(store -> store.jobs(batch)).stream());
    }
}
