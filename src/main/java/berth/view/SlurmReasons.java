package berth.view;

import static java.util.Objects.requireNonNullElse;

import berth.model.Text;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The reasons that Slurm gives for a waiting job, from 22.05 to 26.05, in plain words. */
final class SlurmReasons {
    private static final String NEVER = ", so it will not start as it is";

    /** Slurm builds the names of about 190 limits from these parts. */
    private static final Pattern LIMIT = Pattern.compile("(?<owner>QOS|Association|Assoc)?(?<bound>Grp|Max|Min)?"
            + "(?<what>Cpu|CPU|Memory|Mem|Node|Energy|GRES|License|BB|Billing|Unknown|Resource|Time|Wall|Submit|Job)"
            + "(?:Duration|Jobs?|s)?(?<time>Minutes|RunMinutes|RunMins)?(?:Per(?<per>Job|Node|User|Account))?"
            + "(?:Limit|NotSatisfied)?");

    private static final Map<String, String> MEASURES = Map.ofEntries(
            Map.entry("Cpu", "CPUs"),
            Map.entry("CPU", "CPUs"),
            Map.entry("Memory", "memory"),
            Map.entry("Mem", "memory"),
            Map.entry("Node", "nodes"),
            Map.entry("Energy", "energy"),
            Map.entry("GRES", "GPUs or other GRES"),
            Map.entry("License", "licences"),
            Map.entry("BB", "burst buffer"),
            Map.entry("Billing", "billing units"),
            Map.entry("Time", "time"),
            Map.entry("Wall", "time"),
            Map.entry("Submit", "queued jobs"),
            Map.entry("Job", "running jobs"));

    private SlurmReasons() {}

    /** Slurm's own words follow, for looking up in a centre's guide. Those that berth does not know stand alone. */
    static String explain(String said, String job) {
        String word = Text.split(said, ',').getFirst();
        return named(word, job)
                .or(() -> limit(word))
                .or(() -> described(said, job))
                .map(words -> words + " (" + said + ")")
                .orElse("Slurm says: " + said);
    }

