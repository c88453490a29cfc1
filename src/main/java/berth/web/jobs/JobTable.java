package berth.web.jobs;

import berth.engine.JobPage;
import berth.engine.JobQuery;
import berth.engine.JobStatus;
import berth.model.Text;
import berth.slurm.Times;
import berth.view.Html;
import berth.view.Reasons;
import berth.view.text.Screen;
import berth.web.CachedTarget;
import berth.web.Link;
import berth.web.Widgets;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Jobs in rows, each with what can be done to it. */
public record JobTable(CachedTarget target) {
    private static final int LONGEST_TEXT = 200;

    /** {@code look} is a name in jobs.css, by which a narrow screen drops the column. */
    private record Heading(String title, String look, JobQuery.@Nullable Sort sort) {}

    private static final List<Heading> HEADINGS = List.of(
            new Heading("Job", "left", JobQuery.Sort.ID),
            new Heading("Name", "left", JobQuery.Sort.NAME),
            new Heading("State", "left", JobQuery.Sort.STATE),
            new Heading("User", "left lesser", JobQuery.Sort.USER),
            new Heading("Size", "left lesser", null),
            new Heading("Where or why", "left least", null),
            new Heading("Elapsed", "right lesser", JobQuery.Sort.ELAPSED),
            new Heading("Submitted", "right least", null));

    public Html plain(List<JobPage.Entry> jobs) {
        return table(jobs, JobTable::heading);
    }

    Html sortable(List<JobPage.Entry> jobs, Filter filter) {
        return table(
                jobs,
                heading -> heading.sort == null
                        ? heading(heading)
                        : Html.of(
                                "<th class=\"%s\" aria-sort=\"%s\"><a href=\"%s\">%s</a></th>",
                                heading.look,
                                heading.sort != filter.sort()
                                        ? "none"
                                        : filter.descending() ? "descending" : "ascending",
                                filter.sortedBy(heading.sort),
                                heading.title));
    }

    private static Html heading(Heading heading) {
        return Html.of("<th class=\"%s\">%s</th>", heading.look, heading.title);
    }

    private Html table(List<JobPage.Entry> jobs, Function<Heading, Html> heading) {
        return Html.of("""
                <div class="table jobs"><table><thead><tr>%s<th class="minor"><span class="unseen">Actions</span></th></tr></thead>
                <tbody>%s</tbody></table></div>""", Html.each(HEADINGS, heading), Html.each(jobs, this::row));
    }

    private Html row(JobPage.Entry job) {
        Link link = JobWords.link(job.ref());
        String name = Screen.PLAIN.clip(Text.printable(job.name()), LONGEST_TEXT);
        String place = Screen.PLAIN.clip(place(job), LONGEST_TEXT);
        return Html.of(
                """
                <tr id="job-%s"><td class="id"><a href="%s">%s</a></td><td class="name" title="%s"><a href="%s" tabindex="-1"><bdi>%s</bdi></a></td>\
                <td>%s</td><td class="lesser">%s</td><td class="lesser">%s</td><td class="where least" title="%s"><span>%s</span></td>\
                <td class="right lesser">%s</td><td class="right least dim">%s</td><td class="minor"><div class="buttons">%s</div></td></tr>
                """,
                job.id(),
                link,
                job.status().name(),
                name,
                link,
                name,
                JobWords.state(job),
                job.user(),
                JobWords.size(job.size()),
                place,
                Widgets.prose(place),
                job.started() == null ? Widgets.UNKNOWN : Times.compact(job.elapsed()),
                Widgets.moment(job.submitted(), target.zone()),
                JobActions.buttons(job.ref(), List.of(job), target.user(), "small"));
    }

    private String place(JobPage.Entry job) {
        JobStatus status = job.status();
        if (status.reason() != null) {
            return Reasons.cause(status.reason(), status.name(), target.zone());
        }
        String exit = JobWords.exit(status);
        return status.grant() == null
                ? ""
                : (exit.isEmpty() ? "" : exit + " on ")
                        + Text.printable(status.grant().nodes());
    }
}
