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
import berth.web.Link;
import berth.web.Lookout;
import berth.web.Page;
import berth.web.Pages;
import berth.web.Parts;
import berth.web.Parts.Tone;
import berth.web.Section;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The page of one job, or of an array. A part that cannot be had says so, and the rest is shown all the same. */
public record JobView(Lookout lookout, Pages pages) {
    /** A job's last samples and its accounts come after its end. */
    private static final Duration AFTERMATH = Duration.ofSeconds(30);

    private static final int LONGEST_SHOWN_SCRIPT = 100_000;

    public void addTo(RoutesConfig routes) {
        routes.get("/jobs/{job}", this::send);
        routes.get(
                "/jobs/{job}/script",
                request -> request.contentType("text/plain; charset=utf-8")
                        .result(Text.encode(
                                Named.in(request, lookout).recipe(lookout).script())));
    }

    private void send(Context request) {
        Named job = Named.in(request, lookout);
        boolean own = job.first().user().equals(lookout.user());
        boolean live = isLive(job);
        Html mark = Html.of(live ? " data-live" : "");
        Optional<String> run = Link.parameter(request, "run");
        Html body = Html.all(List.of(
                Html.of("<div id=\"head\" class=\"stack\"%s>%s%s</div>", mark, heading(job), facts(job)),
                Pages.slow(request, "explanation", live, () -> new WhyPart(lookout).of(job)),
                Html.when(job.isArray(), () -> Html.of("<div id=\"tasks\"%s>%s</div>", mark, tasks(job))),
                Html.when(own && !job.isArray(), () -> JobLog.card(request, job, mark)),
                Pages.slow(request, "use", live, () -> new UsePart(lookout).of(job, run)),
                Html.when(!Pages.isRefresh(request), () -> script(job))));
        pages.send(request, new Page("Job " + job.ref(), Section.JOBS, body, "jobs.css", "log.js"));
    }

    private static boolean isLive(Named job) {
        return !job.isOver()
                || job.entries().stream()
                        .anyMatch(each -> each.started() != null
                                && each.started()
                                        .plus(each.elapsed())
                                        .plus(AFTERMATH)
                                        .isAfter(Instant.now()));
    }

    private Html heading(Named job) {
        return Html.of(
                """
                <div class="heading"><h1><a href="%s" class="dim">%s</a> <span class="dim">/ %s</span> <bdi>%s</bdi></h1>%s\
                <div class="buttons">%s</div></div>""",
                job.ref().tasks() == null
                        ? Link.to("jobs")
                        : Link.to("jobs", job.ref().id()),
                job.ref().tasks() == null ? "Jobs" : "Array",
                job.ref(),
                job.first().name(),
                job.isArray() ? Parts.badge(Tone.QUIET, "Array") : JobWords.state(job.first()),
                JobActions.buttons(job.ref(), job.entries(), lookout.user(), ""));
    }

    private Html facts(Named named) {
        JobPage.Entry job = named.first();
        JobStatus.Grant grant = named.isArray() ? null : job.status().grant();
        Instant started = named.isArray() ? null : job.started();
        Memory memory = job.size().memory();
        var facts = new LinkedHashMap<String, Object>();
        facts.put("User", job.user() + (job.account() == null ? "" : " (" + job.account() + ")"));
        facts.put("Partition", job.partition());
        facts.put(
                named.isArray() ? "Each task" : grant == null ? "Asks for" : "Size",
                JobWords.size(job.size()) + (memory == null ? "" : ", " + Quantities.bytes(memory.mebibytes() << 20)));
        if (grant != null) {
            facts.put(grant.simulated() ? "Simulated nodes" : "Nodes", grant.nodes());
        }
        facts.put("Submitted", Parts.moment(job.submitted(), lookout.zone()));
        if (started != null) {
            facts.put("Started", Parts.moment(started, lookout.zone()));
        }
        facts.put("Time limit", job.limit().duration().map(Times::full).orElse("none"));
        facts.put("Folder", Html.of("<span class=\"mono\">%s</span>", job.folder()));
        return Html.of(
                "<dl class=\"card facts\">%s</dl>",
                Html.each(
                        List.copyOf(facts.entrySet()),
                        fact -> Html.of("<div><dt>%s</dt><dd>%s</dd></div>", fact.getKey(), fact.getValue())));
    }

    private Html tasks(Named array) {
        return Parts.card(
                "Tasks",
                Html.of(
                        "<a href=\"%s\">%s</a>",
                        Link.to("jobs").with("find", array.ref()),
                        array.total() > array.entries().size() ? "See all " + array.total() : "Filter and sort"),
                new JobTable(lookout).plain(array.entries()));
    }

    private Html script(Named job) {
        Recipe recipe;
        try {
            recipe = job.recipe(lookout);
        } catch (Problem none) {
            return Parts.card(
                    "Script",
                    Html.EMPTY,
                    Html.of(
                            "<div class=\"padded\">%s</div>",
                            Parts.remarks(none.getMessage().lines().toList())));
        }
        String text = recipe.script();
        boolean cut = text.length() > LONGEST_SHOWN_SCRIPT;
        String line = Stream.of(recipe.options(), List.of(recipe.name()), recipe.arguments())
                .flatMap(List::stream)
                .map(word -> word.matches("--[\\w-]+=[\\w:,./%-]*") ? word : Text.shellQuoted(word))
                .collect(joining(" "));
        return Parts.card(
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
                                () -> Html.of("<div class=\"padded\">%s</div>", Parts.remarks(recipe.doubts())))));
    }
}
