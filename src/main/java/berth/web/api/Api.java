package berth.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.engine.Engine;
import berth.engine.SchedulerStats;
import berth.metrics.Scrape;
import berth.model.Problem;
import berth.web.CachedTarget;
import berth.web.FaultLog;
import berth.web.api.Failure.Kind;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The JSON API, its description and the metrics.  */
public record Api(CachedTarget target, FaultLog faults) {
    static final String ROOT = "/api/v1";

    private static final String DESCRIPTION = ROOT + "/openapi.json";
    private static final List<HandlerType> METHODS =
            List.of(HandlerType.GET, HandlerType.POST, HandlerType.PUT, HandlerType.PATCH, HandlerType.DELETE);

    public void addTo(RoutesConfig routes) {
        List<Operation<?>> operations = Stream.of(
                        new SiteRoutes(target).operations(),
                        new JobRoutes(target).operations(),
                        new LogRoute(target).operations(),
                        new OrderRoutes(target, new IdempotencyKeys()).operations())
                .flatMap(List::stream)
                .toList();
        for (Operation<?> operation : operations) {
            routes.addHttpHandler(
                    operation.method(),
                    ROOT + operation.path(),
                    explaining(request -> send(request, operation.answerTo(request))));
        }
        routes.get(DESCRIPTION, explaining(request -> send(request, OpenApi.of(operations))));
        routes.get("/metrics", explaining(this::sendMetrics));
        for (HandlerType method : METHODS) {
            routes.addHttpHandler(method, "/api/*", explaining(request -> {
                throw unrouted(request, operations);
            }));
        }
    }

    private void sendMetrics(Context request) {
        var scrape = new Scrape(
                target::survey, target::nodes, target::jobs, () -> target.cached(SchedulerStats.class, Engine::effort));
        request.result(scrape.text()).contentType(Scrape.CONTENT_TYPE);
    }

    private static Failure unrouted(Context request, List<Operation<?>> operations) {
        List<String> allowed = operations.stream()
                .filter(each -> request.path().matches(ROOT + each.path().replaceAll("\\{\\w+}", "[^/]+") + "/?"))
                .map(each -> each.method().name())
                .toList();
        if (allowed.isEmpty()) {
            return new Failure(Kind.NOT_FOUND, "there is no such route; " + DESCRIPTION + " describes them");
        }
        request.header("Allow", String.join(", ", allowed));
        return new Failure(Kind.WRONG_METHOD, "this route takes " + String.join(" or ", allowed));
    }

    private Handler explaining(Consumer<Context> handler) {
        return request -> {
            try {
                handler.accept(request);
            } catch (RuntimeException thrown) {
                Failure failure = failureOf(thrown, request);
                send(request.status(failure.status()), failure.body());
            }
        };
    }

    private Failure failureOf(RuntimeException thrown, Context request) {
        return switch (thrown) {
            case Problem problem -> Failure.of(problem);
            case HttpResponseException refusal
            when refusal.getStatus() == HttpStatus.CONTENT_TOO_LARGE.getCode() ->
                new Failure(Kind.TOO_LARGE, "the body is too large; a script may have at most 4 MB");
            default -> new Failure(Kind.FAULT, faults.report(request, thrown));
        };
    }

    private static void send(Context request, String json) {
        request.contentType("application/json").result((json + "\n").getBytes(UTF_8));
    }
}
