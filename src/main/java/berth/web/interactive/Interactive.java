package berth.web.interactive;

import berth.model.JobId;
import berth.web.Access;
import berth.web.Lookout;
import berth.web.Missing;
import berth.web.Origins;
import berth.web.Pages;
import berth.web.jobs.Submits;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Puts this section's parts together. Closing it ends the connections to the jobs, and no job. */
public final class Interactive implements AutoCloseable {
    private final Lookout lookout;
    private final Pages pages;
    private final Origins origins;
    private final Lines lines;
    private final Map<JobId, Access> notebooks = new ConcurrentHashMap<>();

    public Interactive(Lookout lookout, Pages pages, Origins origins) {
        this.lookout = lookout;
        this.pages = pages;
        this.origins = origins;
        this.lines = new Lines(lookout);
    }

    public void addTo(RoutesConfig routes, Submits submits) {
        Libraries.addTo(routes);
        new ListPage(lookout, pages).addTo(routes);
        new StartPage(lookout, pages, submits).addTo(routes);
        new SessionPage(lookout, pages, lines).addTo(routes);
        new Screens(lookout, lines).addTo(routes);
        routes.get("/interactive/{job}/notebook", this::openNotebook);
    }

    @Override
    public void close() {
        lines.close();
    }

    /** To the port that the browser came by, which is a tunnel's if there is one. */
    private void openNotebook(Context request) {
        Session session = Session.named(request.pathParam("job"), lookout);
        if (session.kind() != Kind.JUPYTERLAB) {
            throw new Missing("job " + session.job().id() + " does not run JupyterLab");
        }
        Line line = lines.to(session);
        // So that a failure is shown on one of the portal's pages.
        line.bridge();
        Access access = notebooks.computeIfAbsent(session.job().id(), _ -> {
            Access own = Access.random();
            origins.add(own, new Notebook(own, line));
            return own;
        });
        request.redirect(access.address(request.port()), HttpStatus.SEE_OTHER);
    }
}