    private static Optional<String> named(String word, String job) {
        return Optional.ofNullable(
                switch (word) {
                    case "Resources" -> "it is next, but what it needs is in use";
                    case "Priority" -> "jobs with a higher priority are ahead of it";
                    case "SchedDefer" -> "the scheduler puts off new jobs until its next pass";
                    case "Dependency" -> "it depends on another job";
                    case "DependencyNeverSatisfied" -> Reasons.doomed(job);
                    case "JobHeldUser" -> Reasons.HELD + Reasons.release(job);
                    case "JobHoldMaxRequeue" -> "it is held, having been requeued too often" + Reasons.release(job);
                    case "JobHeldAdmin" -> "an administrator holds it";
                    case "BeginTime" -> "its begin time has not come";
                    case "DeadLine" -> "it can no longer end by its deadline";
                    case "JobArrayTaskLimit" -> "its array runs as many tasks as it may";
                    case "ReqNodeNotAvail", "NodeDown" ->
                        "nodes that it needs are down or reserved; before maintenance, a shorter --time may fit";
                    case "Constraints" -> "no nodes that meet its --constraint can be had now";
                    case "Reservation" -> "its reservation has not begun, or is full";
                    case "ReservationDeleted", "ReservationInvalid", "RESV_DEL_HOLD" ->
                        "its reservation is gone" + NEVER;
                    case "Licenses" -> "a licence that it needs is in use";
                    case "BurstBufferResources" -> "the burst buffer has too little free";
                    case "BurstBufferStageIn" -> "its files are being copied to the burst buffer";
                    case "BurstBufferOperation" -> "work on its burst buffer has failed";
                    case "PowerNotAvail", "PowerReserved", "MaxPoweredUpNodes" ->
                        "it would take the cluster over its limit on power";
                    case "MpiPortsBusy" -> "the ports that are kept for MPI are all in use";
                    case "NvidiaImexChannels" -> "the channels that join NVIDIA GPUs across nodes are all in use";
                    case "FedJobLock" -> "the clusters of a federation are settling which of them runs it";
                    case "FrontEndDown" -> "no front-end node is up to run it";
                    case "BlockFreeAction", "BlockMaxError" -> "the block of nodes that it needs is not ready";
                    case "PartitionDown", "PartitionInactive" -> "its partition is closed";
                    case "PartitionTimeLimit" -> "its --time is more than its partition allows" + NEVER;
                    case "MaxMemPerLimit" -> "it asks for more memory than a CPU or a node may have there" + NEVER;
                    case "PartitionNodeLimit" ->
                        "its partition does not allow that number of nodes, or has too few in service";
                    case "PartitionConfig", "BadConstraints" -> "its partition cannot give what it asks for" + NEVER;
                    case "InvalidAccount", "AccountNotAllowed" -> "its account may not be used there" + NEVER;
                    case "InvalidQOS", "QOSNotAllowed" -> "its QOS may not be used there" + NEVER;
                    case "AccountingPolicy" -> "a limit of its account or QOS holds it back";
                    case "QOSUsageThreshold" -> "its account's fair share is below what its QOS requires";
                    case "Prolog", "CONFIGURING" -> "its nodes are being made ready";
                    case "Cleaning" -> "its last run is being cleaned up";
                    case "REQUEUED", "REQUEUE_FED", "EXPEDITING" -> "it is being put back in the queue";
                    case "REQUEUE_HOLD", "SPECIAL_EXIT" -> "it was requeued and held" + Reasons.release(job);
                    case "SUSPENDED", "STOPPED" -> "it has been paused";
                    case "SystemFailure", "JobLaunchFailure" -> "Slurm could not launch its last run";
                    case "NonZeroExitCode", "RaisedSignal", "TimeLimit", "InactiveLimit", "OutOfMemory" ->
                        "its last run failed, and it was requeued";
                    default -> null;
                });
    }

    /** Slurm gives a sentence in place of some reasons. */
    private static Optional<String> described(String said, String job) {
        if (said.matches("(.* )?requeued (held|in (held|special exit) state)")) {
            return named("REQUEUE_HOLD", job);
        }
        if (said.matches("Reservation .* (was deleted|is invalid)")) {
            return named("ReservationDeleted", job);
        }
        return said.startsWith("Nodes required for job are")
                ? Optional.of("the nodes that it could use are out of service, or are kept for a higher tier")
                : Optional.empty();
    }

    private static Optional<String> limit(String word) {
        Matcher limit = LIMIT.matcher(word);
        if (!limit.matches() || (limit.group("owner") == null && limit.group("bound") == null)) {
            return Optional.empty();
        }
        boolean ofAccount = word.startsWith("Assoc");
        String owner = ofAccount ? "its account" : "its QOS";
        String per = requireNonNullElse(limit.group("per"), "");
        String time = requireNonNullElse(limit.group("time"), "");
        String measure = MEASURES.getOrDefault(limit.group("what"), "resources");
        String amount = time.isEmpty() ? measure : "time on " + measure;
        if ("Min".equals(limit.group("bound"))) {
            return Optional.of("it is below the least that %s takes of %s%s".formatted(owner, amount, NEVER));
        }
        if (per.equals("Job") || per.equals("Node")) {
            return Optional.of("it asks for more %s than %s allows one job%s%s"
                    .formatted(amount, owner, per.equals("Node") ? " on a node" : "", NEVER));
        }
        if (time.equals("Minutes") || measure.equals("time")) {
            return Optional.of("%s has too little left of its allowance of %s".formatted(owner, amount));
        }
        String pool = per.equals("Account")
                ? "each account"
                : per.equals("User") || word.startsWith("AssocMax") ? "each user" : "all its jobs together";
        return Optional.of("with it there would be more %s than %s allows %s".formatted(amount, owner, pool));
    }
}
