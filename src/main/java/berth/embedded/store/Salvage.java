package berth.embedded.store;

import berth.embedded.Staging;
import berth.embedded.launch.Spool;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Ledger;
import berth.model.Problem;
import berth.model.Program;
import berth.model.Step;
import berth.model.Upkeep;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes a new job database of what can be read in a damaged one. It reads only a copy, and keeps the original. */
public final class Salvage {
    /**
     * How many jobs were saved, and the folder that now has the damaged files.
     *
     * @param holdsWaiting the log was damaged, so a job that seems to wait may have run
     */
    public record Result(long ended, long unfinished, boolean holdsWaiting, Path keptIn) {}

    private static final String DATABASE = "jobs.db";
    private static final int PAGE_BYTES = 4096;
    private static final int OFFSET_OF_PAGE_COUNT = 28;
    private static final int ROWS_AT_ONCE = 1000;

    /** With a stride that grows by one at each of so many failures in a row, it crosses a gap of a million ids. */
    private static final int FAILURES_PER_STRIDE = 8;

    private static final int MOST_FAILURES = 4000;

    private final Database damaged;
    private final Store fresh;
    private long highestId;
    private long ended;
    private long unfinished;

    private Salvage(Database damaged, Store fresh) {
        this.damaged = damaged;
        this.fresh = fresh;
    }

    /** No service may be running on the state folder. */
    public static Result recover(Path folder, String nameOfKept) throws IOException {
        Path work = folder.resolve("recovering");
        Spool.removeTree(work);
        try {
            Path copy = Files.createDirectory(work).resolve(DATABASE);
            for (Path file : filesIn(folder)) {
                Files.copy(file, work.resolve(file.getFileName()));
            }
            Path rebuilt = work.resolve("rebuilt.db");
            Result result = rebuild(copy, rebuilt, folder.resolve(nameOfKept));
            Files.createDirectory(result.keptIn);
            for (Path file : filesIn(folder)) {
                Files.move(file, result.keptIn.resolve(file.getFileName()));
            }
            Files.move(rebuilt, folder.resolve(DATABASE));
            return result;
        } finally {
            Spool.removeTree(work);
        }
    }

    private static List<Path> filesIn(Path folder) {
        return Stream.of("", "-wal", "-shm")
                .map(ending -> folder.resolve(DATABASE + ending))
                .filter(Files::exists)
                .toList();
    }

    private static Result rebuild(Path copy, Path rebuilt, Path keptIn) throws IOException {
        var log = new WriteAheadLog(copy);
        boolean logIsDamaged = log.damage().isPresent();
        if (logIsDamaged) {
            log.mend();
        }
        try (var fresh = new Store(rebuilt);
                var damaged = open(copy)) {
            var salvage = new Salvage(damaged, fresh);
            if (logIsDamaged) {
                fresh.saveSingle(new Backup.Mark(Instant.now(), null));
            }
            salvage.copyAll();
            return new Result(salvage.ended, salvage.unfinished, logIsDamaged, keptIn);
        }
    }

    private static Database open(Path copy) throws IOException {
        // SQLite would delete the log of an empty one.
        if (Files.exists(copy) && Files.size(copy) >= PAGE_BYTES) {
            forgetPageCount(copy);
            Optional<Database> opened = readable(() -> new Database(copy, Schema.JOBS));
            if (opened.isPresent()) {
                return opened.get();
            }
        }
        overwrite(copy, 0, firstPage(copy.resolveSibling("model.db")));
        forgetPageCount(copy);
        return new Database(copy, Schema.JOBS);
    }

    /** It says where each table begins, which the first migration settles alike in every database. */
    private static byte[] firstPage(Path model) throws IOException {
        try (var database = new Database(model, Schema.JOBS)) {
            database.update("BEGIN");
            Schema.JOBS.migrations().getFirst().forEach(database::update);
            database.update("COMMIT");
        }
        return Arrays.copyOf(Files.readAllBytes(model), PAGE_BYTES);
    }

