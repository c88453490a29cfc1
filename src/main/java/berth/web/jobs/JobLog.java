package berth.web.jobs;

import berth.engine.JobStatus;
import berth.json.Json;
import berth.model.Problem;
import berth.model.Text;
import berth.view.Html;
import berth.web.CachedTarget;
import berth.web.Link;
import berth.web.NotFound;
import berth.web.Widgets;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job's output, as the page follows it and as a download. */
public record JobLog(CachedTarget target) {
    private static final int DOWNLOAD_PIECE = 4 << 20;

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
                request -> request.contentType("application/json").result(Json.write(answer(request))));
        routes.get("/jobs/{job}/output", this::download);
    }

    static Html card(Context request, RequestedJob job, Html live) {
        Optional<JobStatus.Output> files =
                Optional.ofNullable(job.first().status().output());
        String stream = wantsErrors(request) ? "error" : "";
        Link page = JobWords.link(job.ref());
        return Html.of(
                """
                <section class="card"><header id="files"%s><h2>Output</h2>%s</header>
                <div id="log" class="text" tabindex="0" role="log" aria-live="off" aria-label="Output" data-source="%s">\
                <button id="earlier" class="small" hidden>Show earlier lines</button><pre id="lines"></pre><pre id="open"></pre>\
                <p id="log-remark" class="remark"></p><button id="to-end" class="small" hidden>Go to the end</button></div></section>
                """,
                live,
                files.map(known -> Html.of(
                                "%s<span class=\"mono dim\">%s</span><a class=\"button small\" href=\"%s\">Download</a>",
                                Html.when(
                                        !known.out().equals(known.error()),
                                        () -> Html.of(
                                                "<nav class=\"tabs\" aria-label=\"Streams\">%s%s</nav>",
                                                Widgets.tab("Standard", page, stream.isEmpty()),
                                                Widgets.tab(
                                                        "Errors", page.with("stream", "error"), !stream.isEmpty()))),
                                path(request, known),
                                Link.to("jobs", job.ref(), "output").with("stream", stream)))
                        .orElse(Html.EMPTY),
                Link.to("jobs", job.ref(), "log").with("stream", stream));
    }

    private Answer answer(Context request) {
        OutputFile file = OutputFile.of(RequestedJob.in(request, target), wantsErrors(request), target);
        if (file.path() == null) {
            return new Answer(null, file.remark(), file.over());
        }
        var reader = new LogChunk.Reader(file::read, file.size());
        LogChunk chunk = offset(request, "before")
                .map(reader::before)
                .or(() -> offset(request, "from").map(reader::from))
                .orElseGet(reader::last);
        return new Answer(chunk.shown(), file.remark(), file.over());
    }

    /** As much as the file had at the start. */
    private void download(Context request) throws IOException {
        RequestedJob job = RequestedJob.in(request, target);
        OutputFile file = OutputFile.of(job, wantsErrors(request), target);
        if (file.path() == null) {
            throw new NotFound("job " + job.ref() + " has no file of output that you can read");
        }
        request.contentType("application/octet-stream")
                .header(
                        "Content-Disposition",
                        "attachment; filename=\"job-" + job.ref() + (wantsErrors(request) ? ".err\"" : ".out\""));
        request.res().setContentLengthLong(file.size());
        OutputStream out = request.res().getOutputStream();
        for (long sent = 0; sent < file.size(); ) {
            byte[] bytes = file.read(sent, DOWNLOAD_PIECE);
            if (bytes.length == 0) {
                throw new Problem("the file was cut short while it was being sent");
            }
            out.write(bytes);
            sent += bytes.length;
        }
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
