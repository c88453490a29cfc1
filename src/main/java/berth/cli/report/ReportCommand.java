package berth.cli.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import berth.cli.Console;
import berth.cli.Root;
import berth.engine.SumQuery;
import berth.engine.UseQuery;
import berth.engine.Venue;
import berth.model.Caller;
import berth.model.JobRef;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import berth.slurm.Dates;
import berth.slurm.JobRefs;
import berth.slurm.Times;
import berth.sweep.JobNames;
import berth.sweep.JobSet;
import berth.sweep.tree.Provenance;
import berth.view.report.HtmlPage;
import berth.view.report.Reports;
import berth.view.report.TextPage;
import berth.view.text.Screen;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "report",
        description = "Show what a job did with its accelerators, cores and memory.",
        footer = "%nWith no JOB it sums your jobs of the last 7 days or, inside a job, reports on that job.",
        sortOptions = false)
public final class ReportCommand implements Runnable {
    private static final Duration USUAL_PERIOD = Duration.ofDays(7);

    @ParentCommand
    @SuppressWarnings("NullAway.Init")
    Root root;

    @Parameters(
            arity = "0..1",
            paramLabel = "JOB",
            description = "A job (12), a task (12_3), an array's tasks to sum, or last for your latest.")
    @Nullable
    String job;

    @Option(
            names = "--run",
            paramLabel = "N",
            description = "Which run of a requeued job, from 1. The default is the last.")
    @Nullable
    Integer run;

    @Option(
            names = {"-u", "--user"},
            paramLabel = "USER",
            description = "Sum this user's jobs.")
    @Nullable
    String user;

    @Option(
            names = "--by",
            paramLabel = "KEY",
            split = ",",
            description = "Sum everyone's use by user, account or day, or by several: account,user.")
    List<String> by = List.of();

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "Sum the jobs that ran after this: 2030-01-20, 09:00, now-2days.")
    @Nullable
    String since;

    @Option(names = "--until", paramLabel = "TIME", description = "Sum the jobs that ran before this.")
    @Nullable
    String until;

    @Option(
            names = "--html",
            paramLabel = "FILE",
            description = "Write one self-contained page with plots; - is standard output.")
    @Nullable
    String html;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    public void run() {
        if (json && "-".equals(html)) {
            throw new Problem("--json and --html=- both write to standard output; give --html a file");
        }
        Venue venue = root.venue();
        UseQuery query = query(venue);
        Reports.Report report = report(query, venue);
        Console console = root.context().console();
        if (html != null) {
            write(HtmlPage.of(report.sheet(), Times.date(Instant.now(), zone()) + " (" + zone() + ")"), html);
        }
        if (json) {
            console.printJson(report.json());
        } else if (html == null) {
            console.print(TextPage.of(report.sheet(), Screen.of(caller())));
        }
        if (query.job() != null) {
            JobSet.noteOnSplit(query.job(), venue, console::warn).ifPresent(console::say);
        }
    }

    private Reports.Report report(UseQuery query, Venue venue) {
        List<SumQuery.By> keys = by.stream().map(ReportCommand::key).toList();
        var reports = new Reports(venue.engine(), root.context().console()::warn, zone(), run);
        if (!keys.isEmpty()) {
            return reports.breakdown(
                    new SumQuery(keys, user, requireNonNull(query.since()), query.until(), zone().getId()));
        }
        return query.job() == null
                ? reports.ofPeriod(query)
                : reports.ofJob(query, query.job()).with(Provenance.of(venue, query.job()));
    }

    private UseQuery query(Venue venue) {
        Instant from = moment("--since", since);
        Instant to = moment("--until", until);
        if (from != null && from.isAfter(to == null ? Instant.now() : to)) {
            throw new Problem("--since is " + Times.date(from, zone()) + ", which is "
                    + (to == null ? "in the future; for two days ago, write now-2days" : "after --until; swap them"));
        }
        if (job != null && user != null) {
            throw new Problem("--user sums a user's jobs; give either it or a job");
        }
        if (job != null && !by.isEmpty()) {
            throw new Problem("--by sums a period's jobs; give either it or a job");
        }
        if (job != null) {
            return UseQuery.of(parse(job, venue)).withSince(from).withUntil(to);
        }
        Optional<JobRef> own = by.isEmpty() && user == null && from == null && to == null ? ownJob() : Optional.empty();
        return own.map(UseQuery::of)
                .orElseGet(() -> UseQuery.ofPeriod(
                        requireNonNullElse(user, venue.host().user().name()),
                        from != null
                                ? from
                                : (to == null ? Instant.now() : to)
                                        .minus(USUAL_PERIOD)
                                        .truncatedTo(ChronoUnit.SECONDS),
                        to));
    }

    /** An array's last task has the array's own id, which alone would name all its tasks. */
    private Optional<JobRef> ownJob() {
        return root.enclosingJob()
                .map(id -> caller().variable("SLURM_ARRAY_JOB_ID")
                        .filter(id.toString()::equals)
                        .flatMap(_ -> caller().variable("SLURM_ARRAY_TASK_ID"))
                        .flatMap(task -> JobRefs.parse(id + "_" + task))
                        .orElse(JobRef.of(id)));
    }

    private static SumQuery.By key(String word) {
        return Stream.of(SumQuery.By.values())
                .filter(key -> key.name().equalsIgnoreCase(word.strip()))
                .findFirst()
                .orElseThrow(
                        () -> new Problem("--by cannot be " + Text.shownWord(word) + "; give user, account or day"));
    }

    private static JobRef parse(String id, Venue venue) {
        return JobNames.parse(id, venue.engine())
                .orElseThrow(() -> new Problem(JobRefs.parseWithStep(id)
                        .map(step -> "a report covers a whole job; give " + step.job()
                                + ", or see a step with `berth sacct`")
                        .orElse(Text.shownWord(id)
                                + " is not the id of a job, such as 12 or 12_3; `berth sacct` lists them")));
    }

    private @Nullable Instant moment(String option, @Nullable String text) {
        try {
            return text == null ? null : Dates.parse(text, ZonedDateTime.now(zone()), Dates.Lean.PAST);
        } catch (Problem invalid) {
            throw new Problem(option + " cannot be " + Text.shownWord(String.valueOf(text))
                    + "; give a time such as 2030-01-20, 2030-01-20T12:34, 09:00, today or now-2days");
        }
    }

    private void write(String page, String file) {
        Console console = root.context().console();
        if (file.equals("-")) {
            console.print(page);
            return;
        }
        if (job == null && (file.equals("last") || JobRefs.parse(file).isPresent())) {
            throw new Problem("--html takes a file's name, as in: berth report %1$s --html %1$s.html".formatted(file));
        }
        try {
            Files.write(Disk.path(caller().absolute(file)), Text.encode(page));
        } catch (IOException failure) {
            throw new Problem("cannot write " + Text.shownWord(file) + ": " + Disk.reason(failure));
        }
        console.say("wrote " + Text.shownWord(file));
    }

    private Caller caller() {
        return root.context().caller();
    }

    private ZoneId zone() {
        return caller().timeZone();
    }
}
