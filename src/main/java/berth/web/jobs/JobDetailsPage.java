package berth.web.jobs;

import static java.util.stream.Collectors.joining;

import berth.device.Quantities;
import berth.engine.JobPage;
import berth.engine.JobStatus;
import berth.engine.Recipe;
import berth.model.Memory;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.Times;
import berth.view.Html;
import berth.web.CachedTarget;
import berth.web.Link;
import berth.web.Page;
import berth.web.Pages;
import berth.web.Section;
import berth.web.Widgets;
import berth.web.Widgets.Tone;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The page of one job, or of an array. A part that cannot be had says so, and the rest is shown all the same.
 *
 * @param moreButtons what other sections can do with the job
 */
public record JobDetailsPage(CachedTarget target, Pages pages, Function<JobPage.Entry, Html> moreButtons) {
    /** A job's last samples and its accounts come after its end. */
    private static final Duration LIVE_AFTER_END = Duration.ofSeconds(30);

    private static final int LONGEST_SHOWN_SCRIPT = 100_000;

    public void addTo(RoutesConfig routes) {
        routes.get("/jobs/{job}", this::send);
        routes.get(
                "/jobs/{job}/script",
                request -> request.contentType("text/plain; charset=utf-8")
                        .result(Text.encode(
                                RequestedJob.in(request, target).recipe(target).script())));
    }

    private void send(Context request) {
        RequestedJob job = RequestedJob.in(request, target);

        boolean live = isLive(job);
        Html mark = Html.of(live ? " data-live" : "");
        Optional<String> run = Link.parameter(request, "run");
        Html body = Html.all(List.of(
                Html.of("<div id=\"head\" class=\"stack\"%s>%s%s</div>", mark, heading(job), facts(job)),
                Pages.slow(request, "explanation", live, () -> new WhyPart(target).of(job)),
                Html.when(job.isArray(), () -> Html.of("<div id=\"tasks\"%s>%s</div>", mark, tasks(job))),
                Html.when(job.isOwn(target) && !job.isArray(), () -> JobLog.card(request, job, mark)),
                Pages.slow(request, "use", live, () -> new UsePart(target).of(job, run)),
                Html.when(!Pages.isRefresh(request), () -> script(job))));
        pages.send(request, new Page("Job " + job.ref(), Section.JOBS, body, "jobs.css", "log.js"));
    }

    private static boolean isLive(RequestedJob job) {
        return !job.isOver()
                || job.entries().stream()
                        .anyMatch(each -> each.started() != null
                                && each.started()
                                        .plus(each.elapsed())
                                        .plus(LIVE_AFTER_END)
                                        .isAfter(Instant.now()));
    }

    private Html heading(RequestedJob job) {
        return Html.of(
                """
                <div class="heading"><h1><a href="%s" class="dim">%s</a> <span class="dim">/ %s</span> <bdi>%s</bdi></h1>%s\
                <div class="buttons">%s%s</div></div>""",
                job.ref().tasks() == null
                        ? Link.to("jobs")
                        : Link.to("jobs", job.ref().id()),
                job.ref().tasks() == null ? "Jobs" : "Array",
                job.ref(),
                job.first().name(),
                states(job),
                moreButtons.apply(job.first()),
                JobActions.buttons(job.ref(), job.entries(), target.user(), ""));
    }

    /** An array has a badge for each state that some task on its page is in. */
    private static Html states(RequestedJob job) {
        return Html.all(Stream.concat(
                        job.isArray() ? Stream.of(Widgets.badge(Tone.QUIET, "Array")) : Stream.empty(),
                        job.entries().stream().map(JobWords::state))
                .distinct()
                .toList());
    }

    private Html facts(RequestedJob named) {
        JobPage.Entry job = named.first();
        JobStatus.Grant grant = named.isArray() ? null : job.status().grant();
        Instant started = named.isArray() ? null : job.started();
        Memory memory = job.size().memory();
        var facts = new LinkedHashMap<String, Object>();
        facts.put("User", job.user());
        if (job.account() != null) {
            facts.put("Account", job.account());
        }
        facts.put("Partition", job.partition());
        facts.put(
                named.isArray() ? "Each task" : grant == null ? "Asks for" : "Size",
                JobWords.size(job.size()) + (memory == null ? "" : ", " + Quantities.bytes(memory.mebibytes() << 20)));
        if (grant != null) {
            facts.put(grant.simulated() ? "Simulated nodes" : "Nodes", grant.nodes());
        }
        facts.put("Submitted", Widgets.moment(job.submitted(), target.zone()));
        if (started != null) {
            facts.put("Started", Widgets.moment(started, target.zone()));
        }
        facts.put("Time limit", job.limit().duration().map(Times::full).orElse("none"));
        facts.put("Folder", Html.of("<span class=\"mono\">%s</span>", job.folder()));
        return Html.of(
                "<dl class=\"card facts\">%s</dl>",
                Html.each(
                        List.copyOf(facts.entrySet()),
                        fact -> Html.of("<div><dt>%s</dt><dd>%s</dd></div>", fact.getKey(), fact.getValue())));
    }

    private Html tasks(RequestedJob array) {
        return Widgets.card(
                "Tasks",
                Html.of(
                        "<a href=\"%s\">%s</a>",
                        Link.to("jobs").with("find", array.ref()),
                        array.total() > array.entries().size() ? "See all " + array.total() : "Filter and sort"),
                new JobTable(target).plain(array.entries()));
    }

    private Html script(RequestedJob job) {
        Recipe recipe;
        try {
            recipe = job.recipe(target);
        } catch (Problem none) {
            return Widgets.card(
                    "Script",
                    Html.EMPTY,
                    Html.of(
                            "<div class=\"padded\">%s</div>",
                            Widgets.remarks(none.getMessage().lines().toList())));
        }
        String text = recipe.script();
        boolean cut = text.length() > LONGEST_SHOWN_SCRIPT;
        String line = Stream.of(
                        recipe.options(),
                        List.of(recipe.name().equals("wrap") ? "--wrap" : recipe.name()),
                        recipe.arguments())
                .flatMap(List::stream)
                .map(word -> word.matches("--[\\w-]+=[\\w:,./%-]*") ? word : Text.shellQuoted(word))
                .collect(joining(" "));
        return Widgets.card(
                "Script",
                Html.of(
                        """
                        <span class="mono dim">%s</span><div class="buttons"><a class="button small" href="%s">Plain text</a>\
                        <a class="button small" href="%s">Edit a copy</a></div>""",
                        line,
                        Link.to("jobs", job.ref(), "script"),
                        Link.to("new").with("from", job.ref())),
                Html.of(
                        "<pre id=\"script\" class=\"text\" tabindex=\"0\">\n%s</pre>%s",
                        Html.lines(
                                cut
                                        ? text.substring(0, LONGEST_SHOWN_SCRIPT) + "\n[the plain text has the rest]"
                                        : text),
                        Html.when(
                                !recipe.doubts().isEmpty(),
                                () -> Html.of("<div class=\"padded\">%s</div>", Widgets.remarks(recipe.doubts())))));
    }
}
