package berth.web.usage;

import berth.engine.SumQuery;
import berth.engine.Sums;
import berth.model.Problem;
import berth.model.Text;
import berth.view.Html;
import berth.view.report.Breakdown;
import berth.view.report.SheetMarkup;
import berth.web.Link;
import berth.web.Lookout;
import berth.web.Page;
import berth.web.Pages;
import berth.web.Parts;
import berth.web.Section;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** GPU-hours, idle share and energy, by day, user and account. */
public record UsagePage(Lookout lookout, Pages pages) {
    private static final List<Integer> PERIODS = List.of(7, 30, 90);
    private static final Duration WORTH_KEEPING = Duration.ofSeconds(30);

    public void addTo(RoutesConfig routes) {
        routes.get("/usage", this::send);
    }

    private void send(Context request) {
        String asked = Link.parameter(request, "days").orElse(PERIODS.getFirst().toString());
        int days = PERIODS.stream()
                .filter(period -> period.toString().equals(asked))
                .findFirst()
                .orElseThrow(() -> new Problem("days cannot be " + Text.shownWord(asked) + "; give one of " + PERIODS));
        String user = Link.parameter(request, "user").orElse("");
        Link here = Link.to("usage").with("days", days).with("user", user);
        Html body = Html.of(
                "%s<div id=\"usage\" class=\"stack\" data-live>%s</div>",
                Parts.heading(
                        "Usage",
                        Html.of(
                                """
                                <div class="buttons"><nav class="tabs" aria-label="Whose">%s</nav>\
                                <nav class="tabs" aria-label="Period">%s</nav></div>""",
                                Html.each(
                                        Stream.of("", lookout.user(), user)
                                                .distinct()
                                                .toList(),
                                        name -> Parts.tab(
                                                name.isEmpty() ? "Everyone" : name,
                                                here.with("user", name),
                                                name.equals(user))),
                                Html.each(
                                        PERIODS,
                                        period -> Parts.tab(
                                                period + " days", here.with("days", period), period == days)))),
                content(days, user.isEmpty() ? null : user));
        pages.send(request, new Page("Usage", Section.USAGE, body, "usage.css"));
    }

    /** From a midnight, so that the engine can use its sums of whole days again. */
    private Html content(int days, @Nullable String user) {
        ZoneId zone = lookout.zone();
        LocalDate first = LocalDate.now(zone).minusDays(days - 1L);
        Function<SumQuery.By, Breakdown> by = key -> {
            var query =
                    new SumQuery(List.of(key), user, first.atStartOfDay(zone).toInstant(), null, zone.getId());
            return new Breakdown(query, lookout.look(query, WORTH_KEEPING, engine -> engine.sums(query)));
        };
        Breakdown daily = by.apply(SumQuery.By.DAY);
        Sums sums = daily.sums();
        if (sums.rows().isEmpty()) {
            return Html.of(
                    "<div class=\"card\">%s</div>%s",
                    Parts.empty(
                            "Nothing ran in these " + days + " days",
                            "once jobs have run, their GPU-hours, idle share and energy appear here",
                            Html.of("<a class=\"button\" href=\"/new\">Write a job</a>")),
                    Parts.remarks(sums.notes()));
        }
        return Html.of(
                "%s<div class=\"charts\">%s</div>%s%s",
                SheetMarkup.figures(daily.sheet().figures()),
                Html.each(DayChart.allFor(sums), chart -> chart.markup(sums.rows(), first, days)),
                Html.each(
                        Stream.of(SumQuery.By.USER, SumQuery.By.ACCOUNT)
                                .map(by)
                                .filter(each -> each.sums().rows().stream()
                                        .anyMatch(row -> row.user() != null || row.account() != null))
                                .flatMap(each -> each.sheet().listings().stream())
                                .toList(),
                        SheetMarkup::listing),
                Parts.remarks(sums.notes()));
    }
}
