package berth.embedded.store;

import static org.assertj.core.api.Assertions.assertThat;

import berth.engine.JobQuery;
import berth.model.ArrayPart;
import berth.model.Indices;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Program;
import berth.model.User;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredHistoryTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final Duration HOUR = Duration.ofHours(1);

    @TempDir
    Path folder;

    /** SQLite reads with system calls, which the kernel counts. Even the smallest index of the larger past has 250 KB. */
    @Test
    void everydayQueriesReadNoMoreOfALongHistoryThanOfAShortOne() throws IOException {
        Instant today = NOW.minus(HOUR.multipliedBy(5));
        Map<String, Consumer<Store>> queries = Map.of(
                "the service's start",
                store -> {
                    store.lastId();
                    store.unfinished();
                    store.programs().earliestEnd();
                },
                "sbatch",
                store -> store.idOf("new"),
                "a dependency",
                store -> store.summaries().examples(JobRef.of(new JobId(7))),
                "sacct -j",
                store -> store.jobs(store.summaries().ended(Selection.of(new JobId(7)))),
                "sacct",
                store -> store.jobs(store.summaries().ended(new Selection(Set.of(), today, NOW, Set.of(0L)))),
                "why, for someone with no job",
                store -> store.summaries().latestOf(new User("new", 9, "new", 9)),
                "report",
                store -> store.jobs(store.summaries().inPeriod(null, null, "root", today, null, 1001)),
                "the sweep of environments",
                store -> store.programs().forgetEnded(today, NOW),
                "pruning, with nothing to prune",
                store -> store.summaries().expired(Instant.EPOCH));
        Path brief = past("brief.db", 20);
        Path lengthy = past("lengthy.db", 20_000);
        for (Path file : List.of(brief, lengthy)) {
            // A job that has waited since the beginning must not drag everything after it in.
            try (var store = new Store(file)) {
                store.save(store.job(new JobId(1)).orElseThrow().requeued(), List.of());
                store.commit();
            }
        }
        for (Map.Entry<String, Consumer<Store>> query : queries.entrySet()) {
            bytesRead(brief, query.getValue());
            assertThat(bytesRead(lengthy, query.getValue()) - bytesRead(brief, query.getValue()))
                    .as(query.getKey())
                    .isLessThan(100_000);
        }
        assertThat(bytesRead(lengthy, store -> store.summaries().endBehind(20_000)))
                .as("a walk through an index, which the count must notice")
                .isGreaterThan(200_000);
    }

    @Test
    void aSearchFiltersSortsAndPages() throws IOException {
        Path file = past("jobs.db", 300);
        try (var store = new Store(file)) {
            Job odd = store.job(new JobId(9)).orElseThrow();
            store.save(odd.withRequest(odd.request().withName("Étude [50%*] \uDCFF")), odd.steps());
            store.save(store.job(new JobId(10)).orElseThrow().requeued(), List.of());
            store.commit();
        }
        var history = new History(file);
        List<Job> all = history.search(JobQuery.LATEST.withLimit(1000), NOW).jobs();
        assertThat(all).hasSize(300);
        JobQuery page = JobQuery.LATEST.withOffset(3).withLimit(5);

        Map<JobQuery, Predicate<Job>> filters = Map.of(
                page.withUser("u2").withStates(Set.of(JobState.FAILED, JobState.PENDING)),
                job -> job.origin().user().name().equals("u2") && job.state() != JobState.COMPLETED,
                page.withName("AIN-1"),
                job -> job.request().name().startsWith("train-1"),
                page.withPartition("main"),
                _ -> true,
                page.withPartition("mai"),
                _ -> false,
                page.withJob(JobRef.of(new JobId(5))).withUser("u1").withOffset(0),
                job -> job.id().number() == 5);
        filters.forEach((query, filter) -> {
            List<Job> matching = all.stream().filter(filter).toList();
            assertThat(history.search(query, NOW))
                    .isEqualTo(new History.Page(
                            matching.stream().skip(query.offset()).limit(5).toList(), matching.size()));
        });
        for (String part : List.of("éTUDE", "[50%*]", "*", "\uDCFF")) {
            assertThat(ids(history.search(JobQuery.LATEST.withName(part), NOW).jobs()))
                    .as(part)
                    .containsExactly(9L);
        }

        Map<JobQuery.Sort, Comparator<Job>> orders = Map.of(
                JobQuery.Sort.NAME, Comparator.comparing(job -> job.request().name(), String.CASE_INSENSITIVE_ORDER),
                JobQuery.Sort.USER,
                        Comparator.comparing(job -> job.origin().user().name()),
                JobQuery.Sort.STATE, Comparator.comparing(Job::state),
                JobQuery.Sort.ELAPSED, Comparator.comparing(job -> job.elapsed(NOW)));
        orders.forEach((sort, order) -> {
            List<Long> ascending =
                    ids(all.stream().sorted(order.thenComparing(Job::id)).toList());
            JobQuery query = JobQuery.LATEST.withSort(sort).withLimit(300);
            assertThat(ids(history.search(query.withDescending(false), NOW).jobs()))
                    .isEqualTo(ascending);
            assertThat(ids(history.search(query, NOW).jobs())).isEqualTo(ascending.reversed());
        });
    }

    @Test
    void aFewOfAnArraysTasksStandForThemAll() throws IOException {
        try (var store = arrayOf100()) {
            assertThat(store.summaries().examples(JobRef.of(new JobId(100))))
                    .containsExactlyInAnyOrder(1L, 7L, 98L, 100L);
            assertThat(store.summaries().examples(new JobRef(new JobId(100), Indices.of(42))))
                    .containsExactly(42L);
        }
    }

    @Test
    void anArrayExpiresOnlyAsAWhole() throws IOException {
        try (var store = arrayOf100()) {
            assertThat(store.summaries().expired(NOW.minusMillis(1))).isEmpty();
            assertThat(store.summaries().expired(NOW)).hasSize(100);
            store.save(store.job(new JobId(3)).orElseThrow().requeued(), List.of());
            assertThat(store.summaries().expired(NOW)).isEmpty();
        }
    }

    @Test
    void environmentsAreSweptASliceAtATimeFromWhereAnEarlierServiceLeftOff() throws IOException {
        try (var store = new Store(past("jobs.db", 600))) {
            var program = new Program(null, List.of("true"), Map.of("SECRET", "x"), "/", 0, List.of());
            List<Job> jobs = store.jobs(LongStream.rangeClosed(1, 600).boxed().toList());
            jobs.forEach(job -> store.programs().save(job, "key", program));
            var sweeper = new ProgramExpiry(store, NOW);
            var left = new ArrayList<Long>();
            while (sweeper.next().isPresent()) {
                sweeper.sweep(sweeper.next().orElseThrow());
                left.add(jobs.stream()
                        .filter(job -> store.programs().find(job, "key").isPresent())
                        .count());
            }
            assertThat(left).containsExactly(348L, 97L, 0L);
            assertThat(store.programs().bytesOf(jobs.getFirst().origin().user()))
                    .isZero();
        }
    }

    /** Task N has the id N, and every seventh has failed. */
    private Store arrayOf100() throws IOException {
        var store = new Store(past("jobs.db", 100));
        List<Long> ids = LongStream.rangeClosed(1, 100).boxed().toList();
        List<Job> jobs = store.jobs(ids);
        store.forget(ids);
        for (Job job : jobs) {
            var part = new ArrayPart(
                    new JobId(100), Indices.of((int) job.id().number()), true, 0, new ArrayPart.Whole(100, 1, 100, 1));
            store.save(job.withArray(part), List.of());
        }
        return store;
    }

    private Path past(String name, int jobs) throws IOException {
        Path file = folder.resolve(name);
        try (var database = new Database(file, Schema.JOBS)) {
            Files.readAllLines(Path.of("src/test/resources/jobs-version-1.sql")).forEach(database::update);
        }
        new Store(file).close();
        Past.fill(file, jobs, NOW, HOUR);
        return file;
    }

    private static List<Long> ids(List<Job> jobs) {
        return jobs.stream().map(job -> job.id().number()).toList();
    }

    private static long bytesRead(Path file, Consumer<Store> query) throws IOException {
        long before = bytesReadByThisThread();
        try (var store = new Store(file)) {
            query.accept(store);
        }
        return bytesReadByThisThread() - before;
    }

    private static long bytesReadByThisThread() throws IOException {
        return Long.parseLong(
                Files.readAllLines(Path.of("/proc/thread-self/io")).getFirst().replace("rchar: ", ""));
    }
}
