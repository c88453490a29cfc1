package berth.web.overview;

import berth.engine.JobPage;
import berth.model.Text;
import berth.view.Html;
import berth.web.Link;
import berth.web.Widgets;
import berth.web.Widgets.Tone;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;

/** The users who hold the most, with a bar for each. */
final class UsersCard {
    private static final int MOST_USERS = 12;

    private record Holding(String user, long jobs, long gpus, long cpus) {
        Holding plus(Holding other) {
            return new Holding(user, jobs + other.jobs, gpus + other.gpus, cpus + other.cpus);
        }
    }

    private UsersCard() {}

    /** {@code filtered} is whether some nodes, and so their jobs, are left out. */
    static Html of(List<JobPage.Entry> running, boolean filtered) {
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
            return Widgets.card(
                    "Who is on it",
                    Html.EMPTY,
                    Widgets.empty(
                            "Nobody",
                            filtered ? "no job runs on these nodes" : "no job is running",
                            Html.of("<a class=\"button\" href=\"/new\">Write a job</a>")));
        }
        Holding most = largest.getFirst();
        return Widgets.card(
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
                                        Widgets.meter(
                                                most.gpus > 0
                                                        ? (double) held.gpus / most.gpus
                                                        : (double) held.cpus / most.cpus,
                                                Tone.BUSY)))));
    }
}
