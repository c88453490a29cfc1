package berth.advice.check.site;

import berth.advice.check.Finding;
import berth.advice.check.Place;
import berth.model.Partition;
import berth.model.Resources;
import berth.model.Site;
import java.util.List;
import java.util.stream.Stream;

final class NoGpusInPartition implements SiteRule {
    @Override
    public String code() {
        return "no-gpus-in-partition";
    }

    @Override
    public String manual() {
        return """
                The job asks for GPUs, and its partition has none, or none of that type, so it would be refused. The default \
                partition often has none. Name one of those that the finding lists.""";
    }

    @Override
    public boolean objectsTo(Attempt attempt) {
        return attempt.wantsDevices() && !offers(attempt, attempt.partition());
    }

    @Override
    public List<String> suspects(Attempt attempt) {
        List<String> partition = attempt.site().hasDevices() ? attempt.given("partition") : List.of();
        return Stream.concat(partition.stream(), GpuOption.options(attempt).stream())
                .toList();
    }

    @Override
    public Stream<Remedy> remedies(Attempt attempt) {
        return Stream.concat(
                PartitionFit.ranked(attempt).stream().map(PartitionFit::move),
                Stream.of(Remedy.leaveOut(GpuOption.options(attempt)).withPurpose("to run with no GPU")));
    }

    @Override
    public Finding describe(Attempt attempt, Place place) {
        Site site = attempt.site();
        if (!site.hasDevices()) {
            return finding(place, (site.isThisMachine() ? "this machine" : "this site") + " has no GPU")
                    .withNotes(site.notes());
        }
        String type = attempt.request().resources().gpuType();
        boolean hasOthers = site.hasDevices(attempt.partition());
        String kind = attempt.request().resources().shards() != null ? "shards" : "GPUs";
        String wanted = type == null ? kind : type + " " + kind;
        List<String> others = site.openPartitions().stream()
                .filter(other -> offers(attempt, other))
                .map(other -> other.name() + (type == null ? typesIn(site, other) : ""))
                .toList();
        return finding(
                        place,
                        "%s%s has no %s"
                                .formatted(
                                        attempt.options().has("partition") ? "" : "the default ",
                                        Phrases.where(attempt),
                                        hasOthers ? wanted : "GPUs"))
                .note(
                        others.isEmpty()
                                ? "no partition has " + wanted
                                : "there are " + wanted + " in " + Phrases.all(others));
    }

    private static boolean offers(Attempt attempt, Partition partition) {
        Resources asked = attempt.request().resources();
        return attempt.site().nodesOf(partition).stream()
                .filter(node -> asked.shards() == null || node.shardsPerGpu() > 0)
                .flatMap(node -> node.devices().stream())
                .anyMatch(device -> device.isOfType(asked.gpuType()));
    }

    private static String typesIn(Site site, Partition partition) {
        List<String> types = UnknownGpuType.types(site.nodesOf(partition));
        return types.isEmpty() ? "" : " (" + String.join(", ", types) + ")";
    }
}
