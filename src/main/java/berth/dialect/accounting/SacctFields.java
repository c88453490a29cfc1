package berth.dialect.accounting;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNullElse;

import berth.dialect.Associations;
import berth.dialect.OutputStyle;
import berth.engine.Snapshot;
import berth.model.Actor;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Outcome;
import berth.model.Qos;
import berth.model.Reason;
import berth.model.Step;
import berth.schedule.Priorities;
import berth.slurm.JobText;
import berth.slurm.RequestText;
import berth.slurm.StepText;
import berth.slurm.Times;
import berth.slurm.Tres;
import berth.slurm.Units;
import berth.slurm.table.Field;
import berth.slurm.table.Fields;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The columns that sacct can show. */
final class SacctFields {
    private static final String UNKNOWN = "Unknown";

    private final List<Field<SacctRow>> fields = new ArrayList<>();
    private final Snapshot snapshot;
    private final OutputStyle style;
    private final UnaryOperator<Instant> clamp;

    private SacctFields(Snapshot snapshot, OutputStyle style, UnaryOperator<Instant> clamp) {
        this.snapshot = snapshot;
        this.style = style;
        this.clamp = clamp;
    }

    /** Starts and ends are cut to the window, if there is one. */
    static Fields<SacctRow> of(
            Actor actor, Snapshot snapshot, OutputStyle style, Optional<TimeWindow> window, Recordings recordings) {
        var all = new SacctFields(
                snapshot, style, time -> window.map(it -> it.clamp(time)).orElse(time));
        all.addIdentity(actor);
        all.addEnding();
        all.addTimes(window);
        all.addResources();
        all.addUnused();
        for (Field<StepUse> field : UsageFields.of(style.units(), 14)) {
            all.fields.add(field.of(entry ->
                    entry.step().map(step -> StepUse.recorded(step, recordings.of(entry.job(), step)))));
        }
        all.fields.addAll(UsageFields.<SacctRow>energy(
                style.units(),
                entry -> entry.step().isEmpty()
                        ? recordings.joules(entry.job())
                        : recordings
                                .of(entry.job(), entry.step().get())
                                .joules()
                                .map(Math::round)));
        all.fields.sort(Comparator.comparing(Field::title, String.CASE_INSENSITIVE_ORDER));
        return new Fields<>(all.fields)
                .alias("Reserved", "Planned")
                .alias("ResvCPU", "PlannedCPU")
                .alias("ResvCPURAW", "PlannedCPURAW");
    }

    /** sacct leaves out the two reasons that only mean waiting one's turn. */
    static String reason(Job job, Snapshot snapshot) {
        return snapshot.reasonFor(job)
                .filter(reason -> !(reason instanceof Reason.Shortage || reason instanceof Reason.Behind))
                .map(JobText::reason)
                .orElse("None");
    }

    private void addIdentity(Actor actor) {
        Function<SacctRow, String> step =
                entry -> entry.step().map(it -> "." + it.label()).orElse("");
        List<String> qos =
                snapshot.site().policy().qos().stream().map(Qos::name).toList();
        Priorities priorities = snapshot.priorities();
        fields.add(Field.text("JobID", -12, entry -> style.arrays().id(entry.job()) + step.apply(entry)));
        fields.add(Field.text("JobIDRaw", -12, entry -> entry.job().id() + step.apply(entry)));
        fields.add(Field.text(
                "JobName",
                10,
                entry -> entry.step()
                        .map(Step::name)
                        .orElse(entry.job().request().name())));
        fields.add(
                Field.text("Account", 10, entry -> orBlank(entry.job().demand().account())));
        var associations = new Associations(snapshot);
        fields.add(Field.number("AssocID", 7, entry -> associations.idOf(entry.job())));
        fields.add(Field.text("Cluster", 10, _ -> snapshot.site().name()));
        addOfJob("User", 9, job -> job.origin().user().name());
        addOfJob("Group", 9, job -> job.origin().user().group());
        addNumberOfJob("UID", 6, job -> job.origin().user().uid());
        addNumberOfJob("GID", 6, job -> job.origin().user().gid());
        addOfJob("Partition", 10, job -> String.join(",", job.partitions()));
        addOfJob("QOS", 10, job -> job.demand().qos());
        addNumberOfJob("QOSRAW", 6, job -> qos.indexOf(job.demand().qos()) + 1);
        addNumberOfJob("Priority", 10, priorities::of);
        addOfJob("Comment", 14, job -> orBlank(job.request().comment()));
        addOfJob("WCKey", 10, job -> orBlank(job.request().wckey()));
        addOfJob("WorkDir", 20, job -> job.request().folder());
        addOfJob("SubmitLine", 20, job -> orBlank(actor.view(job).request().commandLine()));
    }

