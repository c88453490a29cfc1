package berth.embedded;

import berth.embedded.mail.Mailer;
import berth.embedded.store.JobTable;
import berth.embedded.store.Recipes;
import berth.embedded.store.StoredState;
import berth.engine.JobFilter;
import berth.engine.Receipt;
import berth.engine.Snapshot;
import berth.engine.Submission;
import berth.model.Actor;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Origin;
import berth.model.Queueing;
import berth.model.Refusal;
import berth.model.Request;
import berth.model.Resources;
import berth.schedule.Admission;
import berth.schedule.Controller;
import berth.schedule.Forecast;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Takes jobs into the queue. A request is admitted on its caller's thread, and only then troubles the engine's. */
public final class Intake {
    /** What a request would get if it were submitted now. It has no estimate where a {@link Forecast} gives none. */
    public record Trial(Job job, Optional<Forecast.Estimate> estimate, List<String> notes) {}

    private final Setting setting;
    private final String host;
    private final EventLoop loop;
    private final Controller controller;
    private final JobTable table;
    private final StoredState stored;
    private final Mailer mailer;
    private final Views views;
    private final LaunchGate gate;

    Intake(
            Setting setting,
            EventLoop loop,
            Controller controller,
            JobTable table,
            StoredState stored,
            Mailer mailer,
            Views views,
            LaunchGate gate) {
        this.setting = setting;
        this.host = setting.machine().hostName();
        this.loop = loop;
        this.controller = controller;
        this.table = table;
        this.stored = stored;
        this.mailer = mailer;
        this.views = views;
        this.gate = gate;
    }

    public Receipt submit(Actor actor, Submission submission) {
        Request request = submission.request();
        Admission admission = admit(actor, request);
        List<String> warnings = Stream.concat(setting.warnings().get().stream(), mailer.check(request).stream())
                .toList();
        var origin = new Origin(submission.key(), actor.user(), host, submission.folder(), submission.session());
        Optional<Recipes.Packed> recipe =
                Optional.ofNullable(submission.recipe()).flatMap(Recipes.Packed::of);
        JobId id = loop.change(() -> table.idOf(submission.key()).orElseGet(() -> {
            gate.requireRoom();
            Instant now = setting.now();
            Job job = Job.submitted(table.comingId(), origin, request, admission.demands(), now);
            table.backlog().requireRoom(origin.user(), setting.site().policy().serviceLimits());
            controller.check(job, now);
            table.nextId();
            controller.submit(job, now);
            table.keepProgram(job, submission.program().within(actor.rights()), recipe);
            return job.id();
        }));
        return new Receipt(id, admission.notes(), warnings);
    }

    /** Refuses what {@link #submit} would, and queues nothing. */
    public Trial trial(Actor actor, Request request) {
        Admission admission = admit(actor, request);
        var origin = new Origin("trial", actor.user(), host, request.folder(), 0);
        Request unheld = request.withQueueing(request.queueing().withHold(Queueing.Hold.NONE));
        Job job = loop.change(() -> {
            Instant now = setting.now();
            Job imagined = Job.submitted(table.comingId(), origin, unheld, admission.demands(), now);
            table.backlog().requireRoom(origin.user(), setting.site().policy().serviceLimits());
            controller.check(imagined, now);
            return imagined;
        });
        Snapshot queue = views.snapshot(JobFilter.UNFINISHED);
        return new Trial(job, queue.forecastOf(job), admission.notes());
    }

    /** Before a request is refused for want of devices, they are looked for once more. */
    private Admission admit(Actor actor, Request request) {
        if (request.queueing().nice() < 0) {
            actor.requireAdministrator("give a negative --nice");
        }
        Supplier<Admission> attempt = () -> Admission.of(request, actor.user(), setting.site(), stored.upkeep());
        try {
            return attempt.get();
        } catch (Refusal refusal) {
            Resources asked = request.resources();
            if (asked.gpusOn(1) == 0 && asked.shards() == null) {
                throw refusal;
            }
            setting.monitor().search();
            return attempt.get();
        }
    }
}
