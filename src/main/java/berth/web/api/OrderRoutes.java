package berth.web.api;

import berth.advice.check.Finding;
import berth.advice.check.Subject;
import berth.engine.Engine;
import berth.engine.Order;
import berth.engine.Receipt;
import berth.engine.Recipe;
import berth.engine.Venue;
import berth.model.JobRef;
import berth.model.JobState;
import berth.slurm.option.Arguments;
import berth.view.check.CheckJson;
import berth.view.check.Examination;
import berth.web.Lookout;
import berth.web.api.Failure.Kind;
import berth.web.api.JobRoutes.NamedJob;
import berth.web.jobs.Named;
import io.javalin.http.Context;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** What changes the queue, and the check that says whether a submit would. */
record OrderRoutes(Lookout lookout, Receipts receipts) {
    private static final Parameter<String> KEY = Parameter.text(
            "Idempotency-Key",
            Parameter.Place.HEADER,
            "Any text that is this job's alone. A request that repeats it queues nothing, and names the first one's job.");

    record Queued(String job, List<String> notes, List<String> warnings) {}

    List<Operation<?>> operations() {
        return List.of(
                Operation.post("submitJob", "/jobs", Queued.class, this::submit, "Queues a job that passes the check.")
                        .taking(KEY)
                        .reading(NewJob.class),
                Operation.post("checkJob", "/check", CheckJson.class, this::check, "Its findings and estimated start.")
                        .reading(NewJob.class),
                control("hold", request -> ofWaiting(request, Engine::hold), "Keeps what waits from starting."),
                control("release", request -> ofWaiting(request, Engine::release), "Undoes a hold."),
                control("cancel", this::cancel, "Ends it. One that has ended stays as it is."),
                Operation.post("runJobAgain", "/jobs/{job}/again", Queued.class, this::again, "Queues it anew.")
                        .taking(JobRoutes.JOB, KEY));
    }

    private static Operation<?> control(String verb, Function<Context, NamedJob> handler, String summary) {
        return Operation.post(verb + "Job", "/jobs/{job}/" + verb, NamedJob.class, handler, summary)
                .taking(JobRoutes.JOB);
    }

    private Queued submit(Context request) {
        NewJob job = NewJob.read(request.bodyAsBytes());
        return queue(request, job.toString(), key -> {
            Recipe recipe = job.recipe(lookout.venue());
            Order order = order(recipe, key);
            Examination examined =
                    Examination.byRules(subject(recipe), lookout.venue().engine(), order);
            if (examined.hasErrors()) {
                Finding first = examined.findings().stream()
                        .filter(Finding::isError)
                        .findFirst()
                        .orElseThrow();
                throw new Failure(Kind.REFUSED, first.message(), CheckJson.of(examined, List.of()));
            }
            return submit(
                    order, examined.findings().stream().map(Finding::message).toList());
        });
    }

    private CheckJson check(Context request) {
        Recipe recipe = NewJob.read(request.bodyAsBytes()).recipe(lookout.venue());
        Order order = order(recipe, UUID.randomUUID().toString());
        Engine engine = lookout.venue().engine();
        return CheckJson.of(Examination.inFull(subject(recipe), engine, () -> engine.trial(order)), List.of());
    }

    /** A program cannot be shown a doubtful recipe first, so it has to read the script and submit that. */
    private Queued again(Context request) {
        Named job = JobRoutes.named(request, lookout);
        return queue(request, job.ref().toString(), key -> {
            if (!job.first().user().equals(lookout.user())) {
                throw new Failure(Kind.FORBIDDEN, "job " + job.ref() + " is another user's, and would run as you");
            }
            Recipe recipe = job.recipe(lookout);
            if (!recipe.doubts().isEmpty()) {
                throw new Failure(
                        Kind.CONFLICT, String.join("; ", recipe.doubts()) + "; read its script, and submit that");
            }
            return submit(order(recipe, key), List.of());
        });
    }

    private Queued queue(Context request, String asked, Function<String, Receipt> submitWithKey) {
        Receipt receipt = KEY.in(request)
                .map(Order::repeatableKey)
                .map(key -> receipts.once(key, asked, () -> submitWithKey.apply(key)))
                .orElseGet(() -> submitWithKey.apply(UUID.randomUUID().toString()));
        return new Queued(receipt.job().toString(), receipt.notes(), receipt.warnings());
    }

    private Receipt submit(Order order, List<String> warnings) {
        Receipt receipt = lookout.change(engine -> engine.submit(order));
        return new Receipt(
                receipt.job(),
                receipt.notes(),
                Stream.concat(warnings.stream(), receipt.warnings().stream()).toList());
    }

    private NamedJob ofWaiting(Context request, BiConsumer<Engine, JobRef> order) {
        Named job = JobRoutes.named(request, lookout);
        if (job.entries().stream().noneMatch(each -> each.status().state() == JobState.PENDING)) {
            throw new Failure(Kind.CONFLICT, "job " + job.ref() + " does not wait, so a hold has no bearing on it");
        }
        return obey(request, job, order);
    }

    private NamedJob cancel(Context request) {
        return obey(request, JobRoutes.named(request, lookout), Engine::cancel);
    }

    private NamedJob obey(Context request, Named job, BiConsumer<Engine, JobRef> order) {
        var jobs = new JobRoutes(lookout);
        jobs.ifAllowed(
                job,
                () -> lookout.change(engine -> {
                    order.accept(engine, job.ref());
                    return true;
                }));
        return jobs.show(request);
    }

    private Order order(Recipe recipe, String key) {
        return recipe.again(key, lookout.venue().caller(), Arguments.NONE).asChecked();
    }

    private Subject subject(Recipe recipe) {
        Venue venue = lookout.venue();
        return new Subject(
                recipe.name(),
                recipe.script(),
                recipe.commandLine(),
                venue.caller().in(recipe.folder()),
                venue.host(),
                lookout.layout());
    }
}
