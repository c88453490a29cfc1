package berth.web.api;

import berth.engine.NodeList;
import berth.engine.SumQuery;
import berth.model.Problem;
import berth.slurm.Dates;
import berth.view.device.DevicesJson;
import berth.view.gpus.GpuModel;
import berth.view.gpus.GpusJson;
import berth.view.report.Breakdown;
import berth.web.CachedTarget;
import berth.web.api.Parameter.Place;
import io.javalin.http.Context;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** The target as a whole: its nodes, its devices, and what was used. */
record SiteRoutes(CachedTarget target) {
    private static final Duration USUAL_PERIOD = Duration.ofDays(7);

    private static final Parameter<SumQuery.By> BY = Parameter.choice(
                    "by", List.of(SumQuery.By.values()), Parameter::word, "What sets one row apart from another.")
            .repeated();
    private static final Parameter<String> USER = Parameter.text("user", Place.QUERY, "Only this user's jobs.");

    List<Operation<?>> operations() {
        return List.of(
                Operation.get("listNodes", "/nodes", GpusJson.class, _ -> nodes(), "Every node, with what is free."),
                Operation.get(
                        "listDevices",
                        "/devices",
                        DevicesJson.class,
                        _ -> DevicesJson.of(target.survey()),
                        "Devices with their readings and jobs. On a real Slurm, only those of your jobs."),
                Operation.get("sumUsage", "/usage", Breakdown.Json.class, this::usage, "What was used in a period.")
                        .taking(BY, USER, since(), until()));
    }

    private GpusJson nodes() {
        NodeList all = target.nodes();
        return GpusJson.of(all, all.nodes(), GpuModel.of(all.nodes()));
    }

    private Breakdown.Json usage(Context request) {
        Optional<Instant> until = until().in(request);
        Instant end = until.orElseGet(Instant::now);
        Instant since = since().in(request).orElse(end.minus(USUAL_PERIOD).truncatedTo(ChronoUnit.MINUTES));
        if (since.isAfter(end)) {
            throw Failure.badRequest("since is " + since + ", which is after the period's end; give an earlier time");
        }
        var query = new SumQuery(
                BY.allIn(request),
                USER.in(request).orElse(null),
                since,
                until.orElse(null),
                target.zone().getId());
        return new Breakdown(query, target.cached(query, engine -> engine.sums(query))).json();
    }

    private Parameter<Instant> since() {
        return time("since", "The period's start. The default is 7 days before its end.");
    }

    private Parameter<Instant> until() {
        return time("until", "The period's end. The default is now.");
    }

    private Parameter<Instant> time(String name, String meaning) {
        String forms = "a time such as 2030-01-20T12:34:56Z, 2030-01-20 or now-2days";
        return new Parameter<>(
                name, Place.QUERY, meaning + " Give " + forms + ".", Parameter.STRING, forms, this::time);
    }

    private Optional<Instant> time(String text) {
        try {
            return Optional.of(
                    text.matches("\\d{4}-.*T.*(Z|[+-]\\d\\d:\\d\\d)")
                            ? Instant.parse(text)
                            : Dates.parse(text, ZonedDateTime.now(target.zone()), Dates.Lean.PAST));
        } catch (DateTimeParseException | Problem _) {
            return Optional.empty();
        }
    }
}
