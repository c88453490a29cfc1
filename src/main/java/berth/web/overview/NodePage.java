package berth.web.overview;

import berth.model.Features;
import berth.model.Text;
import berth.view.Html;
import berth.web.CachedTarget;
import berth.web.NotFound;
import berth.web.Page;
import berth.web.Pages;
import berth.web.Section;
import berth.web.Widgets;
import berth.web.jobs.JobTable;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.List;
import java.util.stream.Stream;

/** One node, with its accelerators and its jobs. */
public record NodePage(CachedTarget target, Pages pages) {
    private static final int MOST_JOBS = 200;

    public void addTo(RoutesConfig routes) {
        routes.get("/nodes/{node}", this::send);
    }

    private void send(Context request) {
        String name = request.pathParam("node");
        NodeStatus node = NodeStatus.all(target).stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new NotFound("there is no node " + Text.shownWord(name) + " on this target"));
        List<String> features = Stream.concat(
                        node.entry().features().stream(),
                        Features.of(node.entry().asNode().devices()).stream())
                .distinct()
                .toList();
        Html body = Html.of(
                """
                <div class="heading"><h1><a href="/" class="dim">Overview</a> <span class="dim">/</span> %s</h1></div>
                <div id="node" class="stack" data-live>%s%s%s</div>""",
                name,
                NodeMarkup.card(node),
                Widgets.remarks(features.isEmpty() ? List.of() : List.of("features: " + String.join(", ", features))),
                Widgets.card(
                        "Jobs on it",
                        Html.EMPTY,
                        node.jobs().isEmpty()
                                ? Widgets.empty("No job runs here", "", Html.EMPTY)
                                : new JobTable(target)
                                        .plain(node.jobs().stream()
                                                .limit(MOST_JOBS)
                                                .toList())));
        pages.send(request, new Page(name, Section.OVERVIEW, body, "overview.css", "jobs.css"));
    }
}
