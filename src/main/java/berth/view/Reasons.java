package berth.view;

import static java.util.stream.Collectors.joining;

import berth.model.Dependencies;
import berth.model.JobId;
import berth.model.Queueing;
import berth.model.Reason;
import berth.model.Text;
import berth.slurm.HostList;
import berth.slurm.Times;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/** Why a job waits, in plain words, with what would change it. */
public final class Reasons {
    static final String HELD = "it is held";

    private Reasons() {}

    public static String explain(Reason reason, String job, ZoneId zone) {
        return cause(reason, job, zone)
                + switch (reason) {
                    case Reason.Held(Queueing.Hold hold)
                    when hold == Queueing.Hold.BY_ADMINISTRATOR ->
                        Text.printable(release(job)) + ", if an administrator runs it";
                    case Reason.Held(Queueing.Hold hold)
                    when hold == Queueing.Hold.AFTER_RESTORE ->
                        ", since it may have run before the queue was restored" + Text.printable(release(job));
                    case Reason.Held _ -> Text.printable(release(job));
                    case Reason.NodesReserved _ -> "; a shorter --time may fit before that";
                    default -> "";
                };
    }

    /** Without the ways out that `berth why` puts to the scheduler's test. */
    public static String cause(Reason reason, String job, ZoneId zone) {
        String id = family(job);
        return Text.printable(
                switch (reason) {
                    case Reason.Shortage(List<Reason.Lack> lacks)
                    when lacks.isEmpty() -> "running jobs leave too little free on the nodes that it could use";
                    case Reason.Shortage(List<Reason.Lack> lacks) ->
                        "it needs "
                                + lacks.stream()
                                        .map(lack -> lack.wanted() + " (" + lack.free() + " free)")
                                        .collect(joining(" and "));
                    case Reason.Behind(JobId first) -> "job " + first + " is ahead of it in the queue";
                    case Reason.NoLongerFits _ -> "what it needs is no longer here; `berth doctor` shows what is";
                    case Reason.Held _ -> HELD;
                    case Reason.NotBefore(Instant begin) -> "it may not start before " + Times.date(begin, zone);
                    case Reason.Dependent(Dependencies dependencies) -> dependent(dependencies, id, zone);
                    case Reason.Throttled(int most) ->
                        "its array may run only " + Text.count(most, "task") + " at a time";
                    case Reason.Capped capped -> capped(capped);
                    case Reason.PartitionDown(String partition) -> "the partition " + partition + " is down";
                    case Reason.NodesDrained(List<String> nodes) ->
                        "it needs nodes that are drained or down (" + HostList.fold(nodes) + "); `sinfo -R` says why";
                    case Reason.DevicesOut out -> devicesOut(out);
                    case Reason.NodesReserved(String reservation) -> "it would run into the reservation " + reservation;
                    case Reason.AwaitsReservation(String reservation, Instant start) ->
                        "its reservation " + reservation + " begins at " + Times.date(start, zone);
                    case Reason.ReservationGone(String reservation) ->
                        "its reservation " + reservation + " has ended, so it will never start; `scancel " + id
                                + "` ends it";
                    case Reason.Reported(String word)
                    when word.equals("PENDING") -> "the scheduler has yet to look at it";
                    case Reason.Reported(String word) -> SlurmReasons.explain(word, job);
                });
    }

    private static String devicesOut(Reason.DevicesOut out) {
        if (out.isBrief()) {
            return "the GPUs are being checked first";
        }
        Reason.DevicesOut.Missing first = out.devices().getFirst();
        int more = out.devices().size() - 1;
        return "it needs GPUs that are out of service (GPU %d on %s: %s%s); `berth device` shows them"
                .formatted(
                        first.index(),
                        first.outage().node(),
                        Text.printable(first.outage().reason()),
                        more == 0 ? "" : "; and " + more + " more");
    }

    private static String family(String job) {
        return job.replaceFirst("_\\[.*", "");
    }

    /** It names an array's waiting tasks, since Slurm's scontrol fails on those that have ended. */
    static String release(String job) {
        return "; `scontrol release " + Text.shownWord(job.replaceFirst("%\\d+]", "]")) + "` lets it start";
    }

    static String doomed(String job) {
        return "its dependency can no longer be met, so it will never start; `scancel " + family(job) + "` ends it";
    }

    private static String dependent(Dependencies dependencies, String id, ZoneId zone) {
        if (dependencies.canNeverBeMet()) {
            return doomed(id);
        }
        return dependencies.conditions().stream()
                .filter(condition -> !condition.failed())
                .map(condition -> awaited(condition, zone))
                .collect(joining(dependencies.any() ? " or " : " and ", "first ", ""));
    }

    private static String awaited(Dependencies.Condition condition, ZoneId zone) {
        String other = "job " + condition.job();
        return switch (condition.type()) {
            case AFTER ->
                condition.due() == null
                        ? other + " must start"
                        : "the delay after " + other + " must pass, at " + Times.date(condition.due(), zone);
            case AFTERANY, AFTERBURSTBUFFER -> other + " must end";
            case AFTERCORR -> "the same task of " + other + " must complete";
            case AFTERNOTOK -> other + " must fail";
            case AFTEROK -> other + " must complete";
            case SINGLETON -> "your earlier jobs with its name must end";
        };
    }

    private static String capped(Reason.Capped capped) {
        String who = switch (capped.scope()) {
            case JOB_IN_QOS -> "a job in the QOS ";
            case USER_IN_QOS -> "each user of the QOS ";
            case QOS -> "the QOS ";
            case USER -> "the user ";
            case ACCOUNT -> "the account ";
        };
        return who + capped.name() + " may have at most " + capped.measure().describe(capped.most());
    }
}