    private void addEnding() {
        fields.add(Field.text(
                "State",
                10,
                entry -> entry.state() == JobState.CANCELLED && entry.step().isEmpty()
                        ? "CANCELLED by "
                                + requireNonNullElse(
                                        entry.job().cancelledBy(),
                                        entry.job().origin().user().uid())
                        : entry.state()));
        fields.add(Field.text("ExitCode", 8, entry -> JobText.exitCode(entry.state(), entry.outcome())));
        addOfJob(
                "DerivedExitCode",
                15,
                job -> JobText.stepOutcomes(job)
                                .mapToInt(Outcome::exitCode)
                                .max()
                                .orElse(0)
                        + ":0");
        addOfJob("Reason", 22, job -> reason(job, snapshot));
    }

    private void addTimes(Optional<TimeWindow> window) {
        Function<SacctRow, Optional<Instant>> stepStart = entry -> entry.step().map(Step::started);
        addDate(
                "Submit",
                entry -> stepStart.apply(entry).or(() -> Optional.of(entry.job().submitted())));
        addDate("Eligible", entry -> stepStart.apply(entry).or(() -> eligible(entry.job())));
        addDate("Start", entry -> entry.start().map(clamp));
        addDate(
                "End",
                entry -> entry.end()
                        .or(() -> entry.start().flatMap(_ -> window.map(TimeWindow::end)))
                        .map(clamp));
        addDuration("Elapsed", "ElapsedRaw", entry -> Optional.of(elapsed(entry)));
        addDuration("CPUTime", "CPUTimeRAW", entry -> Optional.of(elapsed(entry).multipliedBy(entry.cpus())));
        Function<SacctRow, Optional<Duration>> waited =
                entry -> entry.step().isPresent() ? Optional.empty() : Optional.of(waited(entry.job()));
        fields.add(Field.number(
                "Reserved", 10, entry -> waited.apply(entry).map(Times::full).orElse("")));
        addDuration(
                "ResvCPU",
                "ResvCPURAW",
                entry -> waited.apply(entry)
                        .map(it -> it.multipliedBy(entry.job().demand().leastCpus())));
        addOfJob("Timelimit", 10, job -> Times.limit(job.demand().timeLimit(), Times::full));
        addOfJob("TimelimitRaw", 10, job -> Times.limit(job.demand().timeLimit(), it -> Long.toString(it.toMinutes())));
        addCpu("TotalCPU", Outcome.Usage::cpu);
        addCpu("UserCPU", Outcome.Usage::userCpu);
        addCpu("SystemCPU", Outcome.Usage::systemCpu);
    }

