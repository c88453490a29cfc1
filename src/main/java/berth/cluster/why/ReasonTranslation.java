package berth.cluster.why;

import berth.cluster.QueueRow;
import berth.model.ArrayPart;
import berth.model.Cap;
import berth.model.Job;
import berth.model.Queueing;
import berth.model.Quota;
import berth.model.Reason;
import berth.model.Site;
import berth.slurm.JobText;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Slurm's reason for a waiting job as one of berth's own, where they mean the same, and otherwise as it is. */
final class ReasonTranslation {
    private ReasonTranslation() {}

    static Reason of(QueueRow row, Job job, Site site) {
        Queueing queueing = job.request().queueing();
        if (queueing.hold() != Queueing.Hold.NONE) {
            return new Reason.Held(queueing.hold());
        }
        String word = row.reason();
        Optional<Reason> same = switch (word) {
            case "Resources" -> Optional.of(new Reason.Shortage(List.of()));
            case "BeginTime" -> Optional.ofNullable(queueing.begin()).map(Reason.NotBefore::new);
            case "Dependency", "DependencyNeverSatisfied" ->
                Optional.ofNullable(queueing.dependencies()).map(Reason.Dependent::new);
            case "JobArrayTaskLimit" ->
                Optional.ofNullable(job.array())
                        .map(ArrayPart::throttle)
                        .filter(most -> most > 0)
                        .map(Reason.Throttled::new);
            case "PartitionDown" -> Optional.of(new Reason.PartitionDown(String.join(",", job.partitions())));
            default ->
                site.capsOn(job.origin().user().name(), job.demand()).stream()
                        .flatMap(ReasonTranslation::limits)
                        .filter(limit -> JobText.reason(limit).equals(word))
                        .findFirst();
        };
        return same.orElseGet(() -> new Reason.Reported(word));
    }

    private static Stream<Reason> limits(Quota quota) {
        return Stream.of(Cap.Measure.values())
                .flatMap(measure -> Stream.ofNullable(quota.limits().inAll().most(measure))
                        .map(most -> new Reason.Capped(quota.scope(), quota.name(), measure, most)));
    }
}
