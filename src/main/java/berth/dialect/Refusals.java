package berth.dialect;

import static java.util.Objects.requireNonNullElse;

import berth.model.Node;
import berth.model.Placement;
import berth.model.Refusal;
import berth.model.Rejection;
import berth.model.Request;
import berth.model.Resources;
import berth.model.Site;
import berth.model.Text;
import berth.slurm.Denial;
import berth.slurm.LimitNames;
import java.util.List;

/** Slurm's words for each of the engine's refusals, which programs may read. berth's explanation follows them. */
public final class Refusals {

    private Refusals() {}

    public static Denial inSlurmsWords(Refusal refusal, Request request, Site site) {
        return new Denial(
                preamble(refusal, request, site),
                reason(refusal.kind()),
                request.batch() ? refusal.forAScript() : refusal.getMessage());
    }

    public static String reason(Refusal.Kind kind) {
        return switch (kind) {
            case PARTITION -> Denial.PARTITION;
            case TIME_LIMIT, DEADLINE -> "Requested time limit is invalid (missing or exceeds some limit)";
            case MEMORY, RESOURCES, GPU_TYPE -> Denial.NODE_CONFIGURATION;
            case FEATURE -> Denial.FEATURE;
            case NODE_NAME -> Denial.NODE_NAME;
            case NODE_COUNT -> Denial.NODE_COUNT;
            case GRES -> Denial.GRES;
            case ACCOUNT, PARTITION_ACCOUNT -> Denial.ACCOUNT;
            case QOS, PARTITION_QOS -> "Invalid qos specification";
            case LIMIT, QUOTA_TIME_LIMIT, ARRAY_SIZE ->
                "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)";
            case RESERVATION -> Denial.RESERVATION;
            case RESERVATION_ACCESS -> "Access denied to requested reservation";
            case DEPENDENCY -> Denial.DEPENDENCY;
            case CIRCULAR_DEPENDENCY -> "Circular job dependency";
            case ARRAY -> Denial.ARRAY;
        };
    }

    public static String reason(Rejection.Cause cause) {
        return switch (cause) {
            case UNKNOWN -> Denial.JOB_ID;
            case FINISHED -> "Job has already finished";
            case NOT_PENDING -> "Job is no longer pending execution";
            case PENDING -> "Job is pending execution";
            case NOT_BATCH -> "Only batch jobs are accepted or processed";
            case NO_REQUEUE -> "Requested operation is presently disabled";
            case NOT_AN_ARRAY -> Denial.ARRAY;
            case FOREIGN -> Denial.USER;
            case FORBIDDEN -> Denial.ACCESS;
        };
    }

    private static String preamble(Refusal refusal, Request request, Site site) {
        return switch (refusal.kind()) {
            case PARTITION ->
                request.partitions().stream()
                        .filter(name -> site.partition(name).isEmpty())
                        .findFirst()
                        .map(name -> "invalid partition specified: " + Text.printable(name))
                        .orElse("");
            case MEMORY -> "Memory specification can not be satisfied";
            case RESOURCES, GPU_TYPE -> unmetMinimum(request, site);
            case GRES -> Denial.GRES;
            default -> refusal.breach().map(LimitNames::of).orElse("");
        };
    }

    /** Slurm names some of the things that every node must have, if none has enough. */
    private static String unmetMinimum(Request request, Site site) {
        List<Node> nodes = site.partitions().stream()
                .filter(each -> request.partitions().isEmpty()
                        ? each.isDefault()
                        : request.partitions().contains(each.name()))
                .flatMap(partition -> site.nodesOf(partition).stream())
                .toList();
        Placement asked = request.placement();
        Placement shape =
                asked.with().excluded(List.of()).constraint(null).scratch(null).build();
        Resources resources = request.resources();
        long cpus = Math.max(requireNonNullElse(resources.cpusPerNode(), 0), resources.cpusForEachTask());
        if (nodes.stream().noneMatch(node -> node.cpuCount() >= cpus)) {
            return "CPU count per node can not be satisfied";
        }
        if (nodes.stream().noneMatch(shape::allows)) {
            return "Socket, core and/or thread specification can not be satisfied";
        }
        return nodes.stream().noneMatch(Placement.ANYWHERE.withScratch(asked.scratch())::allows)
                ? "Temporary disk specification can not be satisfied"
                : "";
    }
}
