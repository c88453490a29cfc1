package berth.web.overview;

import static java.util.Objects.requireNonNullElse;

import berth.engine.JobPage;
import berth.engine.JobQuery;
import berth.engine.NodeList;
import berth.model.JobState;
import berth.model.Text;
import berth.view.Html;
import berth.view.report.Sheet;
import berth.view.report.SheetMarkup;
import berth.web.CachedTarget;
import berth.web.Link;
import berth.web.Page;
import berth.web.Pages;
import berth.web.Section;
import berth.web.Widgets;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every node and accelerator. The more nodes there are, the smaller each is drawn. */
public record OverviewPage(CachedTarget target, Pages pages) {
    private static final int MOST_CARDS = 4;
    private static final int MOST_CHIPS = 150;

    public void addTo(RoutesConfig routes) {
        routes.get("/", this::send);
    }

    private void send(Context request) {
        String partition = Link.parameter(request, "partition").orElse("");
        String find = Link.parameter(request, "find").orElse("");
        List<NodeStatus> all = NodeStatus.all(target);
        List<NodeStatus> shown = all.stream()
                .filter(node -> partition.isEmpty() || partitionsOf(node).anyMatch(partition::equals))
                .filter(node -> matches(node, find.toLowerCase(Locale.ROOT)))
                .toList();
        List<JobPage.Entry> jobs = List.copyOf(shown.stream()
                .flatMap(node -> node.jobs().stream())
                .collect(Collectors.toMap(JobPage.Entry::id, job -> job, (one, _) -> one))
                .values());
        Html body = Html.of(
                """
                %s<div id="nodes" class="stack" data-live>%s
                <div class="columns"><div class="stack">%s%s</div><aside class="stack">%s</aside></div></div>""",
                Widgets.heading("Overview", Html.when(all.size() > MOST_CARDS, () -> form(all, partition, find))),
                figures(shown, jobs),
                nodes(shown),
                Html.when(!shown.isEmpty(), OverviewPage::legend),
                UsersCard.of(jobs, shown.size() < all.size()));
        pages.send(request, new Page("Overview", Section.OVERVIEW, body, "overview.css"));
    }

    private static boolean matches(NodeStatus node, String part) {
        return part.isEmpty()
                || Stream.concat(
                                Stream.of(node.name(), node.kind(), node.entry().state(), node.shade().title),
                                node.jobs().stream().map(JobPage.Entry::user))
                        .anyMatch(text -> text.toLowerCase(Locale.ROOT).contains(part));
    }

    private static Stream<String> partitionsOf(NodeStatus node) {
        return node.entry().partitions().stream().map(NodeList.Membership::partition);
    }

    private static Html form(List<NodeStatus> all, String partition, String find) {
        List<String> partitions = all.stream()
                .flatMap(OverviewPage::partitionsOf)
                .distinct()
                .sorted()
                .toList();
        return Html.of(
                """
                <form class="buttons" role="search" data-filter><input type="search" name="find" value="%s" \
                placeholder="Node, model, state or user" aria-label="Node, model, state or user">%s</form>""",
                find,
                Html.when(
                        partitions.size() > 1,
                        () -> Html.of(
                                "<select name=\"partition\" aria-label=\"Partition\">%s%s</select>",
                                Widgets.option("", "All partitions", partition),
                                Html.each(partitions, name -> Widgets.option(name, name, partition)))));
    }

    private Html figures(List<NodeStatus> nodes, List<JobPage.Entry> running) {
        List<GpuStatus> gpus =
                nodes.stream().flatMap(node -> node.gpus().stream()).toList();
        long out = nodes.stream().filter(node -> NodeStatus.isOut(node.entry())).count();
        long cpus = nodes.stream()
                .filter(node -> node.entry().closed().isEmpty())
                .mapToLong(node -> requireNonNullElse(node.entry().idleCpus(), 0))
                .sum();
        long waiting = target.jobs(JobQuery.LATEST
                        .withUser(target.user())
                        .withStates(Set.of(JobState.PENDING))
                        .withLimit(0))
                .total();
        return SheetMarkup.figures(List.of(
                new Sheet.Figure(
                        "GPUs free",
                        number(free(nodes)),
                        gpus.isEmpty() ? "none was found" : "of " + number(gpus.size())),
                new Sheet.Figure("CPUs free", number(cpus), "on open nodes"),
                new Sheet.Figure(
                        "Nodes", number(nodes.size()), out == 0 ? "all in service" : number(out) + " out of service"),
                new Sheet.Figure(
                        "Jobs running",
                        number(running.size()),
                        number(running.stream()
                                        .filter(job -> job.user().equals(target.user()))
                                        .count()) + " of them yours"),
                new Sheet.Figure("Yours waiting", number(waiting), "jobs and arrays")));
    }

    private static Html nodes(List<NodeStatus> nodes) {
        if (nodes.isEmpty()) {
            return Html.of(
                    "<div class=\"card\">%s</div>",
                    Widgets.empty("No node matches", "try a shorter word, or all partitions", Html.EMPTY));
        }
        if (nodes.size() <= MOST_CARDS) {
            return Html.each(nodes, NodeMarkup::card);
        }
        // A crowd of plain nodes must not shrink the few that have accelerators.
        long withGpus = nodes.stream().filter(node -> !node.gpus().isEmpty()).count();
        Predicate<NodeStatus> isSmall = node -> (node.gpus().isEmpty() ? nodes.size() : withGpus) > MOST_CHIPS;
        List<List<NodeStatus>> kinds = nodes.stream()
                .collect(Collectors.groupingBy(NodeStatus::kind, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .sorted(Comparator.comparing(kind -> kind.getFirst().gpus().isEmpty()))
                .toList();
        return Html.of(
                "<div class=\"card\">%s</div>", Html.each(kinds, kind -> kind(kind, isSmall.test(kind.getFirst()))));
    }

    private static Html kind(List<NodeStatus> nodes, boolean small) {
        int gpus = nodes.stream().mapToInt(node -> node.gpus().size()).sum();
        return Html.of(
                "<section class=\"kind\"><header><h2>%s</h2><p class=\"dim\">%s%s</p></header><div class=\"%s\">%s</div></section>",
                nodes.getFirst().kind(),
                Text.count(nodes.size(), "node"),
                gpus == 0 ? "" : ", " + number(free(nodes)) + " of " + number(gpus) + " GPUs free",
                small ? "squares" : "chips",
                Html.each(nodes, small ? NodeMarkup::square : NodeMarkup::chip));
    }

    private static Html legend() {
        return Html.of(
                "<p class=\"legend\">%s</p>",
                Html.each(
                        List.of(Shade.values()),
                        shade -> Html.of("<span><i class=\"cell %s\"></i>%s</span>", shade, shade.title)));
    }

    private static long free(List<NodeStatus> nodes) {
        return nodes.stream().mapToLong(node -> node.entry().free()).sum();
    }

    private static String number(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }
}
