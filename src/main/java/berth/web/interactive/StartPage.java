package berth.web.interactive;

import berth.advice.check.Subject;
import berth.engine.Order;
import berth.engine.Recipe;
import berth.model.JobId;
import berth.model.Problem;
import berth.slurm.Times;
import berth.slurm.option.Arguments;
import berth.view.Html;
import berth.web.CachedTarget;
import berth.web.Link;
import berth.web.Page;
import berth.web.Pages;
import berth.web.Section;
import berth.web.Widgets;
import berth.web.Widgets.Tone;
import berth.web.compose.Draft;
import berth.web.compose.NewJobPage;
import berth.web.jobs.FormSubmitter;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;

/** The form for a new job, where the script only sets the job up. What starts the program is added after it. */
record StartPage(CachedTarget target, Pages pages, FormSubmitter submitter) {
    private static final Pattern BASH = Pattern.compile("#! *(\\S*/|\\S*/env +)bash\\b");

    /** The portal finds a job by its name, and its address in its output. */
    private static final List<String> NOT_THE_USERS = List.of("job-name", "output", "array");

    void addTo(RoutesConfig routes) {
        routes.get("/interactive/new/{kind}", this::send);
        routes.post("/interactive/new/{kind}", this::start);
        routes.post("/interactive/new/{kind}/check", this::check);
    }

    static Link link(SessionKind kind) {
        return Link.to("interactive", "new", kind);
    }

    private void send(Context request) {
        SessionKind kind = kind(request);
        Draft first = Draft.first(target);
        String header = first.script().replaceAll("(?m)^(?!#!|#SBATCH (?!--job-name)).*\n", "");
        Draft draft = first.with(header + "\n# Commands here run first, such as module load or conda activate.\n");
        Html heading = Widgets.heading(
                "New " + (kind == SessionKind.JUPYTERLAB ? kind.title : kind),
                Html.of("<button class=\"primary\" type=\"button\" id=\"queue\">Start</button>"));
        Html lacks = Html.each(
                ListPage.lacking(kind, target),
                need -> Widgets.notice(
                        Tone.WARN,
                        need.advice()
                                + "\nThe job can start all the same if its node has it, or the script loads it."));
        Html form = NewJobPage.form(target, draft, link(kind), Html.all(List.of(heading, lacks)));
        pages.send(
                request,
                new Page(kind.title, Section.INTERACTIVE, form, "compose.css", "interactive.css", "compose.js"));
    }

    private void check(Context request) {
        Draft draft = Draft.sentWith(request);
        requireFit(draft.subject(target));
        Pages.sendPart(request, NewJobPage.verdict(draft, target));
    }

    private void start(Context request) {
        SessionKind kind = kind(request);
        Draft draft = Draft.sentWith(request);
        requireFit(draft.subject(target));
        Order checked = draft.checkedOrder(target);
        var recipe = new Recipe(
                kind.jobName(),
                draft.script() + kind.launcher(),
                List.of("--job-name=" + kind.jobName(), "--output=%x-%j.out", "--no-requeue"),
                List.of(),
                checked.caller().folder(),
                List.of());
        JobId job = submitter.queue(
                recipe.again(checked.key(), checked.caller(), Arguments.NONE).asChecked(), Instant.now());
        request.redirect(Link.to("interactive", job).toString(), HttpStatus.SEE_OTHER);
    }

    private static void requireFit(Subject subject) {
        if (!BASH.matcher(subject.text()).lookingAt()) {
            throw new Problem("an interactive job's script is for bash; make its first line #!/bin/bash");
        }
        for (String option : NOT_THE_USERS) {
            if (subject.lastGiven(option)
                    .filter(_ -> !subject.options().fromVariable(option))
                    .isPresent()) {
                throw new Problem("an interactive job cannot have its own --" + option + "; remove that line");
            }
        }
        boolean limited = subject.options()
                .value("time")
                .flatMap(Times::tryParseLimit)
                .flatMap(limit -> limit.duration())
                .isPresent();
        if (!limited) {
            throw new Problem(
                    "an interactive job goes on after its tab is closed, so it needs a time limit; choose one");
        }
    }

    private static SessionKind kind(Context request) {
        SessionKind kind = Link.choice("the kind", request.pathParam("kind"), SessionKind.values());
        BrowserLibraries.requireFor(kind);
        return kind;
    }
}