    private void addResources() {
        Units units = style.units();
        Function<Job, Tres> requested = job -> RequestText.requested(job, snapshot.site());
        Function<SacctRow, Tres> asked =
                entry -> entry.step().map(StepText::tres).orElseGet(() -> requested.apply(entry.job()));
        fields.add(Field.number("AllocCPUS", 10, SacctRow::cpus));
        fields.add(Field.number("NCPUS", 10, SacctRow::cpus));
        fields.add(Field.number("NNodes", 8, SacctRow::nodes));
        fields.add(Field.number(
                "AllocNodes", 10, entry -> entry.held().map(Tres::nodes).orElse(0L)));
        fields.add(Field.text(
                "AllocTRES",
                10,
                entry -> entry.held()
                        .map(held -> entry.step().isPresent() ? held.unbilled(units) : held.billed(units))
                        .orElse("")));
        fields.add(Field.text(
                "NodeList",
                15,
                entry -> entry.step()
                        .map(StepText::nodeList)
                        .orElseGet(() -> entry.job().run() == null ? "None assigned" : JobText.nodeList(entry.job()))));
        fields.add(Field.number("ReqCPUS", 8, asked.andThen(Tres::cpus)));
        fields.add(Field.number("ReqNodes", 8, asked.andThen(Tres::nodes)));
        addOfJob("ReqMem", 10, requested.andThen(tres -> units.memory(tres.memory())));
        addOfJob("ReqTRES", 10, requested.andThen(tres -> tres.billed(units)));
        addOfJob("Constraints", 19, job -> RequestText.features(job).orElse(""));
        addOfJob("Reservation", 20, job -> orBlank(job.request().placement().reservation()));
    }

    private void addUnused() {
        Map.ofEntries(
                        entry("AdminComment", 15),
                        entry("SystemComment", 15),
                        entry("BlockID", 16),
                        entry("Container", 19),
                        entry("DBIndex", -10),
                        entry("Flags", 19),
                        entry("Layout", 9),
                        entry("McsLabel", 12),
                        entry("ReservationId", 8))
                .forEach((title, width) -> fields.add(Field.blank(title, width)));
        addNumberOfJob("WCKeyID", 10, _ -> 0);
        fields.add(Field.number("Suspended", 10, _ -> Times.full(Duration.ZERO)));
        fields.addAll(UsageFields.frequencies());
    }

    private void addOfJob(String title, int width, Function<Job, ?> value) {
        fields.add(Field.text(title, width, value).of(SacctFields::ownLine));
    }

    private void addNumberOfJob(String title, int width, Function<Job, ?> value) {
        fields.add(Field.number(title, width, value).of(SacctFields::ownLine));
    }

    private void addDate(String title, Function<SacctRow, Optional<Instant>> date) {
        fields.add(Field.date(title, entry -> style.dates().write(date.apply(entry), UNKNOWN)));
    }

    private void addDuration(String title, String rawTitle, Function<SacctRow, Optional<Duration>> duration) {
        fields.add(Field.number(title, 10, Times::full).of(duration));
        fields.add(Field.number(rawTitle, 10, Duration::toSeconds).of(duration));
    }

    private void addCpu(String title, Function<Outcome.Usage, Duration> time) {
        fields.add(Field.text(title, 10, time.andThen(Times::cpu)).of(SacctRow::usage));
    }

    private Optional<Instant> eligible(Job job) {
        return RequestText.eligible(job, snapshot.reasonFor(job));
    }

    private Duration elapsed(SacctRow entry) {
        return entry.start()
                .map(start ->
                        between(clamp.apply(start), clamp.apply(entry.end().orElse(snapshot.taken()))))
                .orElse(Duration.ZERO);
    }

    private Duration waited(Job job) {
        return eligible(job)
                .map(since -> between(since, JobText.start(job).orElse(snapshot.taken())))
                .orElse(Duration.ZERO);
    }

    /** In whole seconds, so that it agrees with the two dates as they are shown. */
    private static Duration between(Instant from, Instant until) {
        return Duration.ofSeconds(Math.max(0, until.getEpochSecond() - from.getEpochSecond()));
    }

    private static Optional<Job> ownLine(SacctRow entry) {
        return entry.step().isEmpty() ? Optional.of(entry.job()) : Optional.empty();
    }

    private static String orBlank(@Nullable String text) {
        return requireNonNullElse(text, "");
    }
}
