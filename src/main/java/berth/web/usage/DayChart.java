package berth.web.usage;

import static java.util.Objects.requireNonNull;

import berth.device.Quantities;
import berth.engine.Sums;
import berth.usage.Totals;
import berth.view.Html;
import berth.view.report.Figures;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One quantity, with a bar for each day.
 *
 * @param look one of the colours that sheet.css gives to plots
 * @param value empty where it was not measured, which leaves a gap
 * @param most the top of the chart; null for the highest bar
 */
record DayChart(
        String title,
        String look,
        Function<Totals, Optional<Double>> value,
        DoubleFunction<String> words,
        @Nullable Double most) {
    private static final int HEIGHT = 100;
    private static final int DAY_WIDTH = 10;
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("d MMM", Locale.ENGLISH);

    /** Those that there is something to draw for. */
    static List<DayChart> allFor(Sums sums) {
        return Stream.of(
                        new DayChart(
                                "GPU-hours",
                                "bytes",
                                totals -> Optional.of(totals.gpuHeld()).filter(held -> held > 0),
                                Figures::hours,
                                null),
                        new DayChart(
                                "Idle share of the GPUs", "watts", Totals::idlePercent, Quantities::percent, 100.0),
                        new DayChart("GPU energy", "percent", Totals::energy, Quantities::energy, null),
                        new DayChart(
                                "CPU-hours", "count", totals -> Optional.of(totals.cpuHeld()), Figures::hours, null))
                .filter(chart -> chart.value.apply(sums.total().totals()).isPresent())
                .toList();
    }

    Html markup(List<Sums.Row> rows, LocalDate first, int days) {
        var byDay = new HashMap<String, Double>();
        rows.forEach(row ->
                value.apply(row.totals()).ifPresent(amount -> byDay.put(requireNonNull(row.day()), amount)));
        double top = most != null
                ? most
                : byDay.values().stream()
                        .filter(amount -> amount > 0)
                        .max(Double::compare)
                        .orElse(1.0);
        return Html.of(
                """
                <figure class="%s"><figcaption><b>%s</b><span>each day</span></figcaption>\
                <div class="axes"><div class="y"><span>%s</span><span>0</span></div>\
                <svg viewBox="0 0 %s %s" preserveAspectRatio="none" role="img" aria-label="%s, each day">\
                <path class="grid" d="%s"/>%s</svg><div class="x"><span>%s</span><span>Today</span></div></div></figure>
                """,
                look,
                title,
                words.apply(top),
                days * DAY_WIDTH,
                HEIGHT,
                title,
                "M0 0H%1$dM0 %2$dH%1$dM0 %3$dH%1$d".formatted(days * DAY_WIDTH, HEIGHT / 2, HEIGHT),
                Html.each(
                        IntStream.range(0, days).boxed().toList(),
                        index -> bar(
                                index,
                                first.plusDays(index),
                                Optional.ofNullable(
                                        byDay.get(first.plusDays(index).toString())),
                                top)),
                DAY.format(first));
    }

    private Html bar(int index, LocalDate day, Optional<Double> amount, double top) {
        return Html.of(
                "%s<rect x=\"%s\" width=\"%s\" height=\"%s\"><title>%s: %s</title></rect>",
                amount.map(known -> Html.of(
                                "<path class=\"column\" d=\"M%s %sV%sh%sV%sZ\"/>",
                                index * DAY_WIDTH + 2,
                                HEIGHT,
                                Quantities.decimals(HEIGHT * (1 - known / top), 1),
                                DAY_WIDTH - 4,
                                HEIGHT))
                        .orElse(Html.EMPTY),
                index * DAY_WIDTH,
                DAY_WIDTH,
                HEIGHT,
                DAY.format(day),
                amount.map(words::apply).orElse("nothing on record"));
    }
}
