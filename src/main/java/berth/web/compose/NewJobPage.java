package berth.web.compose;

import static java.util.Objects.requireNonNullElse;

import berth.advice.check.Examination;
import berth.advice.check.Subject;
import berth.engine.Order;
import berth.engine.Recipe;
import berth.json.Json;
import berth.view.Html;
import berth.web.CachedTarget;
import berth.web.Link;
import berth.web.Page;
import berth.web.Pages;
import berth.web.Section;
import berth.web.Widgets;
import berth.web.Widgets.Tone;
import berth.web.jobs.FormSubmitter;
import berth.web.jobs.RequestedJob;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.List;
import java.util.Optional;

/** The page for a new job, and what compose.js asks as it is filled in. */
public record NewJobPage(CachedTarget target, Pages pages, FormSubmitter submitter) {
    /** The script after an edit, and the form as markup. */
    record Edited(String script, String fields) {}

    public void addTo(RoutesConfig routes) {
        routes.get("/new", this::send);
        routes.get("/new/modules", request -> Pages.sendPart(request, new ModuleMenu(target).markup()));
        routes.post("/new/edit", this::edit);
        routes.post("/new/check", request -> Pages.sendPart(request, verdict(Draft.sentWith(request), target)));
        routes.post("/new", this::submit);
    }

    private void send(Context request) {
        Optional<Recipe> earlier = Link.parameter(request, "from")
                .map(id -> RequestedJob.of(id, target).recipe(target));
        Draft draft = earlier.map(recipe -> Draft.copyOf(recipe, target)).orElseGet(() -> Draft.first(target));
        Html top = Html.all(
                List.of(
                        Widgets.heading(
                                "New job",
                                Html.of("<button class=\"primary\" type=\"button\" id=\"queue\">Submit job</button>")),
                        Html.each(
                                earlier.map(Recipe::doubts).orElse(List.of()),
                                doubt -> Widgets.notice(Tone.WARN, doubt)),
                        Html.when(
                                !draft.isPlainText(),
                                () -> Widgets.notice(
                                        Tone.WARN,
                                        "the job has bytes that are not text, which this copy spells as \\xNN; \"Run again\" keeps them as they are"))));
        Html body = form(target, draft, Link.to("new"), top);
        pages.send(request, new Page("New job", Section.NEW_JOB, body, "compose.css", "compose.js"));
    }

    /** {@code top} has the button #queue, which sends the draft to {@code action}. The route "check" below that gives the {@link #verdict}. */
    public static Html form(CachedTarget target, Draft draft, Link action, Html top) {
        return Html.of(
                """
                <form id="draft" class="stack" method="post" action="%s">%s%s
                <div id="refusal" class="notice bad" role="alert" tabindex="-1" hidden></div>
                <div class="compose"><section class="card"><header><h2>Resources</h2></header><div class="padded stack">%s
                <div id="modules" hidden></div>
                <label class="field"><span>Folder</span><input name="folder" value="%s" class="mono" spellcheck="false"></label>
                <label class="field"><span>Arguments, one on each line</span>\
                <textarea name="arguments" rows="1" spellcheck="false">
                %s</textarea></label><input type="hidden" name="name" value="%s"></div></section>
                <div class="stack"><section class="card"><header><h2><label for="script">Script</label></h2>\
                <button type="button" id="discard" class="small" hidden>Discard this draft</button>\
                <span class="remark">Ctrl+Enter submits it</span></header>
                <div class="editor"><pre id="gutter" aria-hidden="true"></pre>\
                <textarea id="script" name="script" wrap="off" spellcheck="false" autocapitalize="off">
                %s</textarea></div></section>
                <section id="check" class="card padded" aria-label="Check" aria-live="polite">\
                <div id="verdict"><p class="dim">Checking…</p></div></section></div></div></form>""",
                action,
                top,
                Html.when(
                        target.layout().isEmpty(),
                        () -> Widgets.notice(
                                Tone.WARN,
                                "the cluster has not told its partitions and GPUs, so the form cannot offer them; write them in the script, or reload later")),
                new Fields(draft.subject(target)).markup(),
                draft.folder(),
                Html.each(draft.arguments(), argument -> Html.of("%s\n", argument)),
                draft.name(),
                Html.lines(draft.script()));
    }

    /** With no field named, it only brings the form up to date with the script. */
    private void edit(Context request) {
        Subject before = Draft.sentWith(request).subject(target);
        String value = requireNonNullElse(request.formParam("value"), "");
        String script = switch (requireNonNullElse(request.formParam("field"), "")) {
            case "" -> before.text();
            case "module" -> new Edits(before).loading(new ModuleMenu(target).wayToLoad(value.strip()));
            case String field -> new Edits(before).after(field, value);
        };
        request.contentType("application/json")
                .result(Json.write(new Edited(
                        script, new Fields(before.withText(script)).markup().toString())));
    }

    /** What a job would get hangs on its header alone, so typing below that asks the engine nothing new. */
    public static Html verdict(Draft draft, CachedTarget target) {
        Order order = draft.order(target);
        Subject subject = draft.subject(target);
        List<Object> asked = List.of(
                draft.script().lines().findFirst(),
                order.inForce().words(),
                order.caller().folder());
        Examination examined = Examination.inFull(
                subject, target.venue().engine(), () -> target.cached(asked, engine -> engine.trial(order)));
        return new CheckMarkup(examined).markup();
    }

    private void submit(Context request) {
        submitter.queueAndShow(request, Draft.sentWith(request).checkedOrder(target));
    }
}
