package berth.advice.check.site;

import berth.model.Partition;
import berth.model.Site;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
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
                        .thenComparing(each -> !attempt.wantsDevices() && site.hasDevices(each.partition))
                        .thenComparing(
                                each -> !site.preemptorsOf(each.partition).isEmpty())
                        .thenComparingInt(each -> each.move.values().size())
                        .thenComparing(each -> !each.partition.isDefault())
                        .thenComparing(each -> each.partition.exclusive())
                        .thenComparingInt(each -> -each.partition.nodes().size()))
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
