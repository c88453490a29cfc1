package berth.web.api;

import berth.advice.check.Examination;
import berth.advice.check.Finding;
import berth.engine.Engine;
import berth.engine.Order;
import berth.engine.Receipt;
import berth.engine.Recipe;
import berth.model.JobRef;
import berth.model.JobState;
import berth.view.check.CheckJson;
import berth.web.CachedTarget;
import berth.web.api.Failure.Kind;
import berth.web.api.JobRoutes.NamedJob;
import berth.web.jobs.ProposedJob;
import berth.web.jobs.RequestedJob;
import io.javalin.http.Context;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** What changes the queue, and the check that says whether a submit would. */
record OrderRoutes(CachedTarget target, IdempotencyKeys keys) {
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
            ProposedJob proposed = job.proposed(target);
            Order order = proposed.order(key);
            Examination examined = proposed.check(order);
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
        ProposedJob proposed = NewJob.read(request.bodyAsBytes()).proposed(target);
        Order order = proposed.order(UUID.randomUUID().toString());
        Engine engine = target.venue().engine();
        return CheckJson.of(Examination.inFull(proposed.subject(), engine, () -> engine.trial(order)), List.of());
    }

    /** A page would show a script that may have changed in its editor first. A program must read and submit it itself. */
    private Queued again(Context request) {
        RequestedJob job = JobRoutes.named(request, target);
        return queue(request, job.ref().toString(), key -> {
            if (!job.isOwn(target)) {
                throw new Failure(Kind.FORBIDDEN, "job " + job.ref() + " is another user's, and would run as you");
            }
            Recipe recipe = job.recipe(target);
            if (!recipe.doubts().isEmpty()) {
                throw new Failure(
                        Kind.CONFLICT, String.join("; ", recipe.doubts()) + "; read its script, and submit that");
            }
            return submit(new ProposedJob(recipe, target).order(key), List.of());
        });
    }

    private Queued queue(Context request, String asked, Function<String, Receipt> submitWithKey) {
        Receipt receipt = KEY.in(request)
                .map(Order::repeatableKey)
                .map(key -> keys.once(key, asked, () -> submitWithKey.apply(key)))
                .orElseGet(() -> submitWithKey.apply(UUID.randomUUID().toString()));
        return new Queued(receipt.job().toString(), receipt.notes(), receipt.warnings());
    }

    private Receipt submit(Order order, List<String> warnings) {
        Receipt receipt = target.change(engine -> engine.submit(order));
        return new Receipt(
                receipt.job(),
                receipt.notes(),
                Stream.concat(warnings.stream(), receipt.warnings().stream()).toList());
    }

    private NamedJob ofWaiting(Context request, BiConsumer<Engine, JobRef> order) {
        RequestedJob job = JobRoutes.named(request, target);
        if (job.entries().stream().noneMatch(each -> each.status().state() == JobState.PENDING)) {
            throw new Failure(Kind.CONFLICT, "job " + job.ref() + " does not wait, so a hold has no bearing on it");
        }
        return obey(request, job, order);
    }

    private NamedJob cancel(Context request) {
        return obey(request, JobRoutes.named(request, target), Engine::cancel);
    }

    private NamedJob obey(Context request, RequestedJob job, BiConsumer<Engine, JobRef> order) {
        var jobs = new JobRoutes(target);
        jobs.ifAllowed(job, () -> {
            target.control(order, job.ref());
            return job;
        });
        return jobs.show(request);
    }
}
