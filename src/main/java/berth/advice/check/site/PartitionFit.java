package berth.advice.check.site;

import berth.model.Partition;
import berth.model.Site;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * How a job would fare in a partition.
 *
 * @param move names the partition, with the account and the QOS that it takes if the job's own will not do
 * @param objections how many rules would still object
 */
public record PartitionFit(Partition partition, Remedy move, long objections) {
    /**
     * For the partitions that the user may enter, the best first. Among those that fit equally well, a job keeps clear
     * of GPUs that it does not want, of preemption, and of whole nodes; and then takes the largest.
     */
    public static List<PartitionFit> ranked(Attempt attempt) {
        Site site = attempt.site();
        return attempt.choices().stream()
                .flatMap(partition -> of(attempt, partition).stream())
                .sorted(Comparator.comparingLong(PartitionFit::objections)
                        .thenComparing(each -> !each.partition.up())
                        .thenComparing(each -> !attempt.wantsDevices() && hasGpus(site, each.partition))
                        .thenComparing(each -> isPreemptible(site, each.partition))
                        .thenComparingInt(each -> each.move.values().size())
                        .thenComparing(each -> !each.partition.isDefault())
                        .thenComparing(each -> each.partition.exclusive())
                        .thenComparingInt(each -> -each.partition.nodes().size()))
                .toList();
    }

    public static boolean hasGpus(Site site, Partition partition) {
        return site.nodesOf(partition).stream().anyMatch(node -> !node.devices().isEmpty());
    }

    /** A partition's setting counts only where a higher tier has some of its nodes. */
    public static boolean isPreemptible(Site site, Partition partition) {
        return partition.preemption() != Partition.Preemption.OFF
                && !preemptors(site, partition).isEmpty();
    }

    static List<String> preemptors(Site site, Partition partition) {
        Set<String> nodes = Set.copyOf(partition.nodes());
        return site.partitions().stream()
                .filter(other -> other.tier() > partition.tier()
                        && other.nodes().stream().anyMatch(nodes::contains))
                .map(Partition::name)
                .toList();
    }

    private static Optional<PartitionFit> of(Attempt attempt, Partition partition) {
        Remedy named = Remedy.set("partition", partition.name());
        return Stream.concat(
                        Stream.of(named),
                        ClosedPartition.accessRemedies(attempt, partition).map(named::and))
                .flatMap(move -> attempt
                        .after(move)
                        .filter(ClosedPartition::letsIn)
                        .map(moved -> new PartitionFit(partition, move, countObjections(moved)))
                        .stream())
                .findFirst();
    }

    private static long countObjections(Attempt moved) {
        return moved.isAdmitted()
                ? 0
                : SiteRules.PER_PARTITION.stream()
                        .filter(rule -> rule.objectsTo(moved))
                        .count();
    }
}
