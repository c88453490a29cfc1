package berth.web.interactive;

import berth.engine.JobPage;
import berth.model.JobId;
import berth.view.Html;
import berth.web.Access;
import berth.web.CachedTarget;
import berth.web.NotFound;
import berth.web.Origins;
import berth.web.Pages;
import berth.web.jobs.FormSubmitter;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Puts this section's parts together. Closing it ends the connections to the jobs, and no job. */
public final class Interactive implements AutoCloseable {
    private final CachedTarget target;
    private final Pages pages;
    private final Origins origins;
    private final JobConnections connections;
    private final Map<JobId, Access> notebooks = new ConcurrentHashMap<>();

    public Interactive(CachedTarget target, Pages pages, Origins origins) {
        this.target = target;
        this.pages = pages;
        this.origins = origins;
        this.connections = new JobConnections(target);
    }

    public void addTo(RoutesConfig routes, FormSubmitter submitter) {
        BrowserLibraries.addTo(routes);
        new ListPage(target, pages).addTo(routes);
        new StartPage(target, pages, submitter).addTo(routes);
        new SessionPage(target, pages, connections).addTo(routes);
        new ScreenSockets(target, connections).addTo(routes);
        routes.get("/interactive/{job}/notebook", this::openNotebook);
    }

    /** Nothing, unless it is an interactive job of the user's that waits or runs. */
    public Html openButton(JobPage.Entry job) {
        return Session.of(job, target.user())
                .filter(_ -> !job.status().state().isFinal())
                .map(session -> Html.of("<a class=\"button primary\" href=\"%s\">Open</a>", session.link()))
                .orElse(Html.EMPTY);
    }

    @Override
    public void close() {
        connections.close();
    }

    /** To the port that the browser came by, which is a tunnel's if there is one. */
    private void openNotebook(Context request) {
        Session session = Session.named(request.pathParam("job"), target);
        if (session.kind() != SessionKind.JUPYTERLAB) {
            throw new NotFound("job " + session.job().id() + " does not run JupyterLab");
        }
        JobConnection connection = connections.to(session);
        // So that a failure is shown on one of the portal's pages.
        connection.bridge();
        Access access = notebooks.computeIfAbsent(session.job().id(), _ -> {
            Access own = Access.random();
            origins.add(own, new NotebookProxy(own, connection));
            return own;
        });
        request.redirect(access.address(request.port()), HttpStatus.SEE_OTHER);
    }
}
