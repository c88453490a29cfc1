package berth.web.jobs;

import berth.engine.Engine;
import berth.engine.JobPage;
import berth.engine.JobStatus;
import berth.engine.Piece;
import berth.json.Json;
import berth.model.JobState;
import berth.model.Problem;
import berth.model.Text;
import berth.view.Html;
import berth.web.Link;
import berth.web.Lookout;
import berth.web.Missing;
import berth.web.Parts;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A job's output. These are the only routes that read a user's file, and they take no path: only the one that the engine
 * gives for a job of the user's own. Another user could name any file as a job's output.
 */
public record JobLog(Lookout lookout) {
    private static final int DOWNLOAD_PIECE = 4 << 20;

    /** Between the cluster's clock and its file server's. */
    private static final Duration CLOCKS_DIFFER = Duration.ofSeconds(5);

    /** A job that is stopped may write until it is killed. */
    private static final Duration LAST_WORDS = Duration.ofMinutes(5);

    /**
     * What log.js is told.
     *
     * @param chunk null if there is nothing to show
     * @param over whether the job has ended
     */
    record Answer(LogChunk.@Nullable Shown chunk, String remark, boolean over) {}

    public void addTo(RoutesConfig routes) {
        routes.get(
                "/jobs/{job}/log",
                request ->
                        request.contentType("application/json").result(Json.write(answer(request, ownJob(request)))));
        routes.get("/jobs/{job}/output", this::download);
    }

    static Html card(Context request, Named job, Html live) {
        Optional<JobStatus.Output> files =
                Optional.ofNullable(job.first().status().output());
        String stream = wantsErrors(request) ? "error" : "";
        Link page = JobWords.link(job.ref());
        return Html.of(
                """
                <section class="card"><header id="files"%s><h2>Output</h2>%s</header>
                <div id="log" class="text" tabindex="0" role="log" aria-live="off" aria-label="Output" data-source="%s">\
                <button id="earlier" class="small" hidden>Show earlier lines</button><pre id="lines"></pre><pre id="open"></pre>\
                <p id="log-remark" class="remark"></p></div></section>
                """,
                live,
                files.map(known -> Html.of(
                                "%s<span class=\"mono dim\">%s</span><a class=\"button small\" href=\"%s\">Download</a>",
                                Html.when(
                                        !known.out().equals(known.error()),
                                        () -> Html.of(
                                                "<nav class=\"tabs\" aria-label=\"Streams\">%s%s</nav>",
                                                Parts.tab("Standard", page, stream.isEmpty()),
                                                Parts.tab("Errors", page.with("stream", "error"), !stream.isEmpty()))),
                                path(request, known),
                                Link.to("jobs", job.ref(), "output").with("stream", stream)))
                        .orElse(Html.EMPTY),
                Link.to("jobs", job.ref(), "log").with("stream", stream));
    }

    private Answer answer(Context request, JobPage.Entry job) {
        JobStatus.Output files = job.status().output();
        boolean over = job.status().state().isFinal();
        if (files == null || job.started() == null) {
            return new Answer(null, whyNoFile(job), over);
        }
        String path = path(request, files);
        Piece file = lookout.venue().engine().output(path, 0, 0);
        if (file.modified().equals(Piece.NONE.modified())) {
            return new Answer(
                    null, over ? "the file is gone, or is not one that you can read" : "there is no output yet", over);
        }
        if (file.modified().plus(CLOCKS_DIFFER).isBefore(job.started())) {
            return new Answer(null, "the file is older than the job, which has written nothing there", over);
        }
        var reader = new LogChunk.Reader(
                (offset, limit) ->
                        lookout.venue().engine().output(path, offset, limit).bytes(),
                file.fileSize());
        LogChunk chunk = offset(request, "before")
                .map(reader::before)
                .or(() -> offset(request, "from").map(reader::from))
                .orElseGet(reader::last);
        boolean changed = over
                && file.modified().isAfter(job.started().plus(job.elapsed()).plus(LAST_WORDS));
        String remark = changed
                ? "the file has changed since the job ended, so this may be another job's output"
                : file.fileSize() > 0 ? "" : over ? "the job wrote nothing here" : "there is no output yet";
        return new Answer(chunk.shown(), remark, over);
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

    /** As much as the file had at the start. */
    private void download(Context request) throws IOException {
        JobPage.Entry job = ownJob(request);
        JobStatus.Output files = job.status().output();
        Engine engine = lookout.venue().engine();
        Piece file = files == null ? Piece.NONE : engine.output(path(request, files), 0, 0);
        if (files == null || file.modified().equals(Piece.NONE.modified())) {
            throw new Missing("job " + job.ref() + " has no file of output that you can read");
        }
        request.contentType("application/octet-stream")
                .header(
                        "Content-Disposition",
                        "attachment; filename=\"job-" + job.ref() + (wantsErrors(request) ? ".err\"" : ".out\""));
        request.res().setContentLengthLong(file.fileSize());
        OutputStream out = request.res().getOutputStream();
        for (long sent = 0; sent < file.fileSize(); ) {
            byte[] bytes = engine.output(
                            path(request, files), sent, (int) Math.min(DOWNLOAD_PIECE, file.fileSize() - sent))
                    .bytes();
            if (bytes.length == 0) {
                throw new Problem("the file was cut short while it was being sent");
            }
            out.write(bytes);
            sent += bytes.length;
        }
    }

    private JobPage.Entry ownJob(Context request) {
        Named job = Named.in(request, lookout);
        if (job.isArray()) {
            throw new Missing("each task of array " + job.ref() + " has output of its own; name one");
        }
        if (!job.first().user().equals(lookout.user())) {
            throw new Missing("job " + job.ref() + " is another user's, so its output is not shown");
        }
        return job.first();
    }

    private static Optional<Long> offset(Context request, String name) {
        return Link.parameter(request, name).map(text -> {
            if (!text.matches("\\d{1,18}")) {
                throw new Problem(name + " cannot be " + Text.shownWord(text) + "; give a number of bytes");
            }
            return Long.parseLong(text);
        });
    }

    private static String path(Context request, JobStatus.Output files) {
        return wantsErrors(request) ? files.error() : files.out();
    }

    private static boolean wantsErrors(Context request) {
        return Link.parameter(request, "stream").equals(Optional.of("error"));
    }
}
