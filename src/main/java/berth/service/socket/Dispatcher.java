package berth.service.socket;

import static java.util.stream.Collectors.joining;

import berth.dialect.Call;
import berth.dialect.SlurmCommands;
import berth.embedded.EmbeddedEngine;
import berth.embedded.Setting;
import berth.engine.DeviceOrder;
import berth.engine.Explanation;
import berth.engine.JobFilter;
import berth.engine.JobQuery;
import berth.engine.Layout;
import berth.engine.Snapshot;
import berth.engine.Submission;
import berth.engine.SumQuery;
import berth.engine.Survey;
import berth.engine.UseQuery;
import berth.json.Json;
import berth.model.Actor;
import berth.model.Caller;
import berth.model.Control;
import berth.model.Forbidden;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Problem;
import berth.model.Queueing;
import berth.model.Refusal;
import berth.model.Rejection;
import berth.os.Disk;
import berth.os.Frame;
import berth.os.Release;
import berth.service.Callers;
import berth.service.ServiceStatus;
import berth.service.answers.Explanations;
import berth.service.answers.JobPages;
import berth.service.answers.NodeLists;
import berth.service.answers.Overviews;
import berth.service.answers.Standings;
import berth.service.answers.Surveys;
import berth.service.answers.Trials;
import berth.service.calls.Calls;
import berth.service.calls.PackedLayout;
import berth.service.calls.PackedNodeList;
import berth.service.calls.SbatchWords;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Answers one connection: a relay's, or that of one of berth's own commands. */
public final class Dispatcher {
    private final EmbeddedEngine engine;
    private final Setting setting;
    private final Runnable stop;
    private final Instant started;

    public Dispatcher(EmbeddedEngine engine, Setting setting, Runnable stop) {
        this.engine = engine;
        this.setting = setting;
        this.stop = stop;
        this.started = setting.clock().instant();
    }

    void answer(Conversation conversation, Actor actor) throws IOException {
        Frame last;
        try {
            Frame hello = conversation.next();
            setting.sites().meet(actor.user());
            last = hello.kind().equals("relay")
                    ? Frame.of(
                            "exit",
                            relay(actor, hello.expect("relay", 4), Callers.read(conversation::next), conversation))
                    : call(actor, hello.expect("call", 3), conversation);
        } catch (Problem tooLarge) {
            last = Frame.of("problem", tooLarge.getMessage());
        }
        conversation.end(last);
    }

    private int relay(Actor actor, Frame hello, Caller caller, Conversation conversation) {
        Optional<String> checkpoint = Optional.of(hello.text(3)).filter(token -> !token.isEmpty());
        var relay = new RemoteRelay(conversation, caller, keyOf(actor, hello.text(2)), checkpoint);
        try {
            requireSameVersion(hello);
            conversation.begin(Purpose.of(hello.text(1)));
            // It reaches the relay with the first wait, and shows that this try was not fruitless.
            checkpoint.ifPresent(token -> relay.checkpoint(token, ""));
            return SlurmCommands.run(new Call(hello.text(1), relay, engine, actor));
        } catch (RuntimeException failure) {
            relay.err(hello.text(1) + ": error: " + explain(failure) + "\n");
            return 1;
        }
    }

    private Frame call(Actor actor, Frame hello, Conversation conversation) {
        try {
            Calls.Method method = Calls.method(hello.text(1));
            if (method != Calls.Method.STOP && method != Calls.Method.STATUS) {
                requireSameVersion(hello);
            }
            conversation.begin(Purpose.of(method));
            byte[] result = Json.write(invoke(actor, method, hello.fields().get(2), conversation));
            return conversation.reserve(new Frame("result", List.of(result)));
        } catch (Refusal refusal) {
            return Frame.of("problem", refusal.forAScript());
        } catch (RuntimeException failure) {
            return Frame.of("problem", explain(failure));
        }
    }

