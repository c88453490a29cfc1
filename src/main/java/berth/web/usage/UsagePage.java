package berth.web.usage;

import static java.util.stream.Collectors.joining;

import berth.engine.SumQuery;
import berth.engine.Sums;
import berth.model.Problem;
import berth.model.Text;
import berth.view.Html;
import berth.view.report.Breakdown;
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
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** GPU-hours, idle share and energy, by day, user and account. Everyone's is much to ask of a cluster, so it takes a click. */
public record UsagePage(CachedTarget target, Pages pages) {
    private static final List<Integer> PERIODS = List.of(7, 30, 90);

    /** Sums cost an engine far more than a look at its queue, and change slowly. */
    private static final int RESTS_BETWEEN_SUMS = 30;

    /** All up to the same moment. */
    private record Use(Breakdown daily, List<Breakdown> tables) {}

    public void addTo(RoutesConfig routes) {
        routes.get("/usage", this::send);
    }

    private void send(Context request) {
        String asked = Link.parameter(request, "days").orElse(PERIODS.getFirst().toString());
        int days = PERIODS.stream()
                .filter(period -> period.toString().equals(asked))
                .findFirst()
                .orElseThrow(() -> new Problem("days cannot be " + Text.shownWord(asked) + "; give one of: "
                        + PERIODS.stream().map(String::valueOf).collect(joining(", "))));
        String user = Link.parameter(request, "user").orElse(target.user());
        Link here = Link.to("usage").with("days", days).with("user", user);
        Html users = Html.each(
                Stream.of(target.user(), Link.EVERYONE, user).distinct().toList(),
                name -> Widgets.tab(
                        name.equals(Link.EVERYONE) ? "Everyone" : name.equals(target.user()) ? "Mine" : name,
                        here.with("user", name),
                        name.equals(user)));
        Html heading = Widgets.heading(
                "Usage",
                Html.of(
                        """
                        <div class="buttons"><nav class="tabs" aria-label="Whose">%s</nav>\
                        <nav class="tabs" aria-label="Period">%s</nav></div>""",
                        users,
                        Html.each(
                                PERIODS,
                                period -> Widgets.tab(period + " days", here.with("days", period), period == days))));
        Html content =
                Pages.slow(request, "usage", true, () -> content(days, user.equals(Link.EVERYONE) ? null : user));
        pages.send(request, new Page("Usage", Section.USAGE, Html.all(List.of(heading, content)), "usage.css"));
    }

    private Html content(int days, @Nullable String user) {
        LocalDate first = LocalDate.now(target.zone()).minusDays(days - 1L);
        Use use = use(first, user);
        Sums sums = use.daily.sums();
        if (sums.rows().isEmpty()) {
            return Html.of(
                    "<div class=\"card\">%s</div>%s",
                    Widgets.empty(
                            "Nothing ran in these " + days + " days",
                            "once jobs have run, their GPU-hours, idle share and energy appear here",
                            Html.of("<a class=\"button\" href=\"/new\">Write a job</a>")),
                    Widgets.remarks(sums.notes()));
        }
        List<Sheet.Listing<?>> tables = use.tables.stream()
                .filter(table ->
                        table.sums().rows().stream().anyMatch(row -> row.user() != null || row.account() != null))
                .flatMap(table -> table.sheet().listings().stream())
                .toList();
        return Html.of(
                "%s<div class=\"charts\">%s</div>%s%s%s",
                SheetMarkup.figures(use.daily.sheet().figures()),
                Html.each(DayChart.allFor(sums), chart -> chart.markup(sums.rows(), first, days)),
                Html.each(tables, SheetMarkup::listing),
                Html.when(
                        sums.simulated(),
                        () -> Widgets.remarks(
                                List.of("simulated GPUs have no readings, so there is no idle share or energy"))),
                Widgets.remarks(sums.notes()));
    }

    /** From a midnight, so that the engine can use its sums of whole days again. */
    private Use use(LocalDate first, @Nullable String user) {
        ZoneId zone = target.zone();
        var daily = new SumQuery(
                List.of(SumQuery.By.DAY), user, first.atStartOfDay(zone).toInstant(), null, zone.getId());
        Duration life = target.venue().engine().restBetweenLooks().multipliedBy(RESTS_BETWEEN_SUMS);
        return target.cached(daily, life, engine -> {
            Sums sums = engine.sums(daily);
            Function<List<SumQuery.By>, SumQuery> by =
                    keys -> new SumQuery(keys, user, sums.since(), sums.until(), zone.getId());
            List<SumQuery.By> both = List.of(SumQuery.By.USER, SumQuery.By.ACCOUNT);
            Sums byBoth = engine.sums(by.apply(both));
            return new Use(
                    new Breakdown(daily, sums),
                    both.stream()
                            .map(key -> new Breakdown(by.apply(List.of(key)), byBoth.by(key)))
                            .toList());
        });
    }
}
