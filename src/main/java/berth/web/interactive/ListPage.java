package berth.web.interactive;

import berth.engine.JobPage;
import berth.engine.JobQuery;
import berth.model.JobState;
import berth.view.Html;
import berth.web.CachedTarget;
import berth.web.Page;
import berth.web.Pages;
import berth.web.Section;
import berth.web.Widgets;
import berth.web.jobs.JobWords;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What can be started, and the user's interactive jobs that wait or run. */
record ListPage(CachedTarget target, Pages pages) {
    private static final Duration BETWEEN_LOOKS_FOR_PROGRAMS = Duration.ofSeconds(10);

    void addTo(RoutesConfig routes) {
        routes.get("/interactive", this::send);
    }

    static List<RequiredProgram> lacking(SessionKind kind, CachedTarget target) {
        List<RequiredProgram> missing = target.cached(
                RequiredProgram.class,
                BETWEEN_LOOKS_FOR_PROGRAMS,
                _ -> RequiredProgram.missing(
                        target.venue().host(), target.venue().caller()));
        return kind.needs().stream().filter(missing::contains).toList();
    }

    private void send(Context request) {
        Html body = Html.of(
                "%s%s<div id=\"sessions\" data-live>%s</div>",
                Widgets.heading("Interactive", Html.EMPTY),
                Html.when(
                        !Pages.isRefresh(request),
                        () -> Html.of(
                                "<div class=\"kinds\">%s</div>",
                                Html.each(List.of(SessionKind.values()), this::offer))),
                sessions());
        pages.send(request, new Page("Interactive", Section.INTERACTIVE, body, "interactive.css"));
    }

    private Html offer(SessionKind kind) {
        List<String> lacks = BrowserLibraries.canShow(kind)
                ? lacking(kind, target).stream().map(RequiredProgram::advice).toList()
                : List.of(BrowserLibraries.ABSENT);
        return Html.of(
                "<section id=\"%s\" class=\"card kind\">%s<div><h2>%s</h2><p class=\"dim\">%s</p></div>%s%s</section>",
                kind,
                icon(kind),
                kind.title,
                kind.summary,
                Html.each(lacks, lack -> Widgets.notice(Widgets.Tone.WARN, lack)),
                Html.when(
                        BrowserLibraries.canShow(kind),
                        () -> Html.of(
                                "<a class=\"button%s\" href=\"%s\" aria-label=\"Start: %s\">%s</a>",
                                lacks.isEmpty() ? " primary" : "",
                                StartPage.link(kind),
                                kind.title,
                                lacks.isEmpty() ? "Start…" : "Start anyway…")));
    }

    private static Html icon(SessionKind kind) {
        String strokes = switch (kind) {
            case TERMINAL -> "M3 4h18v16H3zM7 9l3 3-3 3M12.5 15H17";
            case JUPYTERLAB -> "M6 3h14v18H6zM3.5 8H8M3.5 12H8M3.5 16H8M11 8h6M11 12h4";
            case DESKTOP -> "M3 4h18v12H3zM12 16v4M8 20h8";
        };
        return Html.of("<svg viewBox=\"0 0 24 24\" aria-hidden=\"true\"><path d=\"%s\"/></svg>", strokes);
    }

    private Html sessions() {
        JobQuery query = JobQuery.LATEST
                .withUser(target.user())
                .withName(SessionKind.NAME_PREFIX)
                .withLimit(JobQuery.LARGEST_PAGE)
                .withStates(Stream.of(JobState.values())
                        .filter(state -> !state.isFinal())
                        .collect(Collectors.toSet()));
        List<Session> sessions = target.jobs(query).jobs().stream()
                .flatMap(job -> Session.of(job, target.user()).stream())
                .toList();
        return Widgets.card(
                "Yours",
                Html.EMPTY,
                sessions.isEmpty()
                        ? Widgets.empty(
                                "Nothing is running",
                                "What you start here is an ordinary job. It goes on until its time limit, even if you"
                                        + " close the tab or stop the portal.",
                                Html.EMPTY)
                        : Html.of("<ul class=\"sessions\">%s</ul>", Html.each(sessions, ListPage::row)));
    }

    private static Html row(Session session) {
        JobPage.Entry job = session.job();
        return Html.of(
                """
                <li id="session-%s">%s<div><a href="%s"><b>%s</b> <span class="dim">job %s</span></a>%s</div>%s\
                <div class="buttons"><a class="button" href="%s">Open</a>%s</div></li>""",
                job.id(),
                icon(session.kind()),
                session.link(),
                session.kind().title,
                job.id(),
                SessionPage.facts(job),
                JobWords.state(job),
                session.link(),
                SessionPage.endButton(session));
    }
}