    private Object invoke(Actor actor, Calls.Method method, byte[] argument, Conversation conversation) {
        return switch (method) {
            case SNAPSHOT ->
                engine.snapshot(Calls.argument(argument, JobFilter.class)).seenBy(actor);
            case SUBMIT -> engine.intake().submit(actor, submission(actor, argument));
            case TRIAL ->
                new Trials(engine, actor).of(submission(actor, argument).request());
            case CANCEL -> control(actor, argument, new Control.Cancel());
            case HOLD -> control(actor, argument, new Control.Hold(Queueing.Hold.BY_USER));
            case RELEASE ->
                control(actor, Calls.argument(argument, Calls.Jobs.class).all(), new Control.Release());
            case JOBS -> new JobPages(engine, actor).answer(Calls.argument(argument, JobQuery.class));
            case RECIPE -> new JobPages(engine, actor).recipe(Calls.argument(argument, JobId.class));
            case LATEST -> new JobPages(engine, actor).latest();
            case WATCH ->
                new Standings(engine, actor, conversation, setting.clock())
                        .watch(Calls.argument(argument, Calls.Watch.class));
            case SURVEY -> new Surveys(engine, actor).take(Calls.argument(argument, Survey.Scope.class));
            case DRAIN_OR_RESUME -> new Surveys(engine, actor).obey(Calls.argument(argument, DeviceOrder.class));
            case OVERVIEW -> new Overviews(engine, actor).now();
            case EFFORT -> engine.effort();
            case USES -> engine.uses().answer(Calls.argument(argument, UseQuery.class));
            case SUMS -> engine.sums().answer(Calls.argument(argument, SumQuery.class));
            case LAYOUT -> PackedLayout.of(layout(actor));
            case NODES -> PackedNodeList.of(new NodeLists(engine).now());
            case WHY -> new Explanations(engine, actor).of(Calls.argument(argument, Explanation.Query.class));
            case SAFEGUARDS -> engine.safeguards();
            case STATUS -> status();
            case STOP -> {
                actor.requireAdministrator("stop the shared service");
                ServiceStatus last = status();
                stop.run();
                yield last;
            }
        };
    }

    /** Each user has keys of their own, so that nobody can pass for another's retry. */
    private String keyOf(Actor actor, String chosen) {
        return setting.isShared() ? actor.user().uid() + "-" + chosen : chosen;
    }

    private Submission submission(Actor actor, byte[] argument) {
        SbatchWords words = Calls.argument(argument, SbatchWords.class);
        return words.submission(actor.user().name(), keyOf(actor, words.key()));
    }

    /** Says whether the jobs were changed. */
    private boolean control(Actor actor, byte[] argument, Control control) {
        return control(actor, List.of(Calls.argument(argument, JobRef.class)), control);
    }

    private boolean control(Actor actor, List<JobRef> jobs, Control control) {
        List<Rejection> rejections = engine.control(actor, jobs, control);
        if (rejections.stream()
                .anyMatch(
                        each -> each.cause() == Rejection.Cause.FOREIGN || each.cause() == Rejection.Cause.FORBIDDEN)) {
            throw new Forbidden("only an administrator may do that to job "
                    + jobs.stream().map(JobRef::toString).collect(joining(",")));
        }
        return rejections.isEmpty();
    }

    private Layout layout(Actor actor) {
        setting.monitor().catchUp();
        Snapshot now = engine.holding();
        return new Layout(now.taken(), setting.site(), now.upkeep(), actor.user());
    }

    private ServiceStatus status() {
        List<Job> jobs = engine.snapshot(JobFilter.UNFINISHED).jobs();
        long running = jobs.stream().filter(job -> job.state().holdsResources()).count();
        return new ServiceStatus(
                ProcessHandle.current().pid(),
                Release.version(),
                started,
                running,
                jobs.stream().mapToLong(Job::count).sum() - running,
                setting.warnings().get(),
                Disk.name(Release.current().folder()),
                engine.forgotten());
    }

    private static void requireSameVersion(Frame hello) {
        if (!hello.text(0).equals(Frame.VERSION)) {
            throw new Problem(
                    "the running service is from another version of berth; run `berth service stop` and try again");
        }
    }

    private String explain(RuntimeException failure) {
        return switch (failure) {
            case UncheckedIOException gone -> throw gone;
            case Problem problem -> problem.getMessage();
            default -> {
                System.getLogger("berth").log(System.Logger.Level.ERROR, "a command failed", failure);
                yield "berth has a fault; the details are in " + setting.log();
            }
        };
    }
}
