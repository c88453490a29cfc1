package berth.web.overview;

import static java.util.Objects.requireNonNullElse;

import berth.engine.JobPage;
import berth.engine.JobQuery;
import berth.engine.NodeList;
import berth.model.Features;
import berth.model.JobState;
import berth.model.Text;
import berth.view.Html;
import berth.view.report.Sheet;
import berth.view.report.SheetMarkup;
import berth.web.Link;
import berth.web.Lookout;
import berth.web.Missing;
import berth.web.Page;
import berth.web.Pages;
import berth.web.Parts;
import berth.web.Parts.Tone;
import berth.web.Section;
import berth.web.jobs.JobTable;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every node and accelerator. The more nodes there are, the smaller each is drawn. */
public record OverviewPage(Lookout lookout, Pages pages) {
    private static final int MOST_CARDS = 4;
    private static final int MOST_CHIPS = 150;
    private static final int MOST_USERS = 12;
    private static final int MOST_JOBS_OF_A_NODE = 200;

    private record Holding(String user, long jobs, long gpus, long cpus) {
        Holding plus(Holding other) {
            return new Holding(user, jobs + other.jobs, gpus + other.gpus, cpus + other.cpus);
        }
    }

    public void addTo(RoutesConfig routes) {
        routes.get("/", this::sendAll);
        routes.get("/nodes/{node}", this::sendOne);
    }

    private void sendAll(Context request) {
        String partition = Link.parameter(request, "partition").orElse("");
        String find = Link.parameter(request, "find").orElse("");
        List<NodeSight> all = NodeSight.all(lookout, NodeSight.running(lookout));
        List<NodeSight> shown = all.stream()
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
                Parts.heading("Overview", Html.when(all.size() > MOST_CARDS, () -> form(all, partition, find))),
                figures(shown, jobs),
                nodes(shown),
                Html.when(!shown.isEmpty(), OverviewPage::legend),
                users(jobs));
        pages.send(request, new Page("Overview", Section.OVERVIEW, body, "overview.css"));
    }

    private void sendOne(Context request) {
        String name = request.pathParam("node");
        NodeSight node = NodeSight.all(lookout, NodeSight.running(lookout)).stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Missing("there is no node " + Text.shownWord(name) + " on this target"));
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
                Parts.remarks(features.isEmpty() ? List.of() : List.of("features: " + String.join(", ", features))),
                Parts.card(
                        "Jobs on it",
                        Html.EMPTY,
                        node.jobs().isEmpty()
                                ? Parts.empty("No job runs here", "", Html.EMPTY)
                                : new JobTable(lookout)
                                        .plain(node.jobs().stream()
                                                .limit(MOST_JOBS_OF_A_NODE)
                                                .toList())));
        pages.send(request, new Page(name, Section.OVERVIEW, body, "overview.css", "jobs.css"));
    }

    private static boolean matches(NodeSight node, String part) {
        return part.isEmpty()
                || Stream.concat(
                                Stream.of(node.name(), node.kind()),
                                node.jobs().stream().map(JobPage.Entry::user))
                        .anyMatch(text -> text.toLowerCase(Locale.ROOT).contains(part));
    }

    private static Stream<String> partitionsOf(NodeSight node) {
        return node.entry().partitions().stream().map(NodeList.Membership::partition);
    }

    private static Html form(List<NodeSight> all, String partition, String find) {
        List<String> partitions = all.stream()
                .flatMap(OverviewPage::partitionsOf)
                .distinct()
                .sorted()
                .toList();
        return Html.of(
                """
                <form class="buttons" role="search" data-filter><input type="search" name="find" value="%s" \
                placeholder="Node, model or user" aria-label="Node, model or user">%s</form>""",
                find,
                Html.when(
                        partitions.size() > 1,
                        () -> Html.of(
                                "<select name=\"partition\" aria-label=\"Partition\">%s%s</select>",
                                Parts.option("", "All partitions", partition),
                                Html.each(partitions, name -> Parts.option(name, name, partition)))));
    }

    private Html figures(List<NodeSight> nodes, List<JobPage.Entry> running) {
        List<GpuSight> gpus =
                nodes.stream().flatMap(node -> node.gpus().stream()).toList();
        long out = nodes.stream().filter(node -> NodeSight.isOut(node.entry())).count();
        long cpus = nodes.stream()
                .filter(node -> node.entry().closed().isEmpty())
                .mapToLong(node -> requireNonNullElse(node.entry().idleCpus(), 0))
                .sum();
        long waiting = lookout.jobs(JobQuery.LATEST
                        .withUser(lookout.user())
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
                                        .filter(job -> job.user().equals(lookout.user()))
                                        .count()) + " of them yours"),
                new Sheet.Figure("Yours waiting", number(waiting), "jobs and arrays")));
    }

    private static Html nodes(List<NodeSight> nodes) {
        if (nodes.isEmpty()) {
            return Html.of(
                    "<div class=\"card\">%s</div>",
                    Parts.empty("No node matches", "try a shorter word, or all partitions", Html.EMPTY));
        }
        if (nodes.size() <= MOST_CARDS) {
            return Html.each(nodes, NodeMarkup::card);
        }
        boolean small = nodes.size() > MOST_CHIPS;
        List<List<NodeSight>> kinds = nodes.stream()
                .collect(Collectors.groupingBy(NodeSight::kind, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .sorted(Comparator.comparing(kind -> kind.getFirst().gpus().isEmpty()))
                .toList();
        return Html.of("<div class=\"card\">%s</div>", Html.each(kinds, kind -> kind(kind, small)));
    }

    private static Html kind(List<NodeSight> nodes, boolean small) {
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

    private Html users(List<JobPage.Entry> running) {
        var byUser = new TreeMap<String, Holding>();
        running.forEach(job -> byUser.merge(
                job.user(),
                new Holding(job.user(), 1, job.size().gpus(), job.size().cpus()),
                Holding::plus));
        List<Holding> largest = byUser.values().stream()
                .sorted(Comparator.comparingLong(Holding::gpus)
                        .thenComparingLong(Holding::cpus)
                        .reversed())
                .limit(MOST_USERS)
                .toList();
        Link all = Link.to("jobs").with("show", "running");
        if (largest.isEmpty()) {
            return Parts.card(
                    "Who is on it",
                    Html.EMPTY,
                    Parts.empty(
                            "Nobody",
                            "no job is running",
                            Html.of("<a class=\"button\" href=\"/new\">Write a job</a>")));
        }
        Holding most = largest.getFirst();
        return Parts.card(
                "Who is on it",
                Html.of(
                        "<a href=\"%s\">%s</a>",
                        all.with("user", Link.EVERYONE), byUser.size() > MOST_USERS ? "All " + byUser.size() : "Jobs"),
                Html.of(
                        "<ul class=\"users\">%s</ul>",
                        Html.each(
                                largest,
                                held -> Html.of(
                                        "<li class=\"gauge\"><a href=\"%s\">%s</a><span>%s <span class=\"dim\">in %s</span></span>%s</li>",
                                        all.with("user", held.user),
                                        held.user,
                                        held.gpus > 0 ? Text.count(held.gpus, "GPU") : Text.count(held.cpus, "CPU"),
                                        Text.count(held.jobs, "job"),
                                        Parts.meter(
                                                most.gpus > 0
                                                        ? (double) held.gpus / most.gpus
                                                        : (double) held.cpus / most.cpus,
                                                Tone.BUSY)))));
    }

    private static long free(List<NodeSight> nodes) {
        return nodes.stream().mapToLong(node -> node.entry().free()).sum();
    }

    private static String number(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }
}
