package berth.web.jobs;

import static java.util.Objects.requireNonNullElse;

import berth.engine.Engine;
import berth.engine.JobPage;
import berth.engine.LocalHost;
import berth.engine.Recipe;
import berth.engine.Venue;
import berth.model.Caller;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Problem;
import berth.slurm.option.Arguments;
import berth.sweep.Again;
import berth.sweep.ArrayLimits;
import berth.sweep.Launcher;
import berth.sweep.Plan;
import berth.view.Html;
import berth.web.CachedTarget;
import berth.web.Link;
import berth.web.Pages;
import berth.web.Widgets.Tone;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Holding, releasing, cancelling and running again. Each leads back to a page that says how it went.
 *
 * @param starter the portal's own process, on this machine wherever the target is
 */
public record JobActions(CachedTarget target, Pages pages, Caller starter) {
    public void addTo(RoutesConfig routes) {
        routes.post("/jobs/{job}/hold", request -> control(request, Engine::hold, "is held"));
        routes.post("/jobs/{job}/release", request -> control(request, Engine::release, "is released"));
        routes.post("/jobs/{job}/cancel", request -> control(request, Engine::cancel, "is cancelled"));
        routes.post("/jobs/{job}/again", this::again);
    }

    /** Those that fit the jobs' states. Whether the user may change another's job is for the engine to say. */
    static Html buttons(JobRef ref, List<JobPage.Entry> jobs, String user, String look) {
        List<JobPage.Entry> waiting = jobs.stream()
                .filter(job -> job.status().state() == JobState.PENDING)
                .toList();
        boolean over = jobs.stream().allMatch(job -> job.status().state().isFinal());
        return Html.all(List.of(
                Html.when(waiting.stream().anyMatch(job -> !job.held()), () -> button(ref, "hold", "Hold", look)),
                Html.when(
                        waiting.stream().anyMatch(JobPage.Entry::held), () -> button(ref, "release", "Release", look)),
                Html.when(
                        !over,
                        () -> Html.of(
                                """
                        <form method="post" action="%s" data-confirm="Cancel job %s (%s)? This cannot be undone." \
                        data-yes="Cancel the job"><button class="%s danger">Cancel</button></form>""",
                                Link.to("jobs", ref, "cancel"),
                                ref,
                                jobs.getFirst().name(),
                                look)),
                Html.when(over && jobs.getFirst().user().equals(user), () -> button(ref, "again", "Run again", look))));
    }

    private static Html button(JobRef job, String action, String title, String look) {
        return Html.of(
                "<form method=\"post\" action=\"%s\"><button class=\"%s\">%s</button></form>",
                Link.to("jobs", job, action), look, title);
    }

    private void control(Context request, BiConsumer<Engine, JobRef> order, String outcome) {
        RequestedJob job = RequestedJob.in(request, target);
        if (job.isOver()) {
            pages.tell(Tone.QUIET, "job " + job.ref() + " had already ended");
        } else {
            try {
                target.control(order, job.ref());
                pages.tell(Tone.GOOD, "job " + job.ref() + " " + outcome);
            } catch (Problem refusal) {
                pages.tell(Tone.BAD, refusal.getMessage());
            }
        }
        goBack(request, job.ref());
    }

    /** A script that may have changed since the job was submitted is shown in the editor first. */
    private void again(Context request) {
        RequestedJob job = RequestedJob.in(request, target);
        try {
            Recipe recipe = job.recipe(target);
            if (!recipe.doubts().isEmpty()) {
                request.redirect(Link.to("new").with("from", job.ref()).toString(), HttpStatus.SEE_OTHER);
                return;
            }
            Launcher.Launched launched = target.change(_ -> launchAgain(job.ref()));
            pages.tell(
                    Tone.GOOD,
                    "job " + launched.jobs().ids(", ") + " was submitted\n" + String.join("\n", launched.notes()));
            request.redirect(JobWords.link(launched.jobs().parts().getFirst()).toString(), HttpStatus.SEE_OTHER);
        } catch (Problem refusal) {
            pages.tell(Tone.BAD, "job " + job.ref() + " was not run again: " + refusal.getMessage());
            goBack(request, job.ref());
        }
    }

    /** As {@code berth run --again} does, with a new snapshot if the job had one. */
    private Launcher.Launched launchAgain(JobRef job) {
        Venue venue = target.venue();
        Consumer<String> warnings = warning -> pages.tell(Tone.WARN, warning);
        Plan plan = new Again(venue, Arguments.NONE, false, warnings)
                .plan(job, null)
                .orElseThrow();
        var here = new Venue(venue.engine(), new LocalHost(), starter, true, List.of());
        return new Launcher(plan, venue, here, new ArrayLimits(venue.engine()), warnings).launch();
    }

    private static void goBack(Context request, JobRef job) {
        String from = requireNonNullElse(request.header("Referer"), "");
        boolean own = from.startsWith(request.header("Origin") + "/");
        request.redirect(own ? from : JobWords.link(job).toString(), HttpStatus.SEE_OTHER);
    }
}
