package berth.web;

import berth.engine.Unreachable;
import berth.engine.Venue;
import berth.model.Caller;
import berth.model.Problem;
import berth.web.api.Api;
import berth.web.compose.NewJobPage;
import berth.web.interactive.Interactive;
import berth.web.jobs.FormSubmitter;
import berth.web.jobs.JobActions;
import berth.web.jobs.JobDetailsPage;
import berth.web.jobs.JobLog;
import berth.web.jobs.JobsPage;
import berth.web.overview.NodePage;
import berth.web.overview.OverviewPage;
import berth.web.usage.UsagePage;
import io.javalin.config.RoutesConfig;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.function.Consumer;

/** Puts the portal's parts together on one server. */
public final class Portal implements AutoCloseable {
    private final CachedTarget target;
    private final Pages pages;
    private final Caller starter;
    private final FaultLog faults;
    private final Interactive interactive;
    private final Server server;

    /** Returns once it listens. {@code errors} hears of berth's own faults. */
    public Portal(Venue venue, Caller starter, String targetName, int port, Consumer<String> errors) {
        this.target = new CachedTarget(venue);
        this.pages = new Pages(target, targetName);
        this.starter = starter;
        this.faults = new FaultLog(errors);
        var origins = new Origins();
        this.interactive = new Interactive(target, pages, origins);
        this.server = new Server(Access.random(), port, origins, this::addRoutes);
    }

    public Server server() {
        return server;
    }

    @Override
    public void close() {
        interactive.close();
        server.close();
    }

    private void addRoutes(RoutesConfig routes) {
        Assets.addTo(routes);
        var submitter = new FormSubmitter(target, pages);
        new OverviewPage(target, pages).addTo(routes);
        new NodePage(target, pages).addTo(routes);
        new JobsPage(target, pages).addTo(routes);
        new JobDetailsPage(target, pages, interactive::openButton).addTo(routes);
        new JobLog(target).addTo(routes);
        new JobActions(target, pages, starter).addTo(routes);
        new NewJobPage(target, pages, submitter).addTo(routes);
        interactive.addTo(routes, submitter);
        new UsagePage(target, pages).addTo(routes);
        new Api(target, faults).addTo(routes);
        explainFailures(routes);
    }

    private void explainFailures(RoutesConfig routes) {
        routes.exception(Problem.class, (problem, request) -> {
            switch (problem) {
                case NotFound _ -> pages.sendProblem(request, HttpStatus.NOT_FOUND, "Not found", problem.getMessage());
                case Unreachable _ ->
                    pages.sendProblem(
                            request,
                            HttpStatus.SERVICE_UNAVAILABLE,
                            "The cluster does not answer",
                            problem.getMessage());
                default ->
                    pages.sendProblem(request, HttpStatus.BAD_REQUEST, "That did not work", problem.getMessage());
            }
        });
        routes.exception(HttpResponseException.class, (refusal, request) -> {
            HttpStatus status = HttpStatus.forStatus(refusal.getStatus());
            String cause = switch (status) {
                case NOT_FOUND -> "the portal has no page at this address";
                case CONTENT_TOO_LARGE -> "that is more than the portal takes; a script may have at most 4 MB";
                default -> "the portal cannot take this request";
            };
            pages.sendProblem(request, status, status.getMessage(), cause);
        });
        routes.exception(Exception.class, (fault, request) -> {
            // A browser that has gone is no fault.
            if (fault instanceof IOException && request.res().isCommitted()) {
                return;
            }

            pages.sendProblem(
                    request, HttpStatus.INTERNAL_SERVER_ERROR, "berth has a fault", faults.report(request, fault));
        });
    }
}
