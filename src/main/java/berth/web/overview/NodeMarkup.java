package berth.web.overview;

import static java.util.stream.Collectors.joining;

import berth.device.Metric;
import berth.device.Quantities;
import berth.engine.JobPage;
import berth.engine.NodeList;
import berth.model.Memory;
import berth.model.Node;
import berth.view.Html;
import berth.web.Widgets;
import berth.web.Widgets.Tone;
import berth.web.jobs.JobWords;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A node at three sizes: a card with a row for each GPU, a chip with a cell for each, and a single square. */
final class NodeMarkup {
    private static final int MOST_NAMED_ON_A_GPU = 2;
    private static final int MOST_NAMED_ON_A_NODE = 8;

    private NodeMarkup() {}

    static Html card(NodeStatus node) {
        boolean hasUnnamedHolder = node.gpus().stream()
                .anyMatch(gpu -> gpu.shade().isHeld() && gpu.holders().isEmpty());
        boolean measured = node.gpus().stream().anyMatch(gpu -> gpu.surveyed() != null);
        return Html.of(
                """
                <section class="card node"><header><h2><a href="%s">%s</a></h2>%s<span class="dim">%s</span>\
                <div class="room">%s</div></header>%s%s</section>
                """,
                node.link(),
                node.name(),
                Widgets.badge(
                        NodeStatus.isOut(node.entry()) ? Tone.BAD : node.jobs().isEmpty() ? Tone.GOOD : Tone.BUSY,
                        node.entry().state()),
                node.entry()
                        .closed()
                        .orElseGet(() -> node.entry().partitions().stream()
                                .map(NodeList.Membership::partition)
                                .collect(joining(", "))),
                room(node),
                Html.when(
                        !node.gpus().isEmpty(),
                        () -> Html.of("<ul class=\"gpus\">%s</ul>", Html.each(node.gpus(), gpu -> row(gpu, measured)))),
                Html.when(
                        !node.jobs().isEmpty() && (!node.entry().indicesKnown() || hasUnnamedHolder),
                        () -> Html.of(
                                "<div class=\"padded\"><p>%s</p>%s</div>",
                                holders(node.jobs(), MOST_NAMED_ON_A_NODE),
                                Widgets.remarks(List.of(
                                        node.entry().indicesKnown()
                                                ? "berth does not know which of these jobs has which GPU"
                                                : "the cluster tells how many GPUs are held, and not which")))));
    }

    static Html chip(NodeStatus node) {
        String summary = node.summary();
        return Html.of(
                "<a class=\"chip\" href=\"%s\" title=\"%s\" aria-label=\"%s\"><b>%s<small>%s</small></b><span>%s</span></a>",
                node.link(),
                summary,
                summary,
                node.name(),
                node.users(),
                node.gpus().isEmpty()
                        ? Html.of("<i class=\"%s\"></i>", look(node))
                        : Html.each(node.gpus(), NodeMarkup::cell));
    }

    /** A thousand of them would be a thousand stops for the keyboard, which has the search for a node instead. */
    static Html square(NodeStatus node) {
        return Html.of(
                "<a class=\"%s\" href=\"%s\" title=\"%s\" tabindex=\"-1\"></a>",
                look(node), node.link(), node.summary());
    }

    private static String look(NodeStatus node) {
        double part = node.fullness();
        return "cell " + node.shade()
                + (node.shade().isHeld() && part < 1 ? " quarters-" + Math.clamp(Math.round(4 * part), 1, 3) : "");
    }

    private static Html cell(GpuStatus gpu) {
        boolean light = gpu.shade() == Shade.BUSY
                && gpu.value(Metric.UTILISATION).filter(percent -> percent < 50).isPresent();
        return Html.of(
                "<i class=\"cell %s%s%s\"></i>",
                gpu.shade(), gpu.listed().use() == NodeList.Use.SHARED ? " quarters-2" : "", light ? " light" : "");
    }

    private static Html room(NodeStatus node) {
        Node built = node.built();
        Memory idle = node.entry().idleMemory();
        if (built == null || idle == null) {
            return Html.EMPTY;
        }
        double memory = (double) (built.memory().mebibytes() << 20);
        double held = (double) (built.memory().minus(idle).mebibytes() << 20);
        return Html.of(
                "%s%s",
                node.cpusHeld()
                        .map(cpus -> gauge(
                                "CPUs held",
                                cpus + "/" + built.cpuCount(),
                                (double) cpus / built.cpuCount(),
                                Tone.BUSY))
                        .orElse(Html.EMPTY),
                gauge("Memory held", Quantities.bytes(held, "/", memory), held / memory, Tone.BUSY));
    }

    private static Html row(GpuStatus gpu, boolean measured) {
        return Html.of(
                "<li>%s<span class=\"model\"><b>%s</b> %s</span><span class=\"holder\">%s</span>%s</li>",
                cell(gpu),
                gpu.listed().device().index(),
                gpu.model(),
                gpu.holders().isEmpty()
                        ? Html.of("<span class=\"dim\">%s</span>", gpu.words())
                        : holders(gpu.holders(), MOST_NAMED_ON_A_GPU),
                Html.when(measured, () -> readings(gpu)));
    }

    private static Html holders(List<JobPage.Entry> jobs, int most) {
        return Html.of(
                "%s%s",
                Html.each(
                        jobs.stream().limit(most).toList(),
                        job -> Html.of(
                                "<a href=\"%s\">%s <bdi>%s</bdi></a> <span class=\"dim\">%s</span> ",
                                JobWords.link(job.ref()), job.status().name(), job.name(), job.user())),
                jobs.size() > most ? "and " + (jobs.size() - most) + " more" : "");
    }

    private static Html readings(GpuStatus gpu) {
        Optional<Double> percent = gpu.value(Metric.UTILISATION);
        Optional<Double> used = gpu.value(Metric.MEMORY_USED);
        Optional<Double> total = gpu.value(Metric.MEMORY_TOTAL).filter(_ -> used.isPresent());
        return Html.of(
                "<div class=\"readings\">%s%s<span class=\"power dim\">%s</span></div>",
                gauge("Load", percent.map(Quantities::percent).orElse("–"), percent.orElse(0.0) / 100, Tone.BUSY),
                gauge(
                        "Memory",
                        total.map(bytes -> Quantities.bytes(used.orElseThrow(), "/", bytes))
                                .or(() -> used.map(Quantities::bytes))
                                .orElse("–"),
                        total.map(bytes -> used.orElseThrow() / bytes).orElse(0.0),
                        Tone.QUIET),
                Stream.of(Metric.POWER, Metric.TEMPERATURE)
                        .flatMap(metric -> gpu.value(metric).map(value -> Quantities.of(metric, value)).stream())
                        .collect(joining(", ")));
    }

    private static Html gauge(String label, String value, double part, Tone tone) {
        return Html.of(
                "<div class=\"gauge\"><span class=\"dim\">%s</span><span>%s</span>%s</div>",
                label, value, Widgets.meter(part, tone));
    }
}
