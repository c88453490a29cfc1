package berth.view.why;

import berth.advice.why.ErrorOutput;
import berth.advice.why.Postmortem;
import berth.engine.Explanation;
import berth.engine.JobStatus;
import berth.model.Dependencies;
import berth.model.JobState;
import berth.model.Reason;
import berth.model.Text;
import berth.slurm.JobText;
import berth.view.Reasons;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@code berth why --json} prints. A job is one group; an array has one for each cause. */
public record WhyJson(
        Instant taken, String job, String name, boolean array, boolean simulated, String source, List<Group> groups) {
    record Group(
            String jobs,
            int count,
            JobState state,
            List<Cause> causes,
            List<String> notes,
            @Nullable Wait waiting,
            @Nullable Run run) {}

    record Cause(String code, String message, List<String> details, String source) {}

    /** {@code estimatedStart} is Slurm's where it has one, and otherwise the same as {@code berthStart}. */
    record Wait(
            String slurmReason,
            List<Holder> holders,
            int moreHolders,
            @Nullable Start estimatedStart,
            @Nullable Start berthStart,
            List<Change> changes,
            String search,
            List<String> unseen) {}

    record Holder(
            String job,
            String user,
            boolean background,
            String nodes,
            long cpus,
            long memoryBytes,
            long gpus,
            long shards,
            @Nullable Instant until) {}

    record Start(
            Instant time,
            long waitSeconds,
            String partition,
            @Nullable String nodes,
            List<String> gpuTypes,
            String source) {}

    record Change(
            String summary,
            List<String> options,
            List<String> droppedOptions,
            @Nullable String command,
            Start start,
            List<String> catches) {}

    record Run(
            String job,
            Instant started,
            double elapsedSeconds,
            String nodes,
            @Nullable Integer exitCode,
            @Nullable Integer signal,
            @Nullable Output errorOutput) {}

    record Output(String path, String status, List<String> lastLines) {}

    public static WhyJson of(Postmortem postmortem, ZoneId zone) {
        Explanation all = postmortem.explanation();
        return new WhyJson(
                all.taken(),
                all.job().toString(),
                all.name(),
                all.array(),
                all.simulated(),
                Text.word(all.source()),
                postmortem.cases().stream()
                        .map(each -> group(each, postmortem, zone))
                        .toList());
    }

    private static Group group(Explanation.Case each, Postmortem postmortem, ZoneId zone) {
        Explanation.Wait wait = each.waiting();
        String jobs = each.jobs().toString();
        return new Group(
                jobs,
                each.count(),
                each.state(),
                (wait == null
                                ? each.causes()
                                : List.of(Explanation.Cause.of(
                                                code(wait.reason()), Reasons.cause(wait.reason(), jobs, zone))
                                        .withSource(postmortem.explanation().source())))
                        .stream()
                                .map(cause -> new Cause(
                                        cause.code(), cause.message(), cause.details(), Text.word(cause.source())))
                                .toList(),
                each.notes(),
                wait == null ? null : waiting(wait, postmortem.explanation().taken()),
                each.run() == null ? null : run(each.run(), postmortem.outputOf(each)));
    }

    private static String code(Reason reason) {
        return switch (reason) {
            case Reason.Shortage _ -> "shortage";
            case Reason.Behind _ -> "behind";
            case Reason.NoLongerFits _ -> "no-longer-fits";
            case Reason.Held _ -> "held";
            case Reason.NotBefore _ -> "begin-time";
            case Reason.Dependent(Dependencies all) -> all.canNeverBeMet() ? "dependency-failed" : "dependency";
            case Reason.Throttled _ -> "array-limit";
            case Reason.Capped _ -> "limit";
            case Reason.PartitionDown _ -> "partition-down";
            case Reason.NodesDrained _ -> "nodes-drained";
            case Reason.DevicesOut _ -> "devices-out";
            case Reason.NodesReserved _ -> "nodes-reserved";
            case Reason.AwaitsReservation _ -> "reservation-not-begun";
            case Reason.ReservationGone _ -> "reservation-ended";
            case Reason.Reported _ -> "reported";
        };
    }

    private static Wait waiting(Explanation.Wait wait, Instant now) {
        Optional<Explanation.SlurmsView> slurm = Optional.ofNullable(wait.slurm());
        Optional<Start> berths =
                Optional.ofNullable(wait.start()).map(start -> start(start, Explanation.Source.BERTH, now));
        return new Wait(
                slurm.map(Explanation.SlurmsView::reason).orElseGet(() -> JobText.reason(wait.reason())),
                wait.holders().stream()
                        .map(each -> new Holder(
                                each.job(),
                                each.user(),
                                each.background(),
                                each.nodes(),
                                each.cpus(),
                                each.memory().bytes(),
                                each.gpus(),
                                each.shards(),
                                each.until()))
                        .toList(),
                wait.moreHolders(),
                slurm.map(Explanation.SlurmsView::start)
                        .map(start -> start(start, Explanation.Source.SLURM, now))
                        .or(() -> berths)
                        .orElse(null),
                berths.orElse(null),
                wait.changes().stream()
                        .map(each -> new Change(
                                each.words(),
                                each.options(),
                                each.dropped(),
                                each.command(),
                                start(each.start(), Explanation.Source.BERTH, now),
                                each.catches()))
                        .toList(),
                Text.word(wait.search()),
                slurm.map(Explanation.SlurmsView::unseen).orElse(List.of()));
    }

    private static Start start(Explanation.Start start, Explanation.Source source, Instant now) {
        return new Start(
                start.time(),
                Math.max(0, Math.ceilDiv(Duration.between(now, start.time()).toMillis(), 1000)),
                start.partition(),
                start.nodes().isEmpty() ? null : start.nodes(),
                start.gpuTypes(),
                Text.word(source));
    }

    private static Run run(Explanation.Run run, Optional<ErrorOutput> output) {
        JobStatus.Exit exit = run.exit();
        return new Run(
                run.job(),
                run.started(),
                run.elapsed().toMillis() / 1000.0,
                run.nodes(),
                exit == null || exit.signal() != 0 ? null : exit.code(),
                exit == null || exit.signal() == 0 ? null : exit.signal(),
                output.map(file -> new Output(file.path(), Text.word(file.status()), file.tail()))
                        .orElse(null));
    }
}
