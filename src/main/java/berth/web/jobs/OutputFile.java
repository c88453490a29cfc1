package berth.web.jobs;

import berth.engine.Engine;
import berth.engine.JobPage;
import berth.engine.JobStatus;
import berth.engine.Piece;
import berth.model.JobState;
import berth.web.CachedTarget;
import berth.web.NotFound;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The only kind of user's file that the portal reads. It takes no path: only the one that the engine gives for a job
 * of the user's own. Another user could name any file as a job's output.
 *
 * @param path null if there is nothing to read
 * @param remark why there is nothing, or why it may not be the job's; otherwise empty
 * @param over whether the job had ended before the size was taken
 */
public record OutputFile(Engine engine, @Nullable String path, long size, String remark, boolean over) {
    /** Between the cluster's clock and its file server's. */
    private static final Duration CLOCKS_DIFFER = Duration.ofSeconds(5);

    /** A job that is stopped may write until it is killed. */
    private static final Duration WRITES_AFTER_END = Duration.ofMinutes(5);

    public static OutputFile of(RequestedJob named, boolean errors, CachedTarget target) {
        JobPage.Entry job = own(named, target);
        Engine engine = target.venue().engine();
        JobStatus.Output files = job.status().output();
        boolean over = job.status().state().isFinal();
        if (files == null || job.started() == null) {
            return new OutputFile(engine, null, 0, whyNoFile(job), over);
        }
        String path = errors ? files.error() : files.out();
        Piece file = engine.output(path, 0, 0);
        if (file.modified().equals(Piece.NONE.modified())) {
            String remark = over ? "the file is gone, or is not one that you can read" : "there is no output yet";
            return new OutputFile(engine, null, 0, remark, over);
        }
        if (file.modified().plus(CLOCKS_DIFFER).isBefore(job.started())) {
            return new OutputFile(
                    engine, null, 0, "the file is older than the job, which has written nothing there", over);
        }
        boolean changed = over
                && file.modified().isAfter(job.started().plus(job.elapsed()).plus(WRITES_AFTER_END));
        String remark = changed
                ? "the file has changed since the job ended, so this may be another job's output"
                : file.fileSize() > 0 ? "" : over ? "the job wrote nothing here" : "there is no output yet";
        return new OutputFile(engine, path, file.fileSize(), remark, over);
    }

    /** Nothing past {@link #size}. */
    public byte[] read(long offset, int limit) {
        return path == null || offset >= size
                ? new byte[0]
                : engine.output(path, offset, (int) Math.min(limit, size - offset))
                        .bytes();
    }

    private static JobPage.Entry own(RequestedJob job, CachedTarget target) {
        if (job.isArray()) {
            throw new NotFound("each task of array " + job.ref() + " has output of its own; name one");
        }
        if (!job.isOwn(target)) {
            throw new NotFound("job " + job.ref() + " is another user's, so its output is not shown");
        }
        return job.first();
    }

    private static String whyNoFile(JobPage.Entry job) {
        if (job.started() == null) {
            return job.status().state().isFinal()
                    ? "the job never started"
                    : "the output appears here once the job starts";
        }
        return job.status().state() == JobState.COMPLETING
                ? "the job is ending"
                : "no file is known: an srun or an salloc has the job's output itself, or the job could not be launched";
    }
}
