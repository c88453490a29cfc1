package berth.view.report;

import berth.device.Quantities;
import berth.model.Text;
import berth.view.Html;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** A plot that stretches to any width. Its labels are outside the drawing, so that they keep their size. */
final class SvgPlot {
    private static final int WIDTH = 240;
    private static final int HEIGHT = 100;
    private static final int HINTS = 30;

    private final Plot plot;
    private final Duration span;

    SvgPlot(Plot plot, Duration span) {
        this.plot = plot;
        this.span = span;
    }

    Html markup() {
        return Html.of(
                "<figure class=\"%s\"><figcaption><b>%s</b><span>%s</span></figcaption>%s</figure>\n",
                Text.word(plot.unit()),
                plot.label(),
                plot.summary(),
                plot.hasSeries() ? drawing() : Html.of("<div class=\"blank\"></div>"));
    }

    private Html drawing() {
        List<Optional<Plot.Bin>> bins = plot.bins(span, WIDTH);
        return Html.of(
                """
                <div class="axes"><div class="y"><span>%s</span><span>0</span></div>\
                <svg viewBox="0 0 %s %s" preserveAspectRatio="none" role="img" aria-label="%s">\
                <path class="grid" d="%s"/><path class="peak" d="%s"/><path class="area" d="%s"/>\
                <path class="line" d="%s"/>%s</svg>\
                <div class="x"><span>0</span><span>%s</span><span>%s</span></div></div>""",
                plot.unit().format(plot.top()),
                WIDTH,
                HEIGHT,
                plot.label() + ": " + plot.summary(),
                "M0 0H%1$dM0 %2$dH%1$dM0 %3$dH%1$d".formatted(WIDTH, HEIGHT / 2, HEIGHT),
                path(bins, Plot.Bin::peak, true),
                path(bins, plot::height, true),
                path(bins, plot::height, false),
                hints(),
                Quantities.briefDuration(span.dividedBy(2)),
                Quantities.briefDuration(span));
    }

    /** Steps, broken wherever nothing was measured. */
    private String path(List<Optional<Plot.Bin>> bins, ToDoubleFunction<Plot.Bin> value, boolean filled) {
        var path = new StringBuilder();
        String last = null;
        for (int x = 0; x <= bins.size(); x++) {
            String y = x == bins.size()
                    ? null
                    : bins.get(x)
                            .map(bin -> Quantities.decimals(HEIGHT * (1 - value.applyAsDouble(bin) / plot.top()), 1))
                            .orElse(null);
            if (last == null && y != null) {
                path.append("M" + x + " " + (filled ? HEIGHT + "V" : "") + y);
            } else if (last != null && y == null) {
                path.append("H" + x + (filled ? "V" + HEIGHT + "Z" : ""));
            } else if (y != null && !y.equals(last)) {
                path.append("H" + x + "V" + y);
            }
            last = y;
        }
        return path.toString();
    }

    /** What the pointer shows, with no script. */
    private Html hints() {
        List<Optional<Plot.Bin>> bins = plot.bins(span, HINTS);
        return Html.each(
                IntStream.range(0, HINTS).boxed().toList(),
                index -> Html.of(
                        "<rect x=\"%s\" width=\"%s\" height=\"%s\"><title>%s: %s</title></rect>",
                        index * WIDTH / HINTS,
                        WIDTH / HINTS,
                        HEIGHT,
                        Quantities.briefDuration(span.multipliedBy(index).dividedBy(HINTS)),
                        bins.get(index)
                                .map(bin -> "mean " + plot.unit().format(bin.mean()) + ", peak "
                                        + plot.unit().format(bin.peak()))
                                .orElse("not measured")));
    }
}
