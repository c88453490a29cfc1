package berth.web.interactive;

import berth.engine.JobPage;
import berth.engine.JobStatus;
import berth.engine.Piece;
import berth.model.JobState;
import berth.model.Text;
import berth.view.Html;
import berth.web.CachedTarget;
import berth.web.Link;
import berth.web.Page;
import berth.web.Pages;
import berth.web.Section;
import berth.web.Server;
import berth.web.Widgets;
import berth.web.jobs.JobWords;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One interactive job, from its wait to its end. Once #state says that it is ready, screen.js shows it. */
record SessionPage(CachedTarget target, Pages pages, JobConnections connections) {
    /** xterm.js writes style sheets, and noVNC makes pictures of what it is sent. Scripts are held as strictly as ever. */
    private static final String CONTENT_POLICY = Server.CONTENT_POLICY
            .replace("style-src 'self'", "style-src 'self' 'unsafe-inline'")
            .replace("img-src 'self'", "img-src 'self' data:");

    private static final Duration NEARLY_OVER = Duration.ofMinutes(5);
    private static final int END_OF_ERRORS_BYTES = 1500;

    void addTo(RoutesConfig routes) {
        routes.get("/interactive/{job}", this::send);
    }

    static Html facts(JobPage.Entry job) {
        JobStatus.Grant grant = job.status().grant();
        return Html.of(
                "<p class=\"dim\">%s%s%s</p>",
                JobWords.size(job.size()),
                grant == null ? "" : " on " + grant.nodes(),
                job.limit()
                        .duration()
                        .filter(_ -> job.status().state() == JobState.RUNNING)
                        .map(limit -> timeLeft(limit.minus(job.elapsed())))
                        .orElse(Html.EMPTY));
    }

    static Html endButton(Session session) {
        return Html.of(
                """
                <form method="post" action="%s" data-confirm="End job %s (%s)? What you have not saved in it is lost." \
                data-yes="End the job"><button class="danger">End</button></form>""",
                Link.to("jobs", session.job().id(), "cancel"), session.job().id(), session.kind().title);
    }

    private static Html timeLeft(Duration left) {
        long minutes = Math.max(0, left.toMinutes());
        return Html.of(
                " · <span class=\"%s\">%s left</span>",
                left.compareTo(NEARLY_OVER) < 0 ? "red" : "",
                minutes == 0 ? "under a minute" : (minutes < 60 ? "" : minutes / 60 + " h ") + minutes % 60 + " min");
    }

    private void send(Context request) {
        Session session = Session.named(request.pathParam("job"), target);
        BrowserLibraries.requireFor(session.kind());
        JobPage.Entry job = session.job();
        boolean over = job.status().state().isFinal();
        boolean ready = connections.to(session).address(session).isPresent();
        boolean hasScreen = session.kind() != SessionKind.JUPYTERLAB;
        Html live = Html.of(over ? "" : " data-live");
        Html body = Html.of(
                """
                <div id="head" class="heading"%s><h1><a href="/interactive" class="dim">Interactive</a> \
                <span class="dim">/ %s</span> %s</h1>%s%s\
                <div class="buttons"><a class="button" href="%s">Log and plots</a>%s</div></div>
                <div id="state" class="card"%s%s>%s</div>%s""",
                live,
                job.id(),
                session.kind().title,
                JobWords.state(job),
                facts(job),
                JobWords.link(job.ref()),
                Html.when(!over, () -> endButton(session)),
                live,
                Html.when(ready && hasScreen, () -> Html.of(" data-ready hidden")),
                ready ? Html.when(!hasScreen, () -> notebook(session)) : state(session),
                Html.when(hasScreen, () -> screen(session)));
        var assets = new ArrayList<>(List.of("interactive.css"));
        if (hasScreen) {
            assets.add(session.kind() + ".js");
            request.header("Content-Security-Policy", CONTENT_POLICY);
        }
        pages.send(request, new Page(session.kind().title + " " + job.id(), Section.INTERACTIVE, body, assets));
    }

    private static Html notebook(Session session) {
        return Widgets.empty(
                "JupyterLab is ready",
                "It opens in a tab of its own. Its kernels go on when you close that.",
                Html.of(
                        "<a class=\"button primary\" href=\"%s\" target=\"_blank\">Open JupyterLab</a>",
                        session.link("notebook")));
    }

    private static Html screen(Session session) {
        return Html.of(
                """
                <section id="viewer" class="card" data-address="%s" hidden><header><p id="connection" role="status"></p>\
                <div class="buttons"><span class="remark">%sCtrl+F6 takes the keyboard out.</span>%s\
                <button id="enlarge" class="small">Full screen</button></div></header>\
                <div id="screen" class="%s"></div></section>""",
                session.link(),
                session.kind() == SessionKind.TERMINAL ? "Selecting copies, and Ctrl+Shift+V pastes. " : "",
                Html.when(
                        session.kind() == SessionKind.DESKTOP,
                        () -> Html.of("<button id=\"paste\" class=\"small\">Send clipboard</button>")),
                session.kind());
    }

    private Html state(Session session) {
        Link details = JobWords.link(session.job().ref());
        Html again =
                Html.of("<a class=\"button primary\" href=\"%s\">Start another</a>", StartPage.link(session.kind()));
        return switch (session.job().status().state()) {
            case PENDING, REQUEUED ->
                Widgets.empty(
                        "Waiting in the queue",
                        "It opens here when it starts. You may close this tab meanwhile.",
                        Html.of("<a class=\"button\" href=\"%s\">See why it waits</a>", details));
            case RUNNING ->
                Widgets.empty("Starting…", "The job has its node, and is setting up.", endOfErrors(session));
            case COMPLETING, COMPLETED, CANCELLED ->
                Widgets.empty("It has ended", "The files that you saved are where you left them.", again);
            case TIMEOUT -> Widgets.empty("It reached its time limit", "Choose a longer one for the next.", again);
            case FAILED, NODE_FAIL, PREEMPTED, DEADLINE, OUT_OF_MEMORY ->
                Widgets.empty("It did not end well", "", Html.all(List.of(endOfErrors(session), again)));
        };
    }

    private Html endOfErrors(Session session) {
        JobStatus.Output output = session.job().status().output();
        if (output == null) {
            return Html.EMPTY;
        }
        long size = target.venue().engine().output(output.error(), 0, 0).fileSize();
        Piece end = target.venue()
                .engine()
                .output(output.error(), Math.max(0, size - END_OF_ERRORS_BYTES), END_OF_ERRORS_BYTES);
        String text = Text.decode(end.bytes()).strip();
        String whole = size > END_OF_ERRORS_BYTES ? text.substring(text.indexOf('\n') + 1) : text;
        return Html.when(
                !whole.isEmpty() && !end.modified().isBefore(output.since()),
                () -> Html.of("<pre class=\"last-words\">%s</pre>", Html.lines(whole)));
    }
}