    /** SQLite then goes by the size of the file, and reads one that has been cut short. */
    private static void forgetPageCount(Path file) throws IOException {
        overwrite(file, OFFSET_OF_PAGE_COUNT, new byte[Integer.BYTES]);
    }

    private static void overwrite(Path file, long offset, byte[] bytes) throws IOException {
        try (var channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            channel.write(ByteBuffer.wrap(bytes), offset);
        }
    }

    private void copyAll() {
        if (readable(damaged::version).orElse(0) > Schema.JOBS.migrations().size()) {
            throw new Problem("the job database was written by a newer berth; recover it with that version");
        }
        copyJobs();
        single(Upkeep.class).ifPresent(fresh::saveSingle);
        single(Ledger.class).ifPresent(fresh::saveSingle);
        single(Staging.Staged.class).ifPresent(fresh::saveSingle);
        long pruned =
                single(Store.Numbering.class).map(it -> it.last().number()).orElse(0L);
        long summarised = readable(() -> damaged.query("SELECT max(id) FROM summary", row -> row.getLong(1))
                        .getFirst())
                .orElse(0L);
        fresh.saveSingle(new Store.Numbering(new JobId(Math.max(highestId, Math.max(pruned, summarised)))));
        fresh.commit();
    }

    /** A scan ends at the first bad page, so the next begins further on. */
    private void copyJobs() {
        long from = 0;
        for (int failures = 0; failures < MOST_FAILURES; ) {
            var ids = new ArrayList<Long>();
            long first = from;
            boolean whole = readable(() -> damaged.query(
                            "SELECT id FROM job NOT INDEXED WHERE id >= ? ORDER BY id LIMIT ?",
                            row -> row.getLong(1) > (ids.isEmpty() ? first - 1 : ids.getLast())
                                    && ids.add(row.getLong(1)),
                            first,
                            ROWS_AT_ONCE))
                    .isPresent();
            if (whole && ids.isEmpty()) {
                return;
            }
            ids.forEach(id -> readable(() -> read(id)).flatMap(job -> job).ifPresent(this::copy));
            fresh.commit();
            failures = ids.isEmpty() ? failures + 1 : 0;
            from = ids.isEmpty() ? from + 1 + failures / FAILURES_PER_STRIDE : ids.getLast() + 1;
        }
    }

    /** Empty unless the job is whole. */
    private Optional<Job> read(long id) {
        List<Step> steps = rows("step WHERE job = ? ORDER BY number", Step.class, id);
        return rows("job WHERE id = ?", Job.class, id).stream()
                .filter(job -> job.id().number() == id)
                .filter(job -> job.run() == null || !steps.isEmpty())
                .map(job -> job.withSteps(steps))
                .filter(job -> !job.state().holdsResources()
                        || steps.stream().anyMatch(Step::running)
                        || job.runningHook().isPresent())
                .findFirst();
    }

    private void copy(Job job) {
        long id = job.id().number();
        fresh.save(job, List.of());
        readable(() -> rows("earlier_run WHERE job = ?", Job.class, id))
                .ifPresent(runs -> runs.forEach(fresh::saveEarlierRun));
        highestId = id;
        if (job.state().isFinal()) {
            ended++;
            return;
        }
        unfinished += job.count();
        Stream.concat(Stream.of(job.origin().key()), job.steps().stream().map(Step::key))
                .distinct()
                .forEach(key -> readable(() -> rows(
                                "program WHERE job = ? AND key = ?",
                                Program.class,
                                job.family().number(),
                                key))
                        .ifPresent(found ->
                                found.forEach(program -> fresh.programs().save(job, key, program))));
    }

    private <T> Optional<T> single(Class<T> type) {
        return readable(() -> rows("single WHERE name = ?", type, type.getSimpleName()))
                .flatMap(found -> found.stream().findFirst());
    }

    private <T> List<T> rows(String which, Class<T> type, Object... values) {
        return damaged.query("SELECT facts FROM " + which, row -> damaged.decode(row.getBytes(1), type), values);
    }

    private static <T> Optional<T> readable(Supplier<T> read) {
        try {
            return Optional.of(read.get());
        } catch (Database.Failure damage) {
            return Optional.empty();
        }
    }
}
