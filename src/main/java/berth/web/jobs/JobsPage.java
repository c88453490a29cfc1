package berth.web.jobs;

import berth.engine.JobPage;
import berth.model.Partition;
import berth.view.Html;
import berth.web.CachedTarget;
import berth.web.Link;
import berth.web.Page;
import berth.web.Pages;
import berth.web.Section;
import berth.web.Widgets;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The list of jobs. */
public record JobsPage(CachedTarget target, Pages pages) {
    public void addTo(RoutesConfig routes) {
        routes.get("/jobs", this::send);
    }

    private void send(Context request) {
        Filter filter = Filter.of(request, target.user());
        JobPage page = filter.byId()
                .map(target::jobs)
                .filter(found -> found.total() > 0)
                .orElseGet(() -> target.jobs(filter.query()));
        Html body = Html.of(
                "%s%s<div id=\"jobs\" class=\"stack\" data-live><div class=\"card\">%s</div>%s</div>",
                Widgets.heading("Jobs", Html.of("<a class=\"button primary\" href=\"/new\">New job</a>")),
                form(filter),
                page.jobs().isEmpty()
                        ? empty(filter, page)
                        : Html.all(List.of(new JobTable(target).sortable(page.jobs(), filter), pager(filter, page))),
                Widgets.remarks(page.notes()));
        pages.send(request, new Page("Jobs", Section.JOBS, body, "jobs.css"));
    }

    private Html form(Filter filter) {
        List<String> partitions = Stream.concat(
                        target.layout().stream()
                                .flatMap(layout -> layout.site().partitions().stream())
                                .map(Partition::name),
                        Stream.of(filter.partition()).filter(name -> !name.isEmpty()))
                .distinct()
                .toList();
        return Html.of(
                """
                <form class="filters" role="search" data-filter>
                <input type="search" name="find" value="%s" placeholder="Find by name or id" aria-label="Name or id">
                <select name="show" aria-label="State">%s</select>
                <select name="user" aria-label="User">%s%s%s</select>%s
                <input type="hidden" name="sort" value="%s"></form>
                """,
                filter.find(),
                Html.each(
                        List.of(Filter.Show.values()),
                        show -> Widgets.option(
                                show.word(), show.title, filter.show().word())),
                Widgets.option("", "My jobs", filter.user()),
                Widgets.option(Link.EVERYONE, "Everyone's", filter.user()),
                Html.when(
                        !filter.user().isEmpty() && !filter.user().equals(Link.EVERYONE),
                        () -> Widgets.option(filter.user(), filter.user(), filter.user())),
                Html.when(
                        partitions.size() > 1,
                        () -> Html.of(
                                "<select name=\"partition\" aria-label=\"Partition\">%s%s</select>",
                                Widgets.option("", "All partitions", filter.partition()),
                                Html.each(partitions, name -> Widgets.option(name, name, filter.partition())))),
                filter.sortWord());
    }

    private static Html empty(Filter filter, JobPage page) {
        if (page.total() > 0) {
            return Widgets.empty(
                    "Past the last page",
                    "the list has fewer jobs than that",
                    button(filter.link(), "Go to its start"));
        }
        return filter.isNarrowed()
                ? Widgets.empty(
                        "No job matches",
                        "try fewer words, another state, or everyone's jobs",
                        button(Link.to("jobs"), "Clear the filters"))
                : Widgets.empty(
                        "No jobs yet",
                        "write one here, or send a script from a terminal with `berth run` or `sbatch`",
                        button(Link.to("new"), "Write a job"));
    }

    private static Html pager(Filter filter, JobPage page) {
        long first = filter.query().offset() + 1L;
        long last = first + page.jobs().size() - 1;
        return Html.of(
                "<nav class=\"pager\" aria-label=\"Pages\"><span class=\"dim\">%s</span><div class=\"buttons\">%s%s</div></nav>",
                String.format(Locale.ROOT, "%,d–%,d of %,d", first, last, page.total()),
                Html.when(first > 1, () -> button(filter.link().with("page", filter.page() - 1), "Previous")),
                Html.when(last < page.total(), () -> button(filter.link().with("page", filter.page() + 1), "Next")));
    }

    private static Html button(Link link, String title) {
        return Html.of("<a class=\"button\" href=\"%s\">%s</a>", link, title);
    }
}
